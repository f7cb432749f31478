"""Exports the selected meshes as a Talus scenario. Drop this file on a viewport of Maya to get a shelf button.

Every call into Maya is in this file.
"""

from __future__ import annotations

import sys
from pathlib import Path

from maya import cmds, mel
from maya.api import OpenMaya

FOLDER = str(Path(__file__).resolve().parent)
if FOLDER not in sys.path:
    sys.path.append(FOLDER)

import talus_scene  # noqa: E402 (a dropped file's folder is not yet on the path)


def selected_meshes() -> list[talus_scene.Mesh]:
    """Also those within selected groups. The API gives centimetres, whatever the scene's unit."""
    up = cmds.upAxis(query=True, axis=True)
    meshes = []
    for shape in cmds.ls(selection=True, dag=True, allPaths=True, long=True, type="mesh", noIntermediate=True):
        path = OpenMaya.MSelectionList().add(shape).getDagPath(0)
        mesh = OpenMaya.MFnMesh(path)
        points = [(point.x, point.y, point.z) for point in mesh.getPoints(OpenMaya.MSpace.kWorld)]
        corners = list(mesh.getTriangles()[1])
        is_mirrored = path.inclusiveMatrix().det3x3() < 0
        meshes.append(talus_scene.converted(shape.rpartition("|")[0], points, corners, up, is_mirrored))
    return meshes


def export_selection(scenario: str | None = None) -> None:
    """Without a file's name, it asks for one."""
    chosen = [scenario] if scenario else cmds.fileDialog2(fileMode=0, fileFilter="Talus scenario (*.toml)")
    if not chosen:
        return
    try:
        talus_scene.write_scenario(selected_meshes(), Path(chosen[0]))
    except (talus_scene.ExportError, OSError) as error:
        cmds.warning(f"Nothing was exported to Talus. {error}")
    else:
        print(f'Exported. To see it: talus view "{chosen[0]}"')


def onMayaDroppedPythonFile(*_: object) -> None:
    """Maya calls this by its name."""
    shelf = cmds.tabLayout(mel.eval("$talusShelves = $gShelfTopLevel"), query=True, selectTab=True)
    command = (f"import sys\nif {FOLDER!r} not in sys.path: sys.path.append({FOLDER!r})\n"
               "import talus_maya\ntalus_maya.export_selection()")
    cmds.shelfButton(parent=shelf, label="Talus", annotation="Export the selected meshes to Talus",
                     image="pythonFamily.png", imageOverlayLabel="Talus", sourceType="python", command=command)
