"""The 80 runs of three blocks at Tschamut (Volkwein and Gerber, doi:10.16904/envidat.34)."""

import math
import statistics
from dataclasses import dataclass

from runs import DATA, FOLDER, Row, has_data, print_heading, print_row, quantile, read_table, run, talus

SOURCE = "field/tschamut2014"
DENSITY = 2700
REPEATS = 20
# The tables give no height of release. This is a block that is tipped from the knee.
FALL = 0.5


def rows_of(file: str, block: str) -> list[Row]:
    return [row for row in read_table(DATA / SOURCE / file) if row["block_id"] == block]


@dataclass(frozen=True)
class Model:
    """The tables give each block's three lengths and its mass, but not its shape."""

    ground: str
    shapes: tuple[str, ...]
    fit: tuple[str, ...] = ()


MEADOW = Model("meadow", tuple(f'shape = "boulder"\nseed = {seed}' for seed in range(1, 5)))
PLAIN = Model("plain", MEADOW.shapes, ("friction", "restitution", "rolling_resistance"))
STANDARD = Model("medium", ('shape = "eota"',), ("drag", "roughness_cover"))
DEFAULT = Model("medium", MEADOW.shapes)


def scenario_of(block: str, model: Model = DEFAULT, repeats: int = REPEATS) -> str:
    (facts,) = rows_of("block_metadata.csv", block)
    text = f"""[terrain]
dem = '{DATA / SOURCE}/terrain_proxy.asc'
ground = "{model.ground}"
[ground.meadow]
law = "scar"
[ground.plain]
friction = 0.6
restitution = 0.25
rolling_resistance = 0.3
[output]
trajectories = 0
"""
    for number, shape in enumerate(model.shapes):
        text += f"""[[rock]]
name = "shape_{number}"
{shape}
size = {[float(facts[f"size_{axis}_m"]) for axis in "xyz"]}
volume = {float(facts["mass_kg"]) / DENSITY}
"""
    for start in rows_of("release_points.csv", block):
        text += f"""[[release]]
point = [{start["x_m"]}, {start["y_m"]}]
velocity = {[float(start[f"v{axis}_mps"]) for axis in "xyz"]}
height = {FALL}
count = {repeats}
"""
    return text


def ways(rows: list[Row], *columns: str) -> list[complex]:
    x0, y0, x, y = columns
    return [complex(float(row[x]) - float(row[x0]), float(row[y]) - float(row[y0])) for row in rows]


def measured_ways(block: str) -> list[complex]:
    return ways(rows_of("observed_deposition.csv", block), "release_x_m", "release_y_m", "x_m", "y_m")


def compare(block: str, model: Model, label: str, settings: list[str]) -> None:
    """Spreads are standard deviations of the way from start to stop, along and across its measured mean."""
    measured = measured_ways(block)
    simulated = ways(run(scenario_of(block, model), *settings).deposits, "x0", "y0", "x", "y")
    downhill = sum(measured) / abs(sum(measured))
    medians = [quantile(map(abs, side), 0.5) for side in (simulated, measured)]
    turned = [[way / downhill for way in side] for side in (simulated, measured)]
    along = [statistics.stdev(way.real for way in side) for side in turned]
    across = [statistics.stdev(way.imag for way in side) for side in turned]
    veer = math.degrees(math.atan2(sum(turned[0]).imag, sum(turned[0]).real))
    print_row(
        [
            f"{block}, {label}",
            len(measured),
            "{:.1f} / {:.1f}".format(*medians),
            f"{100 * (medians[0] / medians[1] - 1):+.1f}%",
            "{:.1f} / {:.1f}".format(*along),
            "{:.1f} / {:.1f}".format(*across),
            f"{veer:+.0f}°",
        ]
    )


def main(model: Model, seeds: int = 1) -> None:
    """Each seed draws other rocks for the trials, and so ends in another fit."""
    if has_data(SOURCE):
        for seed in range(1, seeds + 1):
            fit_and_predict(model, seed)


def fit_and_predict(model: Model, seed: int) -> None:
    print(f"\nseed = {seed}")
    blocks = [row["block_id"] for row in read_table(DATA / SOURCE / "block_metadata.csv")]
    deposits = FOLDER / "deposits.csv"
    stops = rows_of("observed_deposition.csv", blocks[0])
    deposits.write_text("x,y\n" + "".join(f"{row['x_m']},{row['y_m']}\n" for row in stops))
    arguments = ["--deposits", str(deposits), "--hold-out", "0", "--trial-rocks", "100", "--set", f"seed={seed}"]
    arguments += [word for key in model.fit for word in ("--fit", key)]
    fit = talus("calibrate", scenario_of(blocks[0], model), *arguments)
    for value in fit["parameters"]:
        print("{key} = {value} ({low:.3g} to {high:.3g})".format(**value))
    print("misfit = {misfit_fitted:.1f} m".format(**fit["used"]))
    for warning in fit["warnings"]:
        print("warning:", warning)

    settings = ["{key}={value}".format(**value) for value in fit["parameters"]]
    print_heading("block", "runs", "median runout (m)", "error", "spread along (m)", "spread across (m)", "veer")
    for block in blocks:
        compare(block, model, "fitted" if block == blocks[0] else "predicted", settings)
    for block in blocks if seed == 1 else []:
        compare(block, model, "uncalibrated", [])
