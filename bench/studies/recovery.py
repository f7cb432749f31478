"""Whether talus calibrate finds the values that synthetic deposits were made with."""

import time

from runs import FOLDER, print_heading, print_row, run, talus

MOUNTAIN = """[terrain]
generate = "mountain"
size = [400, 400]
cell = 2
[[rock]]
shape = "eota"
[[release]]
slope_above = 55
count = 1000
[output]
trajectories = 0
"""
UPPER_ZONE = 'WKT,ground\n"POLYGON((-9 -9,150 -9,150 410,-9 410,-9 -9))",hard\n'
LAB = 'terrain.ground="lab"'
# What the scenario starts from, and the truth.
KNOWN_GROUNDS: dict[str, tuple[tuple[str, ...], dict[str, float]]] = {
    "`medium`": ((), {"medium.roughness_cover": 0.015}),
    "two zones": (('terrain.zones="zones.csv"',), {"hard.roughness_cover": 0.12, "medium.roughness_cover": 0.015}),
    "smooth slip": (("ground.medium.roughness=0",), {"medium.mu_min": 0.22, "medium.drag": 2}),
    "scar": ((LAB, 'ground.lab.law="scar"'), {"lab.strength": 5e7}),
    "coulomb": (
        (LAB, "ground.lab.restitution=0.1", "ground.lab.friction=1"),
        {"lab.restitution": 0.4, "lab.friction": 0.6},
    ),
}


def main() -> None:
    (FOLDER / "zones.csv").write_text(UPPER_ZONE)
    print_heading("ground", "value", "start", "truth", "fitted", "fits about as well", "misfit held out (m)", "s")
    for name, (start, truth) in KNOWN_GROUNDS.items():
        run(MOUNTAIN, *start, *(f"ground.{key}={value}" for key, value in truth.items()), "seed=77")
        arguments = ["--deposits", str(FOLDER / "run/deposits.csv"), "--threads", "2"]
        arguments += [word for setting in start for word in ("--set", setting)]
        arguments += [word for key in truth for word in ("--fit", key)]
        began = time.monotonic()
        fit = talus("calibrate", MOUNTAIN, *arguments)
        seconds = time.monotonic() - began
        for key, value in zip(truth, fit["parameters"], strict=True):
            print_row(
                [
                    name,
                    f"`{key}`",
                    value["as_given"],
                    truth[key],
                    value["value"],
                    "{low:.2g} to {high:.2g}".format(**value),
                    "{misfit_as_given:.2f} → {misfit_fitted:.2f}".format(**fit["held_out"]),
                    f"{seconds:.0f}",
                ]
            )
