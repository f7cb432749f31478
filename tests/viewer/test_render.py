"""What talus render draws, pixel by pixel."""

import math
import os
import signal
import subprocess
import time

from workbench import PROGRAM, YARD, Workbench

WIDTH, HEIGHT = 240, 180
FOCAL_LENGTH = HEIGHT / 2 / math.tan(math.radians(17.5))

Pixel = tuple[int, int]
Picture = dict[Pixel, bytes]


def changed(one: Picture, other: Picture, least: int = 12) -> list[Pixel]:
    return [at for at in one if one[at] != other[at] and math.dist(one[at], other[at]) > least]


def centre_of(pixels: list[Pixel]) -> tuple[float, float]:
    return (sum(x + 0.5 for x, _ in pixels) / len(pixels), sum(y + 0.5 for _, y in pixels) / len(pixels))


class Render(Workbench):
    def frames(self, name: str) -> list[Picture]:
        words = ["ffmpeg", "-v", "error", "-i", f"file:{name}", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        data = subprocess.run(words, cwd=self.folder, capture_output=True, check=True).stdout
        return [{(i % WIDTH, i // WIDTH): data[start + 3 * i:start + 3 * i + 3] for i in range(WIDTH * HEIGHT)}
                for start in range(0, len(data), 3 * WIDTH * HEIGHT)]

    def render(self, arguments: str, name: str = "picture.png", bare: bool = True) -> Picture:
        self.talus("render", *arguments.split(), "--size", f"{WIDTH}x{HEIGHT}", *["--bare"] * bare, "-o", name)
        return self.frames(name)[0]

    def test_a_ball_is_at_its_pixel_and_the_far_wall_shows_through_the_near_one(self) -> None:
        view = "box.toml --camera 180,0,25 --look-at 5,5,5 --set box.ball.0.velocity=2,0,1"
        picture = self.render(view + " --time 1.25")
        disc = [at for at in changed(picture, self.render(view + " --time 0")) if at[0] > 132]
        for found, wanted in zip(centre_of(disc), (120 + FOCAL_LENGTH * 2.5 / 25, 90 - FOCAL_LENGTH * 1.25 / 25)):
            self.assertAlmostEqual(found, wanted, delta=0.5)
        self.assertAlmostEqual(math.sqrt(len(disc) / math.pi), FOCAL_LENGTH * 0.5 / 25, delta=0.6)

        # The near wall is 20 m from the eye and has no grid. The far one is at 30 m, with a line at each metre.
        def brightness(metres: float) -> int:
            column = 120 + FOCAL_LENGTH * (metres - 5) / 30
            return max(sum(picture[round(column) + step, 114]) for step in (-1, 0))

        for line in (1, 2, 3):
            self.assertGreater(brightness(line), brightness(line + 0.5) + 30)

    def test_spin_is_plain_to_see(self) -> None:
        view = f"box.toml --camera 180,0,3 --look-at 5,5,5 --set box.ball.0.spin=0,{math.pi / 2},0"
        disc = math.pi * (FOCAL_LENGTH * 0.5 / 3) ** 2
        self.assertGreater(len(changed(self.render(view + " --time 0"), self.render(view + " --time 1"), 60)), 0.8 * disc)

    def test_a_rock_has_its_outline_a_shadow_its_boxes_and_contacts(self) -> None:
        view = "yard.toml --camera 180,90,21 --look-at 20,20,0 --paths none"
        plain = self.render(view)
        elsewhere = self.render(view + " --set release.0.point=6,6,3")
        half = FOCAL_LENGTH / 19
        differing = changed(plain, elsewhere)
        rock = [(x, y) for x, y in differing if max(abs(x + 0.5 - 120), abs(y + 0.5 - 90)) < half]
        self.assertGreater(len(rock), 0.95 * 4 * half**2)
        shadow = [(x, y) for x, y in differing if max(abs(x + 0.5 - 120), abs(y + 0.5 - 90)) > half + 1]
        self.assertGreater(len(shadow), 2 * half**2)
        self.assertTrue(all(sum(plain[at]) < sum(elsewhere[at]) for at in shadow))

        marked = self.render(view + " --contacts --boxes 0")
        crosses = [at for at in changed(marked, plain) if marked[at][0] > 200 and marked[at][1] < 70]
        self.assertEqual({(x < 120, y < 90) for x, y in crosses}, {(a, b) for a in (True, False) for b in (True, False)})
        self.assertGreater(sum(marked[at][2] > marked[at][0] + 50 for at in changed(marked, plain)), 4 * half)

    def test_the_picture_is_the_same_anywhere_on_the_map(self) -> None:
        pictures = []
        for east, north in ((0, 0), (32_600_000, 5_200_000)):
            rows = "\n".join(" ".join(str(0.3 * math.sin(x * y)) for x in range(9)) for y in range(9))
            header = f"ncols 9\nnrows 9\nxllcenter {east}\nyllcenter {north}\ncellsize 1"
            (self.folder / "dem.asc").write_text(f"{header}\n{rows}\n")
            (self.folder / "far.toml").write_text(
                f'[terrain]\ndem = "dem.asc"\n[[release]]\npoint = [{east + 4.125}, {north + 4.25}]\ncount = 1\n')
            pictures.append(self.render(f"far.toml --time 0.3 --camera 40,30,6 --look-at {east + 4.375},{north + 4},1"))
        self.assertGreater(len(set(pictures[0].values())), 500)
        self.assertEqual(changed(pictures[0], pictures[1], 0), [])

    def test_a_map_is_draped_on_its_cells(self) -> None:
        self.talus("run", "yard.toml", "--set", "release.0.point=25,23,18", "--set", "terrain.cell=1")
        view = "out --camera 180,90,40 --look-at 20,20,0 --time 0 --paths none"
        cell = changed(self.render(view + " --map deposits"), self.render(view))
        self.assertGreater(len(cell), 0.8 * (FOCAL_LENGTH / 40) ** 2)
        for x, y in cell:
            self.assertLess(max(abs(x + 0.5 - 120 - FOCAL_LENGTH * 5 / 40), abs(y + 0.5 - 90 + FOCAL_LENGTH * 3 / 40)),
                            FOCAL_LENGTH * 0.5 / 40 + 1)

    def add_to_yard(self, tables: str) -> None:
        (self.folder / "yard.toml").write_text(YARD + tables)

    def test_ground_has_the_colour_of_its_class_and_a_steep_face_that_of_rock(self) -> None:
        def colour(ground: str, slope: int = 0) -> list[float]:
            picture = self.render(f"yard.toml --time 0 --camera 90,60,20 --set release.0.point=20,20 "
                                  f"--set terrain.ground={ground} --set terrain.slope={slope}")
            return [sum(picture[x, y][part] for x in range(60) for y in range(60, 120)) / 3600 for part in range(3)]

        self.add_to_yard('[ground.firn]\nbase = "snow"\n')
        red, green, blue = colour("meadow")
        self.assertGreater(green, max(red, blue) + 15)
        red, green, blue = colour("water")
        self.assertGreater(blue, red + 30)
        self.assertGreater(min(colour("firn")), 190)
        red, green, blue = colour("meadow", 60)
        self.assertLess(abs(green - red) + abs(green - blue), 25)

    def test_a_road_has_its_width_its_lines_and_no_gap_in_a_bend(self) -> None:
        self.add_to_yard("[[line]]\npoints = [[0, 10], [30, 10], [30, 40]]\n")
        metre = FOCAL_LENGTH / 30

        def brightness(picture: Picture, east: float, north: float) -> int:
            x, y = round(120 + metre * (east - 26)), round(90 - metre * (north - 10))
            return max(min(picture[x, y + step]) for step in (-1, 0, 1))

        view = "yard.toml --time 0 --camera 180,90,30 --look-at 26,10,0 --set terrain.ground=snow"
        for flags, half in (("", 3), (" --set line.0.width=9", 4.5)):
            road = self.render(view + flags)
            for east, north in ((21, 10), (21, 9.5 + half), (31.5, 8.5), (29, 7.5), (28, 12), (29, 9.9 + half)):
                self.assertLess(brightness(road, east, north), 100, (east, north))
            for east, north in ((15, 10), (21, 9.92 + half), (21, 10.08 - half), (21, 11 + half)):
                self.assertGreater(brightness(road, east, north), 170, (east, north))

    def test_trees_and_labels_can_be_hidden(self) -> None:
        view = "yard.toml --time 0 --camera 180,50,70 --look-at 20,20,0"
        treeless = self.render(view)
        self.add_to_yard("[[forest]]\npoints = [[2, 25], [38, 25], [38, 38], [2, 38]]\nstems_per_hectare = 400\ndbh = 0.3\n")
        self.assertGreater(len(changed(self.render(view), treeless)), 1000)
        self.assertEqual(changed(self.render(view + " --no-trees"), treeless), [])

        self.add_to_yard('[[line]]\nname = "A"\npoints = [[0, 15], [40, 15]]\n')
        nameless = self.render(view + " --no-labels", bare=False)
        short = changed(self.render(view, bare=False), nameless)
        # These signs mean something to printf, to fmt and to Dear ImGui.
        long = changed(self.render(view + " --set line.0.name=A##%s{}%n", bare=False), nameless)
        self.assertGreater(len(short), 100)
        self.assertGreater(len(long), 3 * len(short))

    def test_paths_share_the_classes_and_the_legend_of_a_map_of_their_quantity(self) -> None:
        self.talus("run", "yard.toml", "--set", "release.0.point=20,20,30")

        def colours_of_path(flags: str) -> set[bytes]:
            picture = self.render(f"out --camera 180,0,12 --look-at {20 - 0.5 * 12 / FOCAL_LENGTH},20,26 --time 2 {flags}")
            return {picture[120, y] for y in range(20, 170)}

        # From 220 to 1,550 kJ, the path goes through the limits at 300 and 1,000.
        self.assertEqual(len(colours_of_path("--map energy_max")), 3)
        self.assertGreater(len(colours_of_path("--map reach")), 30)

        def has_ramp(flags: str) -> bool:
            picture = self.render(f"out --no-labels {flags}", bare=False)
            return len({picture[x, 148] for x in range(80, 220)} & {picture[x, 149] for x in range(80, 220)}) > 100

        self.assertTrue(has_ramp("--map energy_max --paths speed"))
        self.assertFalse(has_ramp("--map energy_max"))
        self.assertFalse(has_ramp("--map speed_max --paths speed"))

    def test_a_film_has_each_frame_at_its_time(self) -> None:
        name = "pipe:a $(b).mp4"
        self.render("box.toml --camera 180,0,25 --look-at 5,5,5 --set box.ball.0.velocity=4,0,0 --fps 4 --until 1", name)
        frames = self.frames(name)
        self.assertEqual(len(frames), 4)
        for n in (2, 3):
            disc = [at for at in changed(frames[n], frames[0], 80) if at[0] > 132]
            self.assertAlmostEqual(centre_of(disc)[0], 120 + FOCAL_LENGTH * n / 25, delta=1.5)

    def test_a_picture_that_cannot_be_written_whole_leaves_nothing(self) -> None:
        before = set(self.folder.iterdir())
        script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" render yard.toml --size 32x32 --bare -o a.png"
        ending = subprocess.run(["bash", "-c", script, PROGRAM], cwd=self.folder, capture_output=True, text=True)
        self.assertIn("cannot be written", ending.stderr)
        self.assertEqual((ending.returncode, set(self.folder.iterdir())), (1, before))

    def test_an_interrupted_film_leaves_nothing(self) -> None:
        before = set(self.folder.iterdir())
        words = [PROGRAM, *"render box.toml --size 64x64 --until 9000 -o a.mp4".split()]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE, start_new_session=True) as process:
            while set(self.folder.iterdir()) == before and process.poll() is None:
                time.sleep(0.03)
            # As from a terminal, the signal reaches ffmpeg too.
            os.killpg(process.pid, signal.SIGINT)
            self.assertIn(b"Interrupted.", process.communicate()[1])
        self.assertEqual((process.returncode, set(self.folder.iterdir())), (130, before))

    def test_a_replay_finds_columns_by_name_and_refuses_damaged_results(self) -> None:
        self.talus("run", "yard.toml")
        picture = self.render("out --time 0.5")
        table = self.folder / "out" / "trajectories.csv"
        table.write_text("".join(",".join(reversed(row.split(","))) + "\n" for row in table.read_text().splitlines()))
        self.assertEqual(changed(self.render("out --time 0.5"), picture, 0), [])
        (self.folder / "out" / "reach.qml").write_text("<qgis><item")
        self.assertIn("reach.qml: this style", self.talus("render", "out", "--map", "reach", "-o", "a.png", status=2))
        table.write_text(table.read_text().replace("qw", "w"))
        self.assertIn('trajectories.csv:2: the column "qw"', self.talus("render", "out", "-o", "a.png", status=2))

    def test_bad_input_is_refused_and_leaves_nothing(self) -> None:
        before = set(self.folder.iterdir())
        for arguments, phrase in (("box.toml -o a.jpg", ".png"), ("box.toml -o no/a.png", "folder"),
                                  ("box.toml -o a.png --size 100", "WxH"), ("box.toml -o a.mp4 --size 99x99", "even"),
                                  ("box.toml -o a.png --time nan", "--time"), ("box.toml -o a.mp4 --follow 7", "--follow 7"),
                                  ("yard.toml -o a.png --map reach", "folder of results"), (". -o a.png", "no finished"),
                                  ("none.toml -o a.png", "none.toml"), ("box.toml -o a.png --camera 1,91", "elevation"),
                                  ("box.toml -o a.png --look-at 1,2,3,", "X,Y,Z"), ("box.toml", "--output"),
                                  ("box.toml -o a.png --paths red", "--paths red: write energy, speed or none."),
                                  ("box.toml -o a.png --rocks 0", "from 1 to"), ("box.toml -o a.png --paused", "--paused")):
            self.assertIn(phrase, self.talus("render", *arguments.split(), status=2))
        self.assertIn("needs ffmpeg", self.talus("render", "box.toml", "-o", "a.mp4", status=2, path=str(self.folder)))
        self.assertEqual(set(self.folder.iterdir()), before)
