"""Tests of pickling and copying, including the pickles of earlier releases."""

import copy
import pickle
from pathlib import Path

import pytest

import lifescope
from lifescope import Simulation, Soups, World

PATTERNS = sorted(path.stem for path in (Path(__file__).parents[2] / "patterns").glob("*.rle"))
RULE_FILE = """@RULE Drift
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
0,0,0,0,2,2
2,0,0,0,0,1
"""


def described(world):
    return world, world.generation, world.area, world.name, world.author, world.comments


def unpickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", PATTERNS)
def test_each_built_in_pattern_comes_back_with_and_without_obstacles(name):
    plain = lifescope.open(name).advance(3)
    for world in (plain, plain.replace(obstacles=World([(0, 0), (1, 1)]))):
        assert described(unpickled(world)) == described(world)


@pytest.mark.parametrize(
    "world",
    [
        World(),
        World([(0, 0)], rule="B3/S23Investigator"),
        World([(0, 0)], rule="B2o/S2m34H", topology="K9*,8"),
        World([(0, 0)], rule="R5,C0,M1,S34..58,B34..45,NM", topology="T4,4"),
        World([(0, 0)]).move_by(-(2**900), 2**70).replace(generation=2**2000),
        World([(0, 0)]).replace(name="two\nlines", author="", comments=["[[ PASTE 3o! 5 5 ]]", " \x1b "]),
        World.from_numpy([[0, 0], [0, 1]], x=-5),
    ],
    ids=range(7),
)
def test_an_unusual_world_comes_back(world):
    assert described(unpickled(world)) == described(copy.deepcopy(world)) == described(world)


def test_the_pastes_that_are_still_to_come_travel_with_a_world():
    world = lifescope.parse("x = 0, y = 0\n!\n[[ PASTET EVERY 10 PASTEDELTA 5 0 PASTE 2o$2o! ]]").advance(15)
    assert unpickled(world).next_paste == 20
    assert unpickled(world).advance(15) == world.advance(15)
    assert (world.advance(15).population, world.without_pastes().advance(15).population) == (16, 8)


def test_a_rule_file_travels_to_a_process_that_lacks_it(tmp_path, run_script):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/Drift.rule").write_text(RULE_FILE)
    world = lifescope.parse("x = 1, y = 1, rule = Drift\nB!", rule_folders=[tmp_path / "rules"])
    source = f"import pickle; print(pickle.loads({pickle.dumps(world)!r}).advance(3).to_numpy().tolist())"
    assert run_script(source) == "[[1, 2, 2, 2]]\n"


def test_soups_simulations_and_tuples_come_back():
    soups = Soups(20, 12, 0.4, symmetry="C2_2", obstacles=0.05, base=World([(30, 0)], rule="HighLife"))
    assert unpickled(soups).world(3) == soups.world(3)
    simulation = Simulation(soups.world(3), engine="hashlife", threads=1, memory=10**8)
    simulation.advance(5)
    for other in (unpickled(simulation), copy.copy(simulation)):
        other.advance(5)
        assert (other.engine, other.generation, other.world) == ("hashlife", 10, simulation.world.advance(5))
    assert unpickled(simulation.bounds) == simulation.bounds


def test_a_pickle_of_the_first_version_opens():
    world, soups = pickle.loads((Path(__file__).parent / "version-1.pickle").read_bytes())
    assert (world.rule, world.topology, world.generation, world.name) == ("Drift", "T8,6", 7, "Saved")
    assert world.to_numpy().tolist() == [[1, 2, 0]] and world.obstacles[0, 1] == 1
    assert soups.world(1) == Soups(9, 7, 0.25, symmetry="C2_1", obstacles=0.5, rule="Seeds").world(1)


def test_a_pickle_of_the_release_dca4a84_opens():
    saved = pickle.loads((Path(__file__).parent / "release-dca4a84.pickle").read_bytes())
    assert [saved[name].advance(25).population for name in ("world", "own_rule")] == [230, 469]
    assert (saved["simulation"].generation, saved["simulation"].population) == (100, 121)
    assert (saved["identity"].apgcode, saved["identity"].period) == ("xq4_153", 4)
    assert (saved["census"]["xs4_33"], saved["census"]["xq4_153"]) == (8, 6)
    soup = saved["soups"].world(0)
    assert soup.population > 0 and soup == unpickled(saved["soups"]).world(0)


def test_a_pickle_of_a_later_version_is_refused():
    restore, (version, values) = World().__reduce__()
    with pytest.raises(ValueError, match="later release"):
        restore(version + 1, values)
