"""Counts the pictures that the real window of talus view draws in software. scripts/bench-viewer starts it."""

import argparse
import os
import tempfile
import time
from pathlib import Path

from screen import view

ROCKS = """
[simulation]
mode = "{mode}"
[terrain]
{terrain}
[[rock]]
volume = [0.5, 2]
collision = "hull"
[[release]]
slope_above = 50
count = 200
"""
BALLS = '[simulation]\nmode = "box"\n[box]\ncount = 1000\nrotational_temperature = 1\ntangential_restitution = 1\n'
HUGE = 'generate = "mountain"\nsize = [4999, 4999]\ncell = 1'


def measure(program: str, name: str, scenario: str, seconds: float) -> None:
    """The panel is open, the simulation runs, and the mouse turns the scene all the while."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "scene.toml").write_text(scenario)
        started = time.monotonic()
        with view(program, ["scene.toml"], Path(scratch), "1280x720") as screen:
            opening = time.monotonic() - started
            first = last = screen.until(lambda state: state["pictures"] > 5)
            screen.do("mousemove 400 360 mousedown 3")
            rates = []
            while last["clock"] - first["clock"] < seconds:
                screen.do(" ".join(["mousemove_relative 1 0 sleep 0.05"] * 20))
                before, last = last, screen.until()
                rates.append((last["pictures"] - before["pictures"]) / (last["clock"] - before["clock"]))
        span = last["clock"] - first["clock"]
        print(f"| {name} | {(last['pictures'] - first['pictures']) / span:.0f} | {min(rates):.0f} "
              f"| {(last['time'] - first['time']) / span:.2f} | {opening:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("program")
    parser.add_argument("dem", type=Path)
    parser.add_argument("--seconds", type=float, default=15)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", LP_NUM_THREADS="2")

    scenes = {}
    if arguments.dem.exists():
        for mode in ("ensemble", "world"):
            terrain = f"dem = '{arguments.dem.resolve()}'"
            scenes[f"200 rocks on {arguments.dem.parent.name}, {mode}"] = ROCKS.format(mode=mode, terrain=terrain)
    else:
        print(f"{arguments.dem} is missing, so its scenes are left out.")
    scenes["1,000 balls"] = BALLS
    scenes["200 rocks on 25 million cells"] = ROCKS.format(mode="ensemble", terrain=HUGE)
    print("| scene | frames a second | in the worst second | the clock's pace | s to open |\n|---|---|---|---|---|")
    for name, scenario in scenes.items():
        measure(arguments.program, name, scenario, arguments.seconds)


if __name__ == "__main__":
    main()
