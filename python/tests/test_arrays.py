"""Tests of worlds to and from numpy arrays, and of indexing."""

import numpy as np
import pytest

import lifescope
from lifescope import World


def random_states(shape, states=2):
    return np.random.default_rng(1).integers(states, size=shape, dtype=np.uint8)


def life_step(cells):
    around = sum(np.roll(cells, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1)) - cells
    return ((around == 3) | (cells == 1) & (around == 2)).astype(np.uint8)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", ">i2", "i4", ">u4", "i8", "u8"])
@pytest.mark.parametrize("topology", [None, "torus", "bounded", "T300,200", "K150*,170", "T0,150"])
def test_an_array_comes_back_whatever_its_type_and_layout(dtype, topology):
    array = random_states((70, 133)).astype(dtype)
    array[0] = array[:, -1] = 0
    for view in (array, array.T, array[::-1, ::2], np.asfortranarray(array), np.broadcast_to(array[3], (9, 133))):
        result = World.from_numpy(view, topology=topology).to_numpy()
        assert result.dtype == np.uint8 and result.flags.writeable
        np.testing.assert_array_equal(result, view)


@pytest.mark.parametrize("shape", [(2100, 2100), (1, 5_000_000), (300_000, 1)])
def test_an_array_of_several_bands_comes_back(shape):
    array = random_states(shape)
    for view in (array, np.asfortranarray(array)):
        assert np.array_equal(World.from_numpy(view).to_numpy(), array)


@pytest.mark.parametrize(
    ("rule", "states"),
    [("WireWorld", 4), ("LifeHistory", 7), ("LifeSuper", 26), ("B3/S23Investigator", 21), ("23/3/256", 256)],
)
@pytest.mark.parametrize("topology", [None, "torus"])
def test_every_state_comes_back(rule, states, topology):
    array = random_states((40, 70), states)
    np.testing.assert_array_equal(World.from_numpy(array, rule=rule, topology=topology), array)


@pytest.mark.parametrize("engine", ["auto", "gpu", "cpu", "hashlife"])
def test_a_torus_steps_as_numpy_does(engine):
    cells = random_states((37, 90))
    world = World.from_numpy(cells, topology="torus").advance(10, engine=engine)
    for _ in range(10):
        cells = life_step(cells)
    np.testing.assert_array_equal(world.to_numpy(), cells)
    assert (world.topology, world.generation, world.population) == ("T90,37", 10, cells.sum())


@pytest.mark.parametrize("topology", [None, "torus"])
def test_transforms_and_set_operations_are_those_of_numpy(topology):
    first, second = random_states((2, 9, 14)).astype(bool)
    first[0] = False
    ours, theirs = (World.from_numpy(array, topology=topology) for array in (first, second))
    pairs = [(ours.rotate(turns), np.rot90(first, turns)) for turns in range(-1, 5)]
    pairs += [(ours.flip_x(), first[:, ::-1]), (ours.flip_y(), first[::-1]), (ours.transpose(), first.T)]
    pairs += [(ours | theirs, first | second), (ours & theirs, first & second)]
    pairs += [(ours ^ theirs, first ^ second), (ours - theirs, first & ~second)]
    pairs += [(ours.move_by(3, -2), np.roll(first, (-2, 3), (0, 1)) if topology else first)]
    for world, expected in pairs:
        np.testing.assert_array_equal(world.to_numpy(), expected)


def test_an_index_has_the_row_first():
    array = random_states((9, 14))
    world = World.from_numpy(array)
    assert [[world[y, x] for x in range(14)] for y in np.arange(9)] == array.tolist()
    for key in (np.s_[2:5, 3:11], np.s_[:4, 6:], np.s_[:, :]):
        np.testing.assert_array_equal(world[key].to_numpy(), array[key])
    np.testing.assert_array_equal(world[2, 1:8].to_numpy(), array[2:3, 1:8])
    assert world[-2:3, -1:4].area == (-1, -2, 5, 5)
    assert not world[100:, :] and world[5:5, :].to_numpy().shape == (0, 0)


def test_a_grid_is_centred_and_its_slices_stop_at_its_edges():
    array = random_states((4, 7))
    torus, bounded = (World.from_numpy(array, topology=topology) for topology in ("torus", "bounded"))
    assert torus.area == (-3, -2, 7, 4)
    np.testing.assert_array_equal(bounded[0:99, -99:0].to_numpy(), array[2:, :3])
    np.testing.assert_array_equal(torus.to_numpy((0, 0, 7, 4)), np.roll(array, (-2, -3), (0, 1)))
    assert [torus[2, x + 4] for x in range(7)] == array[0].tolist()
    assert World(topology="T0,4")[-9:9, -9:9].area == (-9, -2, 18, 4)
    with pytest.raises(IndexError, match="y is from -2 to 1"):
        bounded[2, 0]


@pytest.mark.parametrize(
    ("array", "error", "cause"),
    [
        (np.ones((2, 2)), TypeError, "not float64"),
        (np.array([["a"]]), TypeError, "not <U1"),
        (np.ma.masked_equal([[0, 1]], 1), TypeError, "masked"),
        (np.ones(4, int), ValueError, "two dimensions, not 1"),
        (np.ones((2, 2, 3), int), ValueError, "two dimensions, not 3"),
        ([[0, -1]], ValueError, "not -1"),
        ([[0, 257]], ValueError, "not 257"),
        ([[0, 0], [0, 255]], ValueError, "x = 1, y = 1: B3/S23 has no state 255"),
        (np.broadcast_to(True, (10**7, 10**7)), MemoryError, "needs"),
    ],
)
def test_a_bad_array_is_refused(array, error, cause):
    with pytest.raises(error, match=cause):
        World.from_numpy(array)


def test_an_array_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="does not fit on the 4x4 torus"):
        World.from_numpy(np.ones((5, 4), bool), topology="T4,4")
    for generations in (10**8, 2**200):
        with pytest.raises(MemoryError, match="a byte for each cell"):
            lifescope.open("gosper-glider-gun").advance(generations).to_numpy()


def test_an_empty_array_is_an_empty_world():
    assert World.from_numpy(np.zeros((0, 5), int)) == World.from_numpy([[]]) == World()
