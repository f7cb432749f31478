"""The exporter, with a stand-in for Maya, and the real program on what it writes."""

import csv
import importlib
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import talus_scene
from talus_scene import Point

CUBE_CORNERS = [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5]


def block(centre: Point, size: Point) -> list[Point]:
    return [(centre[0] + x * size[0], centre[1] + y * size[1], centre[2] + z * size[2])
            for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)]


def signed_volume(mesh: talus_scene.Mesh) -> float:
    corners = ([mesh.points[corner] for corner in triangle] for triangle in mesh.triangles)
    return sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for a, b, c in corners for i in range(3)) / 6


class Export(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.scene: dict[str, tuple[list[Point], list[int]]] = {}
        self.maya = mock.Mock()
        self.maya.cmds.upAxis.return_value = "y"
        self.maya.cmds.ls.side_effect = lambda **_: list(self.scene)
        api = self.maya.api.OpenMaya
        api.MSelectionList.return_value.add.side_effect = self.selection_of
        api.MFnMesh.side_effect = lambda path: path
        with mock.patch.dict(sys.modules, {"maya": self.maya, "maya.api": self.maya.api}):
            self.exporter: Any = importlib.import_module("talus_maya")

    def selection_of(self, shape: str) -> mock.Mock:
        points, corners = self.scene[shape]
        node = mock.Mock()
        node.getDagPath.return_value = node
        node.getPoints.return_value = [SimpleNamespace(x=x, y=y, z=z) for x, y, z in points]
        node.getTriangles.return_value = ([], corners)
        node.inclusiveMatrix.return_value.det3x3.return_value = 1
        return node

    def talus(self, *words: str) -> str:
        ending = subprocess.run([os.environ["TALUS_PROGRAM"], *words], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(ending.returncode, 0, ending.stderr)
        return ending.stdout

    def test_a_scene_in_centimetres_with_y_up_runs_as_it_stood(self) -> None:
        self.scene = {
            "|Terrain1|shape": ([(-500, 0, 500), (500, 0, 500), (500, 0, -500), (-500, 0, -500)], [0, 1, 2, 0, 2, 3]),
            "|obstacles|table|shape": (block((200, 50, 0), (200, 100, 200)), CUBE_CORNERS),
            "|a|ns:cube|shape": (block((200, 150, 0), (50, 20, 80)), CUBE_CORNERS),
            "|b|ns:cube|shape": (block((-200, 60, -300), (100, 100, 100)), CUBE_CORNERS),
        }
        self.exporter.export_selection(str(self.folder / 'Hang "Süd".toml'))
        self.talus("run", 'Hang "Süd".toml', "--set", "simulation.duration=2", "--set", "ground.medium.roughness=0")
        with open(self.folder / "out" / "deposits.csv", encoding="utf-8") as table:
            slab, cube = csv.DictReader(table)
        for row, start, rest, mass in ((slab, (2, 0, 1.5), 1.1, 216), (cube, (-2, 3, 0.6), 0.5, 2700)):
            for key, value in zip(("x0", "y0", "z0", "mass"), (*start, mass)):
                self.assertAlmostEqual(float(row[key]), value, places=6)
            self.assertAlmostEqual(float(row["z"]), rest, delta=0.005)
        rock = json.loads(self.talus("rock", 'Hang "Süd"_meshes/ns_cube.obj', "--json"))
        self.assertAlmostEqual(rock["volume"], 0.08)

    def test_a_mirrored_mesh_faces_outwards_and_z_up_stays(self) -> None:
        mirrored = [(-x, y, z) for x, y, z in block((100, 200, 300), (100, 100, 100))]
        mesh = talus_scene.converted("|cube", mirrored, CUBE_CORNERS, "z", True)
        self.assertAlmostEqual(signed_volume(mesh), 1)
        for found, wanted in zip(talus_scene.centre_of_mass(mesh), (-1, 2, 3)):
            self.assertAlmostEqual(found, wanted)

    def test_the_nearest_name_gives_the_role(self) -> None:
        roles = [talus_scene.Mesh(path, [], []).role for path in ("|terrain|rock3", "|x:Obstacles|wall", "|pCube1")]
        self.assertEqual(roles, ["rock", "obstacle", "rock"])

    def test_a_bad_selection_is_told_and_writes_nothing(self) -> None:
        flat: list[Point] = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
        for shape, phrase in (("|sheet|shape", "sheet has no volume"), ("|terrain|shape", "at least one")):
            self.scene = {shape: (flat, [0, 1, 2])}
            self.exporter.export_selection(str(self.folder / "scene.toml"))
            self.assertIn(phrase, self.maya.cmds.warning.call_args.args[0])
            self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_shelf_button_asks_for_a_file_and_exports(self) -> None:
        self.scene = {"|cube|shape": (block((0, 0, 0), (1, 1, 1)), CUBE_CORNERS)}
        self.maya.cmds.fileDialog2.return_value = [str(self.folder / "scene.toml")]
        self.exporter.onMayaDroppedPythonFile(None)
        with mock.patch.dict(sys.modules, {"talus_maya": self.exporter}):
            exec(self.maya.cmds.shelfButton.call_args.kwargs["command"], {})
        self.assertTrue((self.folder / "scene_meshes" / "cube.obj").exists())
