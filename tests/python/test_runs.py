"""Runs from Python, beside those of the program."""

import _thread
import os
import pickle
import re
import shutil
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pandas
from osgeo import gdal

import talus
from support import ON_MAP, ROOT, TRANSFORM, Case, Shape, program, slope, study, write_geotiff

TOML = """[terrain]
dem = "dem.tif"
ground = "soil"
[[rock]]
seed = 1
[[release]]
point = [2600005, 1200040]
count = 8
"""
FROM_ARRAYS = ("summary.json", "report.html", "scenario.toml")
ROAD = [[2600020, 1200000], [2600020, 1200060]]


class SameBytes(Case):
    def setUp(self):
        super().setUp()
        write_geotiff("dem.tif", slope())
        Path("study.toml").write_text(TOML)

    def test_from_a_file_saved_or_written(self):
        self.run_program("run", "study.toml", "-o", "program")
        talus.run("study.toml").save("saved")
        for result in (talus.open("saved"), talus.run(Path("study.toml"), output="written", threads=1)):
            self.assert_same_files(result, "program")
            self.assertIn("dem = &quot;../dem.tif&quot;", result.read("report.html").decode())
        self.assertEqual(program("run", "study.toml", "-o", "saved", "--force").stderr.count("edited"), 0)

    def test_from_arrays_of_each_type(self):
        holed = np.ma.masked_array(slope(), np.arange(1200).reshape(30, 40) % 40 > 36)
        whole = slope().round().astype(np.int16)
        for heights, kind in ((slope(), gdal.GDT_Float32), (whole, gdal.GDT_Int16), (holed, gdal.GDT_Float32)):
            write_geotiff("dem.tif", np.ma.filled(heights, -32768), kind, -32768)
            self.run_program("run", "study.toml", "-o", "program", "--force")
            self.assert_same_files(talus.run(study(), heights=heights, **ON_MAP), "program", FROM_ARRAYS)

    def test_from_shapes_zones_and_a_mesh(self):
        zones = np.where(np.arange(40) > 8, 1, 0) * np.ones((30, 1), int)
        write_geotiff("zones.tif", zones, gdal.GDT_Int32)
        corners = [[0, 0, 0], [1, 0, 0], [0, 1.25, 0], [0, 0, 1.5]]
        faces = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]
        Path("rock_0.obj").write_text(
            "".join([f"v {x} {y} {z}\n" for x, y, z in corners] + [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces])
        )
        Path("study.toml").write_text(f"{TOML}[[line]]\npoints = {ROAD}\n".replace("seed = 1", 'mesh = "rock_0.obj"'))
        self.run_program(
            "run", "study.toml", "-o", "program", "--set", "terrain.zones=zones.tif", "--set", 'terrain.codes={1="bedrock"}'
        )
        scenario = study(line=[{"points": Shape("LineString", ROAD)}], rock=[{"mesh": (corners, faces)}])
        scenario["terrain"] |= {"zones": zones, "codes": {1: "bedrock"}}
        scenario["release"][0]["point"] = Shape("Point", (2600005, 1200040))
        self.assert_same_files(talus.run(scenario, heights=slope(), **ON_MAP), "program", FROM_ARRAYS)

    def test_shapes_in_another_crs_are_converted(self):
        older = Shape("LineString", [[x - 2e6, y - 1e6] for x, y in ROAD], crs="EPSG:21781")
        crossings = talus.run(study(line=[{"file": older}]), heights=slope(), **ON_MAP).crossings
        self.assertEqual(len(crossings["x"]), 8)
        np.testing.assert_allclose(crossings["x"], 2600020, atol=1.5)

    def test_what_arrays_gave_is_saved_with_them(self):
        result = talus.run(study(), heights=slope(), **ON_MAP)
        result.save("first")
        talus.run(study(), heights=slope(), **ON_MAP, output=Path("second").absolute())
        for folder in ("first", "second"):
            shutil.move(folder, "moved")
            self.run_program("run", "moved/scenario.toml", "-o", "again", "--force")
            self.run_program("rerun", "moved", "3", "-o", "rock", "--force")
            self.assert_same_files(result, "again", FROM_ARRAYS)
            shutil.rmtree("moved")

    def test_a_pickle_needs_no_folder(self):
        place = {"heights": slope(), "transform": TRANSFORM}
        sweep = talus.sweep(study(), {"rock.0.volume": [1, 2]}, output="first", **place)
        written = talus.run(study(), output="second", **place)
        deposits, pickled = written.read("deposits.csv"), pickle.dumps([sweep, written])
        shutil.rmtree("first")
        shutil.rmtree("second")
        sweep, result = pickle.loads(pickled)
        self.assertAlmostEqual(sweep.runs[1].deposits["mass"][0], 2 * 2700)
        result.save("saved")
        self.run_program("run", "saved/scenario.toml", "-o", "again")
        self.assertEqual([result.read("deposits.csv"), Path("again/deposits.csv").read_bytes()], [deposits] * 2)

    def test_saving_loses_nothing(self):
        result = talus.run("study.toml")
        result.save("out")
        self.assertRaisesRegex(talus.InputError, "earlier results", result.save, "out")
        Path("out/deposits.csv").write_text("mine")
        with self.assertWarnsRegex(talus.TalusWarning, "deposits.edited-1.csv"):
            result.save("out", force=True)
        self.assertEqual(Path("out/deposits.edited-1.csv").read_text(), "mine")


class Results(Case):
    def test_are_the_files_as_arrays(self):
        scenario = study(line=[{"name": "=12", "points": ROAD}], title='"</iframe><b>')
        result = talus.run(scenario, heights=slope(), **ON_MAP)
        self.assertEqual(list(Path().iterdir()), [])
        result.save("out")
        for each in (result, talus.open("out")):
            self.assertEqual(set(each.maps), {path.stem for path in Path("out").glob("*.tif")})
            for name, values in each.maps.items():
                stored = gdal.Open(f"out/{name}.tif").ReadAsArray()
                np.testing.assert_array_equal(values, np.where(stored == -9999, np.nan, stored), name)
            self.assertEqual((each.maps["reach"].dtype, each.maps["passages"].dtype), (np.float32, np.int64))
            self.assertEqual(each.transform, TRANSFORM)
            self.assertIn("LV95", each.crs)
            stored = pandas.read_csv("out/deposits.csv", float_precision="round_trip")
            pandas.testing.assert_frame_equal(pandas.DataFrame(each.deposits), stored, check_dtype=False, check_exact=True)
            self.assertEqual(list(each.arrivals["name"]), ["=12"])
            self.assertEqual(each.figure("share", "=12").value, 1)
            self.assertEqual(len(pandas.DataFrame(each.figures)), len(each.summary["figures"]))
        self.assertEqual(result._repr_html_().count("</iframe>"), 1)
        self.assertRaisesRegex(KeyError, "no danger.*reach", result.maps.__getitem__, "danger")
        self.assertRaisesRegex(KeyError, "runout_q95", result.figure, "runout")
        self.assertFalse(hasattr(result, "fragments"))

    def test_the_example_of_the_manual_warns_of_what_it_assumes(self):
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always", talus.TalusWarning)
            result = talus.run(
                {"release": [{"point": [5, 30], "count": 20}]}, heights=slope(), transform=(0, 2, 0, 60, 0, -2)
            )
        self.assertEqual(len(result.deposits["id"]), 20)
        self.assertRegex(result.warnings[0], "ground was assumed")
        self.assertEqual({each.filename for each in heard}, {__file__})
        self.assertRegex(" ".join(str(each.message) for each in heard), "no CRS.*ground was assumed")

    def test_of_the_first_release_open(self):
        stored = ROOT / "tests/cli/stored/format_1/protected"
        shard = talus.open(stored / "shard_0")
        self.assertEqual((shard.summary["version"], len(shard.files)), ("0.1.0", 4))
        self.run_program("merge", stored / "shard_0", stored / "shard_1", "-o", "merged")
        talus.open("merged").save("copy")
        written = pandas.read_csv(stored / "results/deposits.csv", float_precision="round_trip")
        np.testing.assert_array_equal(talus.open("copy").deposits["runout"], written["runout"])

    def test_of_a_box(self):
        result = talus.run({"simulation": {"mode": "box", "duration": 1}, "box": {"count": 32}})
        self.assertEqual(result.summary["balls"], 32)
        self.assertIn("history", result.tables)


class BadInput(Case):
    def test_has_the_programs_message(self):
        Path("study.toml").write_text(TOML.replace("count", "cuont"))
        with self.assertRaises(talus.InputError) as raised:
            talus.run("study.toml")
        self.assertEqual(f"error: {raised.exception}\n", program("run", "study.toml").stderr)

    def test_names_its_cause_and_leaves_nothing(self):
        good = {"scenario": study(), "heights": slope(), **ON_MAP, "output": "out"}
        for change, cause in (
            ({"scenario": study(count=-1)}, "^release.0.count must be a whole number"),
            ({"scenario": study(title=object())}, "title must be"),
            ({"scenario": 7}, "path of a file or a dict"),
            ({"scenario": study(terrain={"dem": "dem.tif"})}, "terrain of its own"),
            (
                {"scenario": study(line=[{"file": Shape("LineString", [[8, 46], [8, 47]])}])},
                "file: line_0: all of it lies off",
            ),
            ({"scenario": study(rock=[{"mesh": [1, 2]}])}, "vertices and triangles"),
            ({"overrides": {"release.0.point": (0, 0)}}, "off the map"),
            ({"heights": slope()[0]}, "rows and columns"),
            ({"heights": slope() * np.nan}, "heights: "),
            ({"transform": None}, "needs `transform`"),
            ({"transform": (2, 0, 2600000, 0, -2, 1200060)}, "GDAL's order"),
            ({"crs": "EPSG:4326"}, "degrees"),
            ({"output": None, "resume": True}, "needs the `output`"),
            ({"threads": -1}, "negative"),
            ({"memory": 0}, "in GB"),
        ):
            with self.subTest(cause):
                self.assertRaisesRegex(talus.InputError, cause, talus.run, **good | change)
                self.assertEqual(list(Path().iterdir()), [])


class LongRuns(Case):
    def test_leave_python_free_and_resume_after_ctrl_c(self):
        arguments = {"scenario": study(count=3000), "heights": slope(), **ON_MAP, "threads": 1}
        seen = []

        def interrupt(done, total):
            seen.append((done, total, threading.current_thread()))
            if done > 0:
                _thread.interrupt_main()

        for output in (None, "out"):
            self.assertRaises(KeyboardInterrupt, talus.run, **arguments, output=output, progress=interrupt)
            self.assertTrue(0 < seen[-1][0] < 3000)
            self.assertEqual(seen[-1][1:], (3000, threading.main_thread()))
        self.assertFalse(Path("out/summary.json").exists())
        stopped_at, later = seen[-1][0], []
        talus.run(**arguments, output="out", resume=True, progress=lambda done, total: later.append(done))
        self.assertGreaterEqual(min(later), stopped_at)
        self.assert_same_files(talus.run(**arguments | {"threads": 2, "memory": 0.01}), "out", FROM_ARRAYS)


class Tools(Case):
    def test_sweep_and_compare_give_the_programs_tables(self):
        write_geotiff("dem.tif", slope())
        Path("study.toml").write_text(TOML)
        self.run_program(
            "run", "study.toml", "--sweep", "rock.0.volume=0.5,2", "--sweep", "terrain.ground=soil,scree", "-o", "swept"
        )
        values = {"rock.0.volume": [0.5, 2], "terrain.ground": ["soil", "scree"]}
        swept = talus.sweep(study(), values, heights=slope(), **ON_MAP)
        self.assertEqual(swept.read("sweep.csv"), Path("swept/sweep.csv").read_bytes())
        self.assert_same_files(swept.runs[1], "swept/run_0.5_scree", FROM_ARRAYS)
        swept.save("saved")
        self.assertEqual(
            [run.read("deposits.csv") for run in talus.open("saved").runs], [run.read("deposits.csv") for run in swept.runs]
        )

        self.run_program("compare", "swept/run_2_soil", "swept/run_2_scree", "-o", "compared")
        self.assert_same_files(talus.compare("swept/run_2_soil", "swept/run_2_scree"), "compared", ["report.html"])
        change = talus.compare(swept.runs[2], swept.runs[3])
        self.assertEqual(list(change.tables["comparison"]["run"]), ["before", "after"])
        self.assertEqual(change.read("reach_change.tif"), Path("compared/reach_change.tif").read_bytes())

    def test_calibrate_gives_the_programs_fit(self):
        write_geotiff("dem.tif", slope())
        Path("study.toml").write_text(TOML)
        mapped = talus.run("study.toml", overrides={"ground.soil.strength": 1e6, "release.0.count": 20}, output="mapped")
        self.run_program("calibrate", "study.toml", "--deposits", "mapped/deposits.csv", "--trial-rocks", "20", "-o", "fit")
        fit = talus.calibrate(study(), mapped.deposits, trial_rocks=20, heights=slope(), **ON_MAP)
        self.assertEqual(fit.result.read("trials.csv"), Path("fit/trials.csv").read_bytes())
        self.assertEqual(list(fit.values), ["ground.soil.strength"])
        self.assert_same_deposits(talus.run("study.toml", overrides=fit.values), talus.run("fit/scenario.toml"))

    def assert_same_deposits(self, one, other):
        self.assertEqual(one.read("deposits.csv"), other.read("deposits.csv"))


class Host(Case):
    def test_keeps_its_settings_and_they_change_no_result(self):
        script = """
import locale, signal
from osgeo import gdal, osr
osr.SetPROJEnableNetwork(True)
gdal.GetDriverByName("BMP").Deregister()
def settings():
    return (osr.GetPROJEnableNetwork(), osr.GetPROJSearchPaths(), gdal.GetDriverCount(), gdal.GetCacheMax(),
            [gdal.GetConfigOption(key) for key in ("GDAL_NUM_THREADS", "CPL_VSIL_CURL_ALLOWED_FILENAME")],
            gdal.ReadDir("/vsimem/"), signal.getsignal(signal.SIGINT), locale.setlocale(locale.LC_ALL))
before = settings()
from support import *
road = Shape("LineString", [[600020, 200000], [600020, 200060]], crs="EPSG:21781")
result = talus.run(study(line=[{"file": road}]), heights=slope(), **ON_MAP)
result.maps["reach"]
assert settings() == before, (settings(), before)
result.save("host")
"""
        path = os.pathsep.join(map(os.path.abspath, [Path(__file__).parent, Path(talus.__file__).parents[1]]))
        subprocess.run([sys.executable, "-B", "-c", script], check=True, env=os.environ | {"PYTHONPATH": path})
        self.run_program("run", "host/scenario.toml", "-o", "program")
        self.assert_same_files(talus.open("host"), "program", FROM_ARRAYS)

    def test_every_package_has_one_version(self):
        for file, pattern in (
            ("app/qgis/talus_qgis/metadata.txt", "^version=(.*)"),
            ("conda/recipe.yaml", ' version: "(.*)"'),
        ):
            self.assertEqual(re.findall(pattern, (ROOT / file).read_text(), re.M), [talus.__version__])
