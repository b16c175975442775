"""Tests of signals and forks, each in a process of its own."""

import pytest

# A script that sends itself Ctrl-C during a call, and prints how long the call then took to end. The timer's thread
# runs only if the call has released the GIL.
INTERRUPTED = """
import os, signal, threading, time
import numpy as np
import lifescope
from lifescope import Simulation, Soups, World

signal.signal(signal.SIGINT, signal.default_int_handler)
{setup}
sent = []
threading.Timer(0.3, lambda: (sent.append(time.monotonic()), os.kill(os.getpid(), signal.SIGINT))).start()
try:
    {call}
except KeyboardInterrupt:
    print(time.monotonic() - sent[0])
{after}
assert lifescope.open("glider").advance(4).population == 5
"""
# A line of setup that makes a soup under a rule in which it never settles.
CHAOS = "world = Soups(512, rule='B34/S34', topology={topology!r}).world(0)"


@pytest.mark.parametrize(
    ("setup", "call", "after"),
    [
        (CHAOS.format(topology="T512,512"), "world.advance(10**15, engine='cpu')", ""),
        (CHAOS.format(topology="T512,512"), "world.advance(10**15, engine='gpu')", ""),
        (CHAOS.format(topology="plane"), "world.advance(10**15, engine='hashlife')", ""),
        (
            "start = lifescope.open('gosper-glider-gun'); simulation = Simulation(start, engine='tiles')",
            "simulation.advance(10**15)",
            "simulation.advance(); assert simulation.world == start.advance(simulation.generation)",
        ),
        (CHAOS.format(topology="T512,512"), "world.identify(max_generations=10**15)", ""),
        (CHAOS.format(topology="T512,512"), "world.census(max_generations=10**15)", ""),
        ("soups = Soups()", "soups.census(range(10**15))", ""),
        ("os.mkfifo('silent.rle')", "lifescope.open('silent.rle')", ""),
        ("runs = World().fill((0, 0, 1, 2**80)).runs()", "list(runs)", ""),
    ],
    ids=["cpu", "gpu", "hashlife", "simulation", "identify", "census", "soups", "open", "runs"],
)
def test_ctrl_c_ends_a_call_that_would_not_end(run_script, setup, call, after):
    assert float(run_script(INTERRUPTED.format(setup=setup, call=call, after=after))) < 10


def test_a_save_that_ctrl_c_interrupts_is_finished_before_the_process_exits(run_script, tmp_path):
    source = """
        import glob, os, signal, threading, time
        from lifescope import Soups

        def interrupt():
            while not glob.glob(".*.part"):
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        world = Soups(4000, topology="T4000,4000").world(0)
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            world.save("slow.lif.gz")
        except KeyboardInterrupt:
            print(os.path.exists("slow.lif.gz"))
    """
    assert run_script(source) == "False\n"
    assert [path.name for path in tmp_path.iterdir()] == ["slow.lif.gz"]


def test_a_forked_child_works_or_says_why_not(run_script):
    source = """
        import os
        import pytest
        from lifescope import Simulation, Soups

        world = Soups(700, topology="T700,700").world(0)
        simulation, expected = Simulation(world, engine="gpu"), world.advance(50)
        if os.fork() == 0:
            try:
                assert world.advance(50) == world.advance(50, engine="hashlife") == expected
                assert (world.to_numpy() == world.flip_x().to_numpy()[:, ::-1]).all()
                assert Soups().census(range(20)).soups == 20 and world.census(50) == expected.census(0)
                with pytest.raises(RuntimeError, match="after a fork"):
                    simulation.advance()
                with pytest.raises(RuntimeError, match="spawn"):
                    world.advance(1, engine="gpu")
                del simulation
                print("child", flush=True)
            finally:
                os._exit(0)
        os.wait()
        simulation.advance(50)
        print(simulation.world == expected)
    """
    assert run_script(source) == "child\nTrue\n"
