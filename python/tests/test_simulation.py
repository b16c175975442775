"""Tests of `Simulation`: edits between steps, and calls from several threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lifescope
from lifescope import Simulation, Soups, World


@pytest.mark.parametrize(
    ("engine", "topology"),
    [("gpu", "T64,48"), ("cpu", "P64,48"), ("hashlife", "T64,48"), ("hashlife", "plane"), ("tiles", "plane")],
)
def test_edits_between_steps_are_those_of_a_world(engine, topology):
    start, glider = Soups(32, topology=topology).world(5), lifescope.open("glider")
    wall = World().replace(obstacles=World().fill((-20, -9, 1, 18)))
    simulation = Simulation(start, engine=engine)
    simulation.advance(9)
    kept = simulation.world
    simulation[3, -4] = 1
    simulation[-9:-5, 0:6] = 0
    simulation[10:12, 1:4] = np.array([[1, 0, 1], [0, 1, 1]])
    del simulation[0:2, -16:16]
    simulation.paste(glider, 20, 15, "xor")
    simulation.paste(glider[-1:4, -1:4], 5, 5, "copy")
    simulation.paste(wall)
    expected = start.advance(9).fill((-4, 3, 1, 1)).fill((0, -9, 6, 4), 0)
    expected = expected.paste(World.from_numpy([[1, 0, 1], [0, 1, 1]]), 1, 10, "copy").clear((-16, 0, 32, 2))
    expected = expected.paste(glider, 20, 15, "xor").clear((4, 4, 5, 5)).paste(glider, 5, 5) | wall
    assert simulation.world == expected and kept == start.advance(9)
    assert simulation[3, -4] == 1 and simulation[:, :] == expected
    assert simulation[10:12, 1:4].to_numpy().tolist() == [[1, 0, 1], [0, 1, 1]]
    simulation.advance(30)
    later = expected.advance(30)
    assert (simulation.engine, simulation.generation, simulation.world) == (engine, 39, later)
    assert (simulation.population, simulation.bounds) == (later.population, later.bounds)


def test_a_refused_edit_changes_nothing():
    start = Soups(8, topology="P8,8").world(0)
    simulation = Simulation(start)
    with pytest.raises(IndexError):
        simulation[4, 0] = 1
    with pytest.raises(ValueError, match="no state 2"):
        simulation[0:1, 0:2] = [[0, 2]]
    with pytest.raises(ValueError, match=r"shape \(1, 3\), and the slice \(2, 3\)"):
        simulation[0:2, 0:3] = [[1, 1, 1]]
    assert simulation.world == start


def test_threads_take_turns_on_one_simulation():
    acorn = lifescope.open("acorn")
    simulation = Simulation(acorn, threads=2)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(simulation.advance, [10] * 100))
    assert (simulation.generation, simulation.world) == (1000, acorn.advance(1000))


def test_a_reversible_world_retreats():
    glider = lifescope.open("critters-glider")
    assert glider.advance(101).retreat(101) == glider
    simulation = Simulation(glider)
    simulation.retreat(3)
    assert simulation.generation == 1
    with pytest.raises(ValueError, match="reversible"):
        lifescope.open("glider").retreat(1)
