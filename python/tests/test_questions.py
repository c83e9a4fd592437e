import doctest

import gpulife
from gpulife import Board


def test_the_packages_example_holds():
    assert doctest.testmod(gpulife) == (0, 9)


def test_identify_leaves_the_board_alone():
    board = Board.from_text("bo$2bo$3o!")
    identity = board.identify()
    assert (identity.name, identity.apgcode, identity.dx, identity.dy) == (
        "glider",
        "xq4_153",
        1,
        1,
    )
    assert str(identity) == "spaceship, c/4 diagonal, with period 4"
    assert board.generation == 0


def test_a_census_counts_the_r_pentominos_ash():
    census = Board.open("r-pentomino").census()
    assert (census.objects[0].name, census.objects[0].count) == ("block", 8)
    assert (census.population, census.settled) == (116, True)


def test_a_glider_comes_round_a_torus():
    assert Board.open("xq4_153", size=10).run_until_periodic(1000).period == 40
    assert Board.open("xq4_153", size=10).run_until_periodic(10) is None


def test_a_search_counts_as_apgsearch_does():
    haul = gpulife.search(1000, "k_gpulife")
    assert (haul.objects[0].name, haul.objects[0].count) == ("block", 6698)
    soup, lifespan = haul.longest_lived[0]
    assert Board.open(f"soup:k_gpulife{soup}").identify().onset == lifespan


def test_a_new_rule_keeps_the_cells():
    board = Board.from_text("3o!")
    board.rule = "B/S2"
    board.step()
    assert (board.rule, board.population) == ("B/S2", 1)


def test_a_count_may_be_a_whole_float():
    board = Board.open("glider", backend="hashlife")
    board.step(1e6)
    assert board.generation == 10**6


def test_an_identity_has_figures_or_a_source():
    pulsar, gun = (Board.open(name).identify() for name in ["pulsar", "gosper-gun"])
    assert (round(pulsar.heat, 1), round(pulsar.volatility, 2), pulsar.mod) == (42.7, 0.73, 3)
    assert (gun.growth, gun.source.kind, gun.source.period, gun.heat) == ("linear", "gun", 30, None)
    assert (pulsar.evidence, gun.evidence) == ("cells", "population")
    assert gun.source.emits == (gpulife.Emission("xq4_153", "glider", 1),)


def test_a_folder_is_identified_whatever_is_in_it(tmp_path):
    (tmp_path / "a.rle").write_text("#N Blinker\n3o!")
    (tmp_path / "b.rle").write_text("x = 1, y = 1\n?!")
    good, bad = gpulife.identify_each(tmp_path, time_limit=60)
    assert (good.title, good.identity.period, good.error) == ("Blinker", 2, None)
    assert bad.identity is None and "line 2" in bad.error


def test_each_file_of_a_folder_gets_its_notices(tmp_path, caplog):
    (tmp_path / "cut.rle").write_text("x = 2, y = 9\n2o$2o")
    cut, whole = gpulife.identify_each([tmp_path, "block"])
    assert "cut short" in cut.notices[0] and whole.notices == ()
    assert "cut.rle: the file seems cut short" in caplog.text


def test_a_searchs_own_soups_give_the_same_haul():
    soups = [Board.open(f"soup:k_a{number}").to_array() for number in range(30)]
    assert gpulife.search_own(soups) == gpulife.search(30, "k_a")
