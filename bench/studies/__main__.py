"""Makes the figures of docs/validation.md, as tables in Markdown."""

import argparse
from collections.abc import Callable

import forest_speed
import recovery
import scars
import sensitivity
import tschamut

PARTS: dict[str, Callable[[], None]] = {
    "tschamut-coulomb": lambda: tschamut.main(tschamut.PLAIN, seeds=4),
    "tschamut-scar": lambda: tschamut.main(tschamut.MEADOW),
    "tschamut-slip": lambda: tschamut.main(tschamut.STANDARD),
    "scars": scars.main,
    "cell": sensitivity.cell_size,
    "step": sensitivity.step,
    "classes": sensitivity.classes,
    "recovery": recovery.main,
    "forest": forest_speed.main,
}

parser = argparse.ArgumentParser(prog="scripts/validate", description=__doc__)
parser.add_argument("part", choices=[*PARTS, "all"])
part = parser.parse_args().part
for name in PARTS if part == "all" else [part]:
    PARTS[name]()
