"""Every control of the real window, by what it does to the camera or the simulation."""

import csv
import math
import tomllib
from typing import Any

from screen import Screen, State, view
from workbench import PROGRAM, Workbench

MIDDLE = "mousemove 200 150"
FOCAL_LENGTH = 150 / math.tan(math.radians(17.5))


def drag(button: int, has_alt: bool) -> str:
    stroke = f"{MIDDLE} mousedown {button} mousemove 220 155 mousemove 240 160 mouseup {button}"
    return f"keydown alt {stroke} keyup alt" if has_alt else stroke


class Window(Workbench):
    def open(self, arguments: str, size: str = "400x300") -> Screen:
        return self.enterContext(view(PROGRAM, arguments.split(), self.folder, size))

    def saved(self, screen: Screen, name: str) -> dict[str, Any]:
        screen.after("key ctrl+s")
        return tomllib.loads((self.folder / name).read_text())

    def assert_only(self, changed: set[str], before: State, after: State) -> None:
        names = ("azimuth", "elevation", "distance", "target", "energy")
        moved = {name for name in names if math.dist(before.facts[name], after.facts[name]) > 1e-6}
        self.assertEqual(moved, changed, (before, after))

    def test_the_mouse_moves_the_camera_and_leaves_the_ball(self) -> None:
        screen = self.open("box.toml --paused --bare")
        for has_alt, button in ((True, 1), (False, 3)):
            before, after = screen.until(), screen.after(drag(button, has_alt))
            self.assert_only({"azimuth", "elevation"}, before, after)
            self.assertAlmostEqual(after["azimuth"] - before["azimuth"], 12)
            self.assertAlmostEqual(after["elevation"] - before["elevation"], 3)
        for has_alt in (True, False):
            before, after = screen.until(), screen.after(drag(2, has_alt))
            self.assert_only({"target"}, before, after)
            way = math.dist(before.facts["target"], after.facts["target"])
            self.assertAlmostEqual(way, math.hypot(40, 10) * before["distance"] / FOCAL_LENGTH)
        before, after = screen.until(), screen.after(drag(3, True))
        self.assert_only({"distance"}, before, after)
        self.assertLess(after["distance"], before["distance"])
        nearer = screen.after("click 4")
        self.assertLess(nearer["distance"], after["distance"])
        self.assertGreater(screen.after("click 5")["distance"], nearer["distance"])

    def test_a_click_pushes_a_ball_at_that_point_and_space_adds_one(self) -> None:
        screen = self.open("box.toml --paused --bare --camera 180,0,10 --look-at 5,5,5")
        self.assertEqual(screen.after("mousemove 100 150 click 1")["energy"], 0)
        struck = screen.after("mousemove 212 150 click 1")
        self.assertGreater(struck.facts["velocity"][1], 1)
        added = screen.after("mousemove 300 150 key space")
        self.assertEqual(added["rocks"], 2)
        x, y, z = added.facts["position"]
        self.assertAlmostEqual(FOCAL_LENGTH * (x - 5) / (y + 5), 100)
        self.assertAlmostEqual(z, 5)

        x, y, z = self.saved(screen, "box_1.toml")["impulse"][0]["offset"]
        self.assertAlmostEqual(math.hypot(x, y, z), 0.5)
        self.assertAlmostEqual(FOCAL_LENGTH * x / (10 + y), 12)

    def test_a_world_is_struck_added_to_and_dug_and_the_saved_scenario_repeats_it(self) -> None:
        screen = self.open("yard.toml --paused --bare --camera 180,30,30 --look-at 20,20,3")
        self.assertGreater(screen.after(f"{MIDDLE} click 1").facts["velocity"][1], 1)
        screen.after("mousemove 100 220 key space")
        added = screen.until(lambda state: state["rocks"] == 2)
        self.assertLess(added["position"], 16)
        # The camera's target is over the ground at this pixel.
        foot = f"mousemove 200 {round(150 + FOCAL_LENGTH * 3 * math.cos(math.pi / 6) / 31.5)}"
        raised = screen.after(f"{foot} key Page_Up")["ground"]
        self.assertGreater(raised, 0.2)
        self.assertLess(screen.after("key Page_Down key Page_Down")["ground"], -0.1)

        self.assertFalse(screen.after("key p")["paused"])
        screen.until(lambda state: state["time"] > 0.7)
        screen.after("key p")
        last = screen.after("key ctrl+s")
        self.talus("run", "yard_1.toml", "--set", f"simulation.duration={last['time']!r}")
        with open(self.folder / "out" / "deposits.csv", encoding="utf-8") as table:
            row = list(csv.DictReader(table))[1]
        self.assertEqual([float(row[axis]) for axis in "xyz"], last.facts["position"])

    def test_the_keys_of_the_clock_and_the_picture(self) -> None:
        screen = self.open("yard.toml --paused --bare")
        self.assertAlmostEqual(screen.after("key n")["time"], math.sqrt(2 * 2 / 9.81), delta=1e-3)
        self.assertEqual(screen.after("key plus key plus key minus")["speed"], 2)
        followed = screen.after("key f")
        self.assertEqual((followed["followed"], followed.facts["target"]), (0, followed.facts["position"]))
        restarted = screen.after("key r")
        self.assertEqual((restarted["time"], restarted.facts["target"]), (0, [20, 20, 3]))
        for key, shown in (("v", (0, 1)), ("l", (0, 0)), ("v", (1, 0))):
            state = screen.after(f"key {key}")
            self.assertEqual((state["trees"], state["labels"]), shown)
        screen.after("key s")
        self.assertTrue((self.folder / "yard_1.png").read_bytes().startswith(b"\x89PNG"))
        screen.do("key ctrl+q")
        self.assertEqual(screen.viewer.wait(), 0)

    def press(self, screen: Screen, x: int, y: int) -> None:
        for action in (f"mousemove {x} {y}", "mousedown 1", "mouseup 1", ""):
            screen.after(action)

    def test_the_panel_sets_a_worlds_friction_restitution_erosion_and_integrator(self) -> None:
        screen = self.open("yard.toml --paused", "480x640")
        for x, y in ((290, 212), (249, 238), (266, 362), (235, 388), (260, 512), (174, 564), (260, 414), (220, 502)):
            self.press(screen, x, y)
        scenario = self.saved(screen, "yard_1.toml")
        for table in (scenario["ground"]["floor"], scenario["rock"][0]):
            self.assertAlmostEqual(table["restitution"], 0.75, delta=0.1)
            self.assertAlmostEqual(table["friction"], 1, delta=0.15)
        self.assertEqual(scenario["erosion"]["creep"], 0.032)
        self.assertEqual(scenario["simulation"]["integrator"], "rk4")

    def test_the_panel_keeps_a_grounds_law_until_another_is_chosen(self) -> None:
        screen = self.open("yard.toml --paused --set terrain.ground=medium --set ground.medium.law=slip", "480x640")
        self.press(screen, 235, 212)
        slip = self.saved(screen, "yard_1.toml")["ground"]["medium"]
        self.assertEqual((slip["law"], slip["mu_max"], slip["drag"]), ("slip", 2, 0.6))
        self.assertAlmostEqual(slip["mu_min"], 0.8, delta=0.1)
        laws = (("coulomb", 214, "friction", 0.85), ("scar", 254, "strength", 15e6), ("slip", 234, "mu_min", 0.35),
                ("plastic", 274, "strength", 3e7))
        for number, (law, y, key, value) in enumerate(laws, start=2):
            self.press(screen, 220, 186)
            self.press(screen, 220, y)
            ground = self.saved(screen, f"yard_{number}.toml")["ground"]["medium"]
            self.assertEqual((ground["law"], ground[key]), (law, value))

    def test_the_panel_changes_the_stones_height_and_keeps_their_cover(self) -> None:
        screen = self.open("yard.toml --paused --set terrain.ground=scree", "480x640")
        self.press(screen, 280, 394)
        ground = self.saved(screen, "yard_1.toml")["ground"]["scree"]
        self.assertGreater(ground["roughness"], 0.7)
        self.assertEqual((ground["roughness_cover"], ground["roughness_slope"]), (0.08, 90))

    def test_the_panel_sets_a_boxs_restitution(self) -> None:
        screen = self.open("box.toml --paused", "480x400")
        self.press(screen, 235, 158)
        self.assertAlmostEqual(self.saved(screen, "box_1.toml")["box"]["restitution"], 0.5, delta=0.1)

    def test_a_replay_has_a_time_slider_and_paths_to_click(self) -> None:
        self.talus("run", "yard.toml", "--set", "release.0.point=20,20,21")
        screen = self.open("out --paused --camera 180,0,40 --look-at 27,20,11", "800x300")
        screen.after("mousemove 450 270")
        screen.after("mousedown 1")
        late = screen.after("mouseup 1")
        self.assertGreater(late["time"], 2)
        self.assertLess(late.facts["position"][2], 2)
        self.assertEqual(late["chosen"], -1)
        self.assertEqual(screen.after(f"mousemove {round(400 - FOCAL_LENGTH * 7 / 40)} 150 click 1")["chosen"], 0)

    def test_alone_it_offers_the_examples(self) -> None:
        screen = self.open("")
        self.assertNotIn("rocks", screen.until().facts)
        screen.do("mousemove 40 60")
        moved = screen.until()["pictures"]
        screen.until(lambda state: state["pictures"] > moved + 2)
        screen.do("click 1")
        self.assertGreater(screen.until(lambda state: "rocks" in state.facts)["rocks"], 0)

    def test_a_slow_scene_slows_the_clock_and_the_window_still_answers(self) -> None:
        screen = self.open("box.toml --bare --speed 1e7 --set box.ball.0.velocity=1e6,1,1")
        slowed = screen.until(lambda state: state["pace"] < 0.5)
        self.assertNotEqual(screen.after(drag(3, False))["azimuth"], slowed["azimuth"])

    def test_without_a_display_it_names_render(self) -> None:
        self.assertIn("talus render", self.talus("view", "box.toml", status=2))
