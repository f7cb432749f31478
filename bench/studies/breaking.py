"""Breaking beside the quarry tests, what a piece costs, and how long a collapse takes."""

import math
import statistics
import time
from collections import defaultdict

from runs import DATA, FOLDER, has_data, print_heading, print_row, quantile, read_table, run, site

QUARRY = """terrain = { generate = "plane", size = [200, 200], cell = 2, ground = "bedrock" }
rock = [{ breaks = true }]
release = [{ point = [100, 100], count = 1000 }]
output.trajectories = 0
"""

MOUNTAIN = """terrain = { generate = "mountain", size = [400, 280], cell = 2, ground = "bedrock" }
release = [{ point = [60, 110], count = 200 }]
output.trajectories = 0
"""

# A part of the cliff above the road in the north-west of tirol_kot.
SCAR = "POLYGON((177560 377662,177590 377662,177590 377687,177560 377687,177560 377662))"
COLLAPSE_SEEDS = 14


def fitted_exponent(volumes: list[float]) -> float:
    """The slope of the logarithm of the rank over that of the volume, as the quarry tests fit it for each block."""
    ordered = sorted(volumes, reverse=True)
    ranks = [math.log(rank + 1) for rank in range(len(ordered))]
    return -statistics.linear_regression([math.log(volume) for volume in ordered], ranks).slope


def middle(values: list[float]) -> str:
    return f"{quantile(values, 0.1):.2f} to {quantile(values, 0.9):.2f}" if len(values) >= 20 else "-"


def quarry() -> None:
    print_heading("strength", "drop (m)", "broken (%)", "fragments a block", "exponent", "largest share", "fines (%)")
    for strength, heights in (("weak", (15,)), ("medium", (0.3, 5, 15, 25, 60)), ("strong", (15,))):
        for height in heights:
            summary = run(QUARRY, f"rock.0.strength={strength}", f"release.0.height={height}").summary
            blocks: dict[str, list[float]] = defaultdict(list)
            for row in read_table(FOLDER / "run/fragments.csv"):
                blocks[row["parent"]].append(float(row["volume"]))
            whole = summary["rocks"] - summary["broken"]
            print_row(
                [
                    strength,
                    height,
                    f"{100 * summary['broken'] / summary['rocks']:.1f}",
                    f"{(summary['fragments'] + whole) / summary['rocks']:.0f}",
                    middle([fitted_exponent(own) for own in blocks.values() if len(own) >= 5]),
                    middle([max(own) for own in blocks.values()]),
                    f"{100 * summary['fines_mass'] / 2700 / summary['rocks']:.1f}",
                ]
            )


def cost_of_pieces() -> None:
    print_heading("terrain", "ms for a whole rock", "fragments a rock", "ms for a fragment", "ratio")
    sites = {"generated mountain, `bedrock`": MOUNTAIN}
    for name in ("tirol_kot", "trentino", "vaujany"):
        if has_data(f"terrain/{name}"):
            sites[f"`{name}`"] = site(name, 50, fall=20)
    for title, scenario in sites.items():
        whole = run(scenario, "rock.0.breaks=false", "release.0.count=300", threads=1).summary
        broken = run(scenario, "rock.0.breaks=true", "release.0.count=50", threads=1).summary
        bodies = broken["fragments"] + broken["rocks"] - broken["broken"]
        costs = [1000 * whole["compute_seconds"] / whole["rocks"], 1000 * broken["compute_seconds"] / bodies]
        print_row(
            [title, f"{costs[0]:.1f}", f"{bodies / broken['rocks']:.0f}", f"{costs[1]:.1f}", f"{costs[1] / costs[0]:.2f}"]
        )


def collapse() -> None:
    if not has_data("terrain/tirol_kot"):
        return
    (FOLDER / "scar.csv").write_text(f'WKT\n"{SCAR}"\n')
    scenario = f"""simulation.mode = "world"
terrain = {{ dem = '{DATA}/terrain/tirol_kot/dem.tif', ground = "soil" }}
rock = [{{ volume = {{ distribution = "power", exponent = 0.8, min = 0.5, max = 10 }} }}]
release = [{{ file = "scar.csv", volume = 2000, count = 1000 }}]
"""
    rows = []
    for seed in range(1, COLLAPSE_SEEDS + 1):
        start = time.monotonic()
        result = run(scenario, f"seed={seed}", threads=2)
        seconds = time.monotonic() - start
        summary = result.summary
        rows.append([summary["stopped"], max(result.column("t")), seconds, 1000 * summary["max_penetration"]])
    print_heading(f"of {COLLAPSE_SEEDS} seeds", "blocks at rest", "last rest (s)", "s by the clock", "deepest overlap (mm)")
    spreads = [(min(column), statistics.median(column), max(column)) for column in zip(*rows)]
    for title, stopped, last, seconds, overlap in zip(("least", "median", "greatest"), *spreads):
        print_row([title, f"{stopped:.0f}", f"{last:.0f}", f"{seconds:.0f}", f"{overlap:.1f}"])
