"""Tests of `World` and `Soups`, and of the exceptions that mistakes raise."""

import struct

import numpy as np
import pytest

import lifescope
from lifescope import Soups, World

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def test_counts_are_integers_of_any_size():
    far = World(GLIDER).advance(2**300)
    assert (far.generation, far.bounds) == (2**300, (2**298, 2**298, 3, 3))
    assert far == World(GLIDER).move_by(2**298, 2**298) and far[2**298, 2**298 + 1] == 1
    slab = World().fill((0, 0, 2**100, 2**100))
    assert slab.population == 2**200 and slab.count_states() == {1: 2**200}
    assert next(slab.runs()) == (0, 0, 2**100, 1)


def test_a_pattern_opens_by_name_code_seed_text_or_path(tmp_path):
    glider = World(GLIDER)
    assert glider == lifescope.parse("bo$2bo$3o!") == lifescope.parse(glider.to_text("mc").encode())
    assert lifescope.open("Gosper glider gun").name == "Gosper glider gun"
    assert lifescope.open("xs4_33", rule="HighLife:T8,8").topology == "T8,8"
    assert lifescope.open("n_GcpqZ62YqD3310086454", symmetry="C2_4").population == 2 * 138
    glider.advance(7).save(tmp_path / "later.mc.gz")
    later = lifescope.open(tmp_path / "later.mc.gz")
    assert (later, later.generation) == (glider.advance(7), 7)


def test_what_is_lost_is_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="drops") as warned:
        World(GLIDER).advance(4).save(tmp_path / "glider.cells")
    assert warned[0].filename == __file__
    with pytest.warns(UserWarning, match="outside the 4x4 torus"):
        lifescope.open("pulsar", topology="T4,4")


def test_equality_leaves_out_the_generation_and_the_comments():
    blinker = lifescope.open("blinker")
    assert len({blinker.advance(generations) for generations in range(6)}) == 2
    assert blinker == blinker.replace(name="other", comments=["text"], generation=9)
    assert blinker not in (blinker.replace(rule="HighLife"), blinker.replace(topology="T9,9"), blinker.move_by(1, 0), 3)
    array = Soups().world(1).to_numpy()
    dense = World.from_numpy(array, topology="torus")
    assert len({dense, World.from_numpy(array, x=-8, y=-8).replace(topology="T16,16")}) == 1


def test_obstacles_are_a_world_of_their_own():
    wall = World().fill((1, -5, 1, 11))
    world = World(GLIDER).replace(obstacles=wall)
    assert (world.obstacles, world.population, world.advance(20).obstacles) == (wall, 3, wall)
    assert world.fill((1, 0, 1, 1)) == world and world.clear((1, -5, 1, 11)) == World(GLIDER) - wall


def test_a_paste_adds_flips_or_replaces():
    row, holed = World().fill((0, 0, 6, 1)), World.from_numpy([[0, 1, 0]])
    rows = [row.paste(holed, 2, 0, mode).to_numpy().tolist() for mode in ("or", "xor", "copy")]
    assert rows == [[[1, 1, 1, 1, 1, 1]], [[1, 1, 1, 0, 1, 1]], [[1, 1, 0, 1, 0, 1]]]


def test_a_soup_follows_its_seed_and_its_symmetry():
    soups = Soups(31, density=0.3, symmetry="D8_1", obstacles=0.1, rule="HighLife:T64,64")
    world = soups.world(2**64 - 1)
    assert world == soups.world(2**64 - 1) != soups.world(0)
    assert world[-15:16, -15:16].to_numpy().tolist() == np.rot90(world.to_numpy((-15, -15, 31, 31))).tolist()
    assert (world.rule, world.topology) == ("B36/S23", "T64,64") and world.obstacles.population > 30
    assert Soups(4, 2, 1.0, base=World([(9, 9)])).world(0).population == 9


def test_a_soup_too_large_to_make_can_be_shown_and_sliced():
    soup = Soups(10**9, topology="T1000000000,1000000000").world(1)
    assert repr(soup) == "<World: B3/S23, 1000000000x1000000000 torus, generation 0>"
    assert soup[5:9, -70:3].to_numpy().tolist() == [[soup[y, x] for x in range(-70, 3)] for y in range(5, 9)]
    with pytest.raises(MemoryError, match="that much of a"):
        soup[:, 0:]
    assert repr(World(GLIDER)) == "<World: B3/S23, unbounded plane, generation 0, population 5>"


def test_a_picture_shows_the_cells():
    cell = World([(0, 0)])
    pixels = cell.render((99, 61), palette="light")
    assert pixels.shape == (61, 99, 3) and pixels[30, 49].max() < 60 and pixels[0, 0].min() > 190
    assert cell.render((99, 61), area=(50, 50, 2, 2), palette="light").min() > 180
    for shown in (cell, World(), lifescope.open("duel"), lifescope.Simulation(cell)):
        png = shown._repr_png_()
        assert png.startswith(b"\x89PNG") and struct.unpack(">II", png[16:24]) == (480, 360)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: lifescope.open("glidr"), FileNotFoundError, "did you mean glider"),
        (lambda: lifescope.open("."), IsADirectoryError, "directory"),
        (lambda: lifescope.parse("x = 1, y = 1, rule = B9\no!"), ValueError, "B9"),
        (lambda: World().save("no/such/folder/a.rle"), FileNotFoundError, "cannot save"),
        (lambda: World().to_text("png"), ValueError, "one of rle"),
        (lambda: World().advance(-1), ValueError, "cannot be negative"),
        (lambda: World().advance(1.5), TypeError, "integer"),
        (lambda: World().advance(2**2000), ValueError, "too large"),
        (lambda: World().advance(1, engine="fast"), ValueError, "hashlife"),
        (lambda: World().advance(1, engine="cpu"), ValueError, "topology"),
        (lambda: World().advance(1, threads=0), ValueError, "threads"),
        (lambda: Soups(4096, topology="T4096,4096").world(0).advance(1, memory=10**6), MemoryError, "memory"),
        (lambda: World([(9, 0)], topology="P4,4"), ValueError, "does not fit"),
        (lambda: World(topology="donut"), ValueError, "T40,30"),
        (lambda: World().fill((0, 0, 0, 1)), ValueError, "at least 1"),
        (lambda: World().fill((0, 0, 1)), TypeError, "four integers"),
        (lambda: World().fill((0, 0, 1, 1), 256), ValueError, "state is too large"),
        (lambda: World().paste(World(), mode="and"), ValueError, "one of or, copy, xor"),
        (lambda: World().render((0, 5)), ValueError, "pixels"),
        (lambda: World()[3], TypeError, "row and a column"),
        (lambda: World()[0.5, 1], TypeError, "row and a column"),
        (lambda: World()[::2, :], ValueError, "no step"),
        (lambda: list(World()), TypeError, "not iterable"),
        (lambda: World() | 1, TypeError, "unsupported operand"),
        (lambda: np.ones((1, 1), bool) | World(), TypeError, "unsupported operand"),
        (lambda: World(rule="Glidelif"), ValueError, "did you mean GlideLife"),
        (lambda: Soups(density=2), ValueError, "from 0 to 1"),
        (lambda: Soups(symmetry="C3"), ValueError, "C2_1"),
        (lambda: Soups(rule="Seeds", base=World()), ValueError, "own rule"),
        (lambda: Soups().world(-1), ValueError, "seed cannot be negative"),
    ],
)
def test_a_mistake_is_an_ordinary_exception(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
