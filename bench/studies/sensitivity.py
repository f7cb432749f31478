"""How results answer to the cell, the step and the class of ground."""

import math

import tschamut
from runs import DATA, FOLDER, has_data, print_heading, print_row, quantile, run, site

SMOOTH = "ground.medium.roughness=0"
CLASSES = ("extra_soft", "soft", "medium_soft", "medium", "medium_hard", "hard", "extra_hard", "snow")


def thinned_vaujany(factor: int) -> str:
    """Writes every factor-th row and column of the terrain, and returns its path."""
    words = (DATA / "terrain/vaujany/dem.asc").read_text().split()
    header = {words[i].lower(): float(words[i + 1]) for i in range(0, 12, 2)}
    columns, rows, cell = int(header["ncols"]), int(header["nrows"]), header["cellsize"]
    lines = [words[12 + row * columns :][:columns:factor] for row in range((rows - 1) % factor, rows, factor)]
    path = FOLDER / "thinned.asc"
    path.write_text(
        f"ncols {len(lines[0])}\nnrows {len(lines)}\nxllcenter {header['xllcorner'] + cell / 2}\n"
        f"yllcenter {header['yllcorner'] + cell / 2}\ncellsize {cell * factor}\n"
        f"NODATA_value {header['nodata_value']}\n" + "".join(" ".join(line) + "\n" for line in lines)
    )
    return str(path)


def cell_size() -> None:
    if not has_data("terrain/vaujany"):
        return
    print_heading("cell (m)", "runout (m)", "peak speed (m/s)", "runout, smooth", "peak speed, smooth")
    for factor in (1, 2, 4):
        dem = f"terrain.dem='{thinned_vaujany(factor)}'"
        cells: list[object] = [2.5 * factor]
        for settings in ([dem], [dem, SMOOTH]):
            result = run(site("vaujany", 400), *settings)
            cells += [result.median_interval("runout"), f"{result.median('max_speed'):.0f}"]
        print_row(cells)


def step() -> None:
    if not has_data("terrain/vaujany") or not has_data(tschamut.SOURCE):
        return
    print_heading("`step` (ms)", "runout at Vaujany (m)", "runout at Tschamut (m)")
    for length in (0.5, 1, 2, 4, 8):
        scenarios = (site("vaujany", 400), tschamut.scenario_of("1"))
        results = [run(scenario, f"simulation.step={length / 1000}") for scenario in scenarios]
        print_row([length, *(result.median_interval("runout") for result in results)])


def classes() -> None:
    if not has_data("terrain/tirol_kot") or not has_data(tschamut.SOURCE):
        return
    print_heading("class", "runout (m)", "reach angle", "peak speed (m/s)", "left the map", "runout at Tschamut (m)")
    for name, *settings in [*([name] for name in CLASSES), ["medium", SMOOTH]]:
        settings.append(f'terrain.ground="{name}"')
        result = run(site("tirol_kot", 300), *settings)
        angles = [math.atan2(float(row["z0"]) - float(row["z"]), float(row["runout"])) for row in result.deposits]
        print_row(
            [
                f"`{name}`" + (", smooth" if SMOOTH in settings else ""),
                result.median_interval("runout"),
                f"{math.degrees(quantile(angles, 0.5)):.0f}°",
                f"{result.median('max_speed'):.0f}",
                result.share("left_map"),
                run(tschamut.scenario_of("1", repeats=8), *settings).median_interval("runout"),
            ]
        )
