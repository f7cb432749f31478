"""Whether real terrains give their own runout once they are blown up or rounded. It needs GDAL's programs."""

import subprocess

from runs import DATA, FOLDER, RELEASES, has_data, print_heading, print_row, run

ROCKS = 1000
DAMAGE = {"blown_up": ["gdalwarp", "-overwrite", "-tr", "1", "1"], "rounded": ["gdal_translate", "-ot", "Int16"]}


def main() -> None:
    print_heading("terrain", "rocks from", "as it is", "blown up", "recovered", "rounded", "recovered")
    for name, point in [*RELEASES.items(), ("tirol_gar", (247678, 352445))]:
        if not has_data(f"terrain/{name}"):
            continue
        clean = DATA / f"terrain/{name}/dem.tif"
        terrains = [[f"terrain.dem={clean}"]]
        for kind, command in DAMAGE.items():
            file = FOLDER / f"{kind}.tif"
            subprocess.run([*command, "-q", str(clean), str(file)], check=True, capture_output=True)
            terrains += [[f"terrain.dem={file}", f"terrain.as_is={as_is}"] for as_is in ("true", "false")]
        for title, source in (("one point", f"point = {list(point)}"), ("slopes over 40°", "slope_above = 40")):
            scenario = f"release = [{{ {source}, count = {ROCKS} }}]\noutput.trajectories = 0\n"
            print_row([f"`{name}`", title, *(f"{run(scenario, *keys).median('runout'):.1f}" for keys in terrains)])
