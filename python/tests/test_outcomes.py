"""`census_each` and `collide`."""

import pickle
from collections import Counter

import numpy as np
import pytest

from gpulife import Batch, Outcome, Pattern, census_each, collide


def counts_of(pattern: Pattern) -> dict[str, int]:
    return {entry.apgcode: entry.count for entry in pattern.census().objects}


def test_each_board_of_an_array_gets_the_census_of_its_pattern() -> None:
    boards = np.zeros((12, 9, 45), bool)
    boards[1:, 2:7, 38:] = np.random.default_rng(1).random((11, 5, 7)) < 0.4
    patterns = [Pattern.from_array(board) for board in boards]
    outcomes = census_each(boards)
    assert outcomes == [counts_of(pattern) for pattern in patterns]
    assert outcomes == census_each(iter(patterns)) == census_each(list(boards))
    assert census_each([]) == census_each(boards[:0]) == []


def test_outcomes_compare_by_their_objects() -> None:
    blinker, turned, light, nothing = census_each(["blinker", "o$o$o!", "3o$bo!", "o!"])
    assert Counter([blinker, turned, light, nothing]) == {blinker: 2, light: 1, nothing: 1}
    assert (light["blinker"], light["xp2_7"], "block" in light, len(nothing)) == (4, 4, False, 0)
    assert {Outcome({"xp2_7": 4}), pickle.loads(pickle.dumps(light))} == {light}


def test_the_rule_is_the_patterns_own_unless_one_is_named() -> None:
    mixed = [Pattern("3o!"), Pattern("3o!", rule="B3/S")]
    assert census_each(mixed[1:]) == [{}]
    assert census_each(mixed, rule="Life") == [{"xp2_7": 1}] * 2
    with pytest.raises(ValueError, match="pattern 1: its rule is B3/S,"):
        census_each(mixed)
    blinkers = np.zeros((2, 8, 8), bool)
    blinkers[:, 3, 2:5] = True
    assert census_each(Batch.from_array(blinkers, rule="B3/S")) == [{}, {}]
    with pytest.raises(ValueError, match="different rules"):
        census_each(Batch.from_array(blinkers, rule=["B3/S", "Life"]))
    with pytest.raises(ValueError, match="board, y, x"):
        census_each(np.ones((3, 3)))
    with pytest.raises(TypeError, match="in a list"):
        census_each("glider")


def test_a_collision_leaves_what_is_claimed() -> None:
    result = collide(2, 150, targets=["block", Pattern("tub")], find="beehive", seed=3)
    assert result.collisions == sum(it.count for it in result.outcomes) == 150
    assert {it.target for it in result.found} == {0, 1}
    for found in result.found[:3]:
        assert "beehive" in found.objects
        assert found.objects == counts_of(Pattern(found.rle))
    with pytest.raises(ValueError, match="cannot all be listed"):
        collide(3)


def test_a_file_may_hold_several_targets(tmp_path):
    (tmp_path / "two.txt").write_text("xs4_33\nbeehive\n")
    from_file = collide(1, targets=tmp_path / "two.txt")
    assert from_file.collisions == collide(1, targets=["block", "beehive"]).collisions == 19
