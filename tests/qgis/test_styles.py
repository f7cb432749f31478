"""The results in real QGIS, without a display."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
from osgeo import gdal  # noqa: E402
from qgis.core import QgsApplication, QgsRasterLayer, QgsVectorLayer  # noqa: E402

STUDY = """
terrain = { generate = "mountain", size = [300, 200], cell = 4 }
release = [{ slope_above = 45, count = 60, rate = 0.1, return_period = 100 }]
forest = [{ points = [[0, 0], [300, 0], [300, 60], [0, 60]], stems_per_hectare = 300, dbh = 0.2 }]
line = [{ name = "road", points = [[90, 0], [90, 200]] }]
barrier = [{ points = [[70, 0], [70, 120]], height = 0, capacity = 5000 }]
"""


class Styles(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.application = QgsApplication([], False, scratch.name)
        cls.application.initQgis()
        (cls.folder / "study.toml").write_text(STUDY)
        cls.talus("run study.toml -o before")
        cls.talus("run study.toml -o after --set barrier.0.height=9")
        cls.talus("compare before after -o change")

    @classmethod
    def talus(cls, arguments):
        return subprocess.run([os.environ["TALUS_PROGRAM"], *arguments.split()], cwd=cls.folder, check=True,
                              capture_output=True, text=True).stderr

    def drawn(self, name):
        """Each value of a map, with the label of the colour that QGIS gives its cell. None is transparent."""
        layer = QgsRasterLayer(str(self.folder / name), name)
        self.assertEqual(layer.renderer().type(), "singlebandpseudocolor", name)
        items = layer.renderer().shader().rasterShaderFunction().colorRampItemList()
        labels = {item.color.rgba(): item.label for item in items if item.color.alpha() > 0}
        layer.renderer().setOpacity(1)
        picture = layer.renderer().block(1, layer.extent(), layer.width(), layer.height())
        cells = layer.dataProvider().block(1, layer.extent(), layer.width(), layer.height())
        return {(cells.value(row, column), labels.get(picture.color(row, column)))
                for row in range(layer.height()) for column in range(layer.width()) if not cells.isNoData(row, column)}

    def test_every_value_but_an_unreached_zero_has_a_colour(self):
        maps = [path.relative_to(self.folder) for path in self.folder.glob("*/*.tif")]
        self.assertGreater(len(maps), 60)
        for name in maps:
            has_no_data = gdal.Info(str(self.folder / name), format="json")["bands"][0].get("noDataValue") is not None
            for value, label in self.drawn(str(name)):
                self.assertEqual(label is None, value == 0 and not has_no_data, (name, value))

    def test_a_class_has_its_own_label(self):
        danger = dict(self.drawn("before/danger.tif"))
        self.assertEqual((danger[0], danger[3], danger[4]), (None, "blue: medium", "red: high"))
        self.assertEqual(self.drawn("change/extent_change.tif") - {(1, "after only")}, {(-1, "before only"), (0, "both")})
        for name in ("danger_change.tif", "intensity_100_change.tif"):
            changes = self.drawn("change/" + name)
            self.assertIn((0, "the same"), changes)
            for value, label in changes - {(0, "the same")}:
                self.assertEqual(label, f"{abs(value):.0f} {'lower' if value < 0 else 'higher'}")

    def test_an_energy_lies_within_its_label(self):
        ranges = [(value, label.removesuffix(" kJ").replace("\u202f", "").split(" – "))
                  for value, label in self.drawn("before/energy_max.tif") if " – " in label]
        self.assertGreater(len(ranges), 100)
        for value, (low, high) in ranges:
            self.assertTrue(float(low) <= value < float(high), (value, low, high))

    def test_looking_at_results_is_no_edit_but_changing_them_is(self):
        self.talus("run study.toml -o seen")
        self.drawn("seen/danger.tif")
        layer = QgsVectorLayer(f"{self.folder}/seen/results.gpkg|layername=deposits")
        self.assertEqual(len(list(layer.getFeatures())), 60)
        del layer
        self.assertNotIn("edited", self.talus("run study.toml -o seen --force"))
        layer = QgsVectorLayer(f"{self.folder}/seen/results.gpkg|layername=deposits")
        self.assertTrue(layer.dataProvider().deleteFeatures([1]))
        del layer
        self.assertIn("results.edited-1.gpkg", self.talus("run study.toml -o seen --force"))
