"""What a million stems add to the cost of a simulated second."""

import random
import statistics

from runs import FOLDER, has_data, print_heading, print_row, run, site

STEMS = 1_000_000
ROUNDS = 3
ROCKS = 300
# The whole of tirol_kot: west, south, east, north.
EXTENT = (176976, 376240, 179165, 378819)


def forests(west: float, south: float, east: float, north: float) -> dict[str, str]:
    corners = [[west, south], [east, south], [east, north], [west, north]]
    per_hectare = STEMS / ((east - west) * (north - south) / 1e4)
    draw = random.Random(1)
    with (FOLDER / "trees.csv").open("w") as file:
        file.write("x,y,dbh\n")
        for _ in range(STEMS):
            file.write(f"{draw.uniform(west, east):.2f},{draw.uniform(south, north):.2f},{draw.uniform(0.1, 0.4):.2f}\n")
    print(f"{per_hectare:.0f} stems a hectare")
    return {
        "none": "",
        "stand": f"[[forest]]\npoints = {corners}\nstems_per_hectare = {per_hectare}\ndbh = 0.25\n",
        "list": '[[forest]]\nfile = "trees.csv"\n',
    }


def main() -> None:
    if not has_data("terrain/tirol_kot"):
        return
    scenarios = {name: site("tirol_kot", ROCKS) + table for name, table in forests(*EXTENT).items()}
    costs: dict[str, list[float]] = {name: [] for name in scenarios}
    runouts = {}
    for _ in range(ROUNDS):
        for name, scenario in scenarios.items():
            result = run(scenario, threads=1)
            costs[name].append(1e6 * result.summary["compute_seconds"] / result.summary["simulated_seconds"])
            runouts[name] = result.median("runout")
    print_heading("forest", "µs a simulated second", "ratio", "median runout (m)")
    for name in scenarios:
        ratio = statistics.median(cost / bare for cost, bare in zip(costs[name], costs["none"], strict=True))
        print_row([name, f"{statistics.median(costs[name]):.0f}", f"{ratio:.2f}", f"{runouts[name]:.0f}"])
