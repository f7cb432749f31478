"""What the tests of the window and of the pictures share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["TALUS_PROGRAM"]

# One cube on level ground.
YARD = """
[simulation]
mode = "world"
duration = 5
[terrain]
generate = "plane"
size = [40, 40]
slope = 0
ground = "floor"
[ground.floor]
restitution = 0.3
friction = 0.6
[[rock]]
shape = "box"
size = [2, 2, 2]
[[release]]
point = [20, 20, 3]
orientation = [1, 0, 0, 0]
count = 1
"""

BOX = """
[simulation]
mode = "box"
duration = 2
[box]
size = [10, 10, 10]
[[box.ball]]
position = [5, 5, 5]
"""


class Workbench(unittest.TestCase):
    """Runs the real program in an empty folder, with no display."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "yard.toml").write_text(YARD)
        (self.folder / "box.toml").write_text(BOX)

    def talus(self, *words: str, status: int = 0, path: str = os.environ["PATH"]) -> str:
        """Returns its standard error."""
        environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        ending = subprocess.run([PROGRAM, *words], cwd=self.folder, env={**environment, "PATH": path},
                                capture_output=True, text=True)
        self.assertEqual(ending.returncode, status, ending.stderr)
        return ending.stderr
