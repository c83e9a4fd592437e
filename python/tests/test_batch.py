import copy
import os
import pickle
import signal
import threading

import numpy as np
import pytest
from oracle import batch_frames

from gpulife import Batch, Board


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize("edge", ["torus", "dead"])
@pytest.mark.parametrize("shape", [(1, 8, 8), (33, 7, 13), (70, 35, 17), (5, 3, 130)])
def test_random_rules_agree_with_numpy(backend, edge, shape):
    random = np.random.default_rng(shape)
    cells, rules = random.random(shape) < 0.5, random.integers(0, 2**18, shape[0])
    expected = batch_frames(cells, rules, edge, 12)
    batch = Batch.from_array(cells, rule=rules, edge=edge, backend=backend)
    assert np.array_equal(batch.record(5, every=2), expected[:, 0:5:2])
    assert np.array_equal(batch.record(2, packed=True), np.packbits(expected[:, 5:8], axis=-1))
    populations, changes = batch.record_counts(4)
    assert np.array_equal(populations, expected[:, 7:12].sum((2, 3)))
    assert np.array_equal(changes, (expected[:, 8:12] != expected[:, 7:11]).sum((2, 3)))
    batch.step()
    assert np.array_equal(batch, expected[:, 12]) and batch.generation == 12
    assert np.array_equal(batch.populations, expected[:, 12].sum((1, 2)))


def test_rules_are_strings_or_numbers_and_soups_are_a_boards():
    def after(rule):
        return Batch.soups(2, (20, 10), 0.4, 7, rule=rule).record(9, every=9)[1, 1]

    board = Board.soup((20, 10), 0.4, Batch.soup_seed(7, 1))
    board.step(9)
    for rule in [
        "Life",
        6152,
        np.int64(6152),
        ["Seeds", "B3/S23"],
        (0, "Life"),
        np.array([1, 6152]),
    ]:
        assert np.array_equal(after(rule), board), rule
    assert np.array_equal(after(["B3/S2-i34q"] * 2), after("B3/S2-i34q"))


def test_random_updates_depend_only_on_the_seed():
    def after(backend, steps, seed):
        batch = Batch.soups(40, 16, backend=backend)
        for step in steps:
            batch.step(step, update_probability=0.5, noise=0.01, seed=seed)
        return batch.to_bits()

    assert np.array_equal(after("cpu", [30], 1), after("gpu", [7, 23], 1))
    assert not np.array_equal(after("cpu", [30], 1), after("cpu", [30], 2))


def test_bad_requests_say_what_is_wrong():
    for make, words in [
        (lambda: Batch.from_array(np.zeros((4, 4))), "board, y, x"),
        (lambda: Batch.from_array(np.full((1, 4, 4), 2)), "only 2 states"),
        (lambda: Batch.soups(3, 8, rule=[1, 2]), "for 3 boards"),
        (lambda: Batch.soups(2, 8, rule=["Life", "B3/S2-i34q"]), "B/S rule"),
        (lambda: Batch.soups(2, 8, rule=[0, 2**40]), "under 2\\^18"),
        (lambda: Batch.soups(2, 8).record(4, every=0), "at least 1"),
        (lambda: Batch.soups(2, 8, backend="hashlife"), "GPU or CPU"),
    ]:
        with pytest.raises(ValueError, match=words):
            make()
    batch = Batch.soups(1000, 64)
    with pytest.raises(MemoryError):
        batch.record(10**9)
    assert batch.generation == 0


def test_ctrl_c_leaves_every_board_at_one_generation():
    batch, other = (Batch.soups(500, 32, rule="Seeds", backend="cpu") for _ in range(2))
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        batch.step(10**15)
    other.step(batch.generation)
    assert np.array_equal(batch, other)


def test_batches_with_different_seeds_share_no_board():
    batches = [Batch.soups(200, 16, seed=seed).to_bits() for seed in (0, 1, 2, 2**32, 2**64 - 1)]
    assert len({board.tobytes() for batch in batches for board in batch}) == 1000
    assert np.array_equal(batches[0][7], Board.soup(16, seed=7).to_bits())


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))]
)
def test_a_copy_has_cells_of_its_own(backend, duplicate):
    batch = Batch.soups(40, (9, 7), rule=range(6150, 6190), edge="dead", backend=backend)
    batch.step(2)
    before, other = batch.to_array(), duplicate(batch)
    other.step(5)
    assert np.array_equal(batch, before) and (batch.generation, other.generation) == (2, 7)
    assert batch != other and (other.edge, other.backend) == ("dead", backend)
    assert np.array_equal(batch.distance(other), (before != other.to_array()).sum((1, 2)))
    batch.step(5)
    assert batch == other and np.array_equal(other.rule, range(6150, 6190))
    for one in batch, other:
        one.step(3, noise=0.1)
    assert batch == other == Batch.from_bits(batch.to_bits(), 9)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_indexing_reads_and_writes_as_an_arrays_does(backend):
    random, batch = np.random.default_rng(1), Batch.soups(70, (9, 7), backend=backend)
    cells, s = batch.to_array(), np.s_
    keys = [
        3,
        -1,
        np.int64(40),
        s[69, 2, -3],
        s[30:40],
        s[::-9, 1:3],
        s[5:5],
        s[..., 2],
        s[:, 4, 4],
    ]
    keys += [[64, 1, -2], [], s[[1, 50], [2, 3]], s[2, :, [1, 8]], cells[:, 0, 0] > 0, cells > 0]
    for key in keys:
        assert np.array_equal(batch[key], cells[key]), key
        batch[key] = cells[key] = random.integers(0, 2, np.shape(cells[key]))
        assert np.array_equal(batch, cells), key
    assert np.array_equal(list(batch), cells)
    for key, value, error in [(70, 0, IndexError), (s[0, 7], 0, IndexError), (s[:], 2, ValueError)]:
        with pytest.raises(error):
            batch[key] = value
    batch.step()
    assert np.array_equal(batch, batch_frames(cells, np.full(70, 6152), "torus", 1)[:, 1])


def test_each_board_may_have_its_own_chances():
    chances = np.linspace(0, 1, 35)
    soups, noisy, lazy = (
        Batch.soups(35, 32, chances),
        *(Batch.soups(35, 32, 0, rule=it) for it in (0, 1)),
    )
    noisy.step(noise=chances)
    lazy.step(update_probability=list(chances))
    for batch in soups, noisy, lazy:
        assert np.allclose(batch.populations / 1024, chances, atol=0.06)
    with pytest.raises(ValueError, match="34 boards"):
        noisy.step(noise=chances[1:])


def test_a_batch_is_drawn_board_by_board():
    batch = Batch.soups(5, 10)
    image = batch.to_image(longest_side=34, theme="light")
    assert image.shape == (22, 34, 3) and np.array_equal(image[12:, 12:22, 0] == 0, batch[4])
    assert batch._repr_png_().startswith(b"\x89PNG")


def test_a_suffix_gives_the_edge_and_must_agree_with_the_rest():
    for rule in ["B3/S23:P16,8", ["B3/S23:P16,8", "Life:P16,8"]]:
        batches = [Batch.soups(2, (16, 8), rule=rule), Batch.soups(2, (16, 8), edge="dead")]
        batches.append(Batch.from_array(batches[0], rule=rule))
        frames = [batch.record(9) for batch in batches]
        assert all(np.array_equal(it, frames[0]) for it in frames)
    for make in [
        lambda: Batch.soups(2, 8, rule="Life:P16,16"),
        lambda: Batch.soups(2, 8, rule="Life:P8,8", edge="torus"),
        lambda: Batch.soups(2, 8, rule=["Life:P8,8", "Life:T8,8"]),
        lambda: Batch.soups(2, 8, rule="Life:K8*,8"),
        lambda: Board.from_array(np.zeros((8, 8)), rule="Life:P16,16"),
        lambda: Board.from_array(np.zeros((8, 8)), rule="Life:P8,8", unbounded=True),
    ]:
        with pytest.raises(ValueError, match="suffix|torus or dead"):
            make()
