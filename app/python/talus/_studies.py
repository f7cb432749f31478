"""Runs, and the tools around them."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._errors import InputError, warn
from ._inputs import Inputs, Overrides, PathLike, Scenario, inputs_of
from ._jobs import Progress, watch
from ._results import Result, Sweep, open

Outcome = TypeVar("Outcome")

MOST_RUNS = 1000  # of a sweep


def run(
    scenario: Scenario,
    *,
    heights: ArrayLike | None = None,
    transform: Any = None,
    crs: Any = None,
    overrides: Overrides | None = None,
    output: PathLike | None = None,
    force: bool = False,
    resume: bool = False,
    threads: int = 0,
    memory: float | None = None,
    progress: Progress = None,
) -> Result:
    """Runs a study, and returns what the program would write.

    Args:
        scenario: The path of a TOML file, or a dict with the same keys. In a dict, a key that takes a file also
            takes an array, shapes with `__geo_interface__`, or a mesh as `(vertices, triangles)`.
        heights: The terrain, as rows and columns. NaN and masked cells are holes.
        transform: Where the cells of all arrays lie: GDAL's geotransform, or an `Affine`.
        crs: Their CRS, such as "EPSG:2056".
        overrides: Changes to the scenario, such as `{"release.0.count": 50}`. None removes a key.
        output: A folder for the results. Without one they stay in memory.
        force: Whether earlier results in that folder are replaced.
        resume: Whether to go on with the run that was begun there.
        threads: 0 uses every core. The results do not depend on it.
        memory: GB that the terrain and the maps may take. The results do not depend on it either.
        progress: Whether to show it, which by default happens in a terminal and in a notebook. A function is
            called with how much is done and how much there is in all.

    Raises:
        InputError: For any fault in the input, before a result is written.
        KeyboardInterrupt: On Ctrl-C. With an `output`, the work so far is kept for `resume`.
    """
    with inputs_of(output, heights, transform, crs) as inputs:
        study = inputs.scenario(scenario, overrides)
        result, _ = _work(inputs, lambda job: job.run(study), output, force, resume, threads, progress, memory)
    _warn_of_assumed_ground([result])
    return result


def check(
    scenario: Scenario,
    *,
    heights: ArrayLike | None = None,
    transform: Any = None,
    crs: Any = None,
    overrides: Overrides | None = None,
) -> str:
    """Reads every input as `run` does, and says what it understood. It runs nothing."""
    with inputs_of(None, heights, transform, crs) as inputs:
        study = inputs.scenario(scenario, overrides)
        job = _core.Job("", 0, None, False, False)
        return watch(job, lambda: job.check(study), False)


def compare(
    before: Result | PathLike, after: Result | PathLike, *, output: PathLike | None = None, force: bool = False
) -> Result:
    """What changed between two runs on one terrain.

    The result has maps such as "reach_change", and the tables "comparison" and, with rates, "averted".
    """
    with inputs_of(output) as inputs, inputs_of(None) as copies:
        folders, names = [], []
        for name, each in (("before", before), ("after", after)):
            if not isinstance(each, Result):
                folder, name = Path(each), str(each)
            elif each.folder is not None:
                folder, name = each.folder, str(each.folder)
            else:
                folder = copies.workspace.output() / name
                each.save(folder)
            folders.append(folder)
            names.append(name)
        return _work(inputs, lambda job: job.compare(folders[0], folders[1], names), output, force)[0]


def sweep(
    scenario: Scenario,
    values: Mapping[str, Iterable[Any]],
    *,
    heights: ArrayLike | None = None,
    transform: Any = None,
    crs: Any = None,
    overrides: Overrides | None = None,
    output: PathLike | None = None,
    force: bool = False,
    resume: bool = False,
    threads: int = 0,
    memory: float | None = None,
    progress: Progress = None,
) -> Sweep:
    """Runs a study once for each combination of some keys' values, such as `{"barrier.0.height": [3, 4]}`.

    The other arguments are those of `run`.
    """
    if not values or any(isinstance(each, str) or not isinstance(each, Iterable) for each in values.values()):
        raise InputError('A sweep needs a list of values for each key, such as {"rock.0.volume": [0.5, 1, 2]}.')
    grid = {key: list(each) for key, each in values.items()}
    if math.prod(map(len, grid.values())) > MOST_RUNS:
        raise InputError(f"A sweep may have up to {MOST_RUNS} runs. Give fewer values.")
    for key, later in itertools.combinations(grid, 2):
        if key.startswith(later + "."):
            raise InputError(f"The sweep sets {key} twice, since {later} sets it too. Sweep only one of them.")
    labels = [(key, [_label(value, index) for index, value in enumerate(each)]) for key, each in grid.items()]
    fixed = {key: value for key, value in (overrides or {}).items() if key not in grid}
    with inputs_of(output, heights, transform, crs) as inputs:
        studies = [inputs.scenario(scenario, fixed | dict(zip(grid, row))) for row in itertools.product(*grid.values())]
        result, _ = _work(inputs, lambda job: job.sweep(labels, studies), output, force, resume, threads, progress, memory)
    assert isinstance(result, Sweep)
    _warn_of_assumed_ground(result.runs)
    return result


@dataclass(frozen=True)
class Calibration:
    """The values of the ground with which simulated rocks stop where real ones did."""

    values: dict[str, float]
    """By their keys, such as "ground.scree.strength". Give them to `run` as its `overrides`."""
    ranges: dict[str, tuple[float, float]]
    """What fits about as well."""
    text: str
    """The fit as tables, for a person to read."""
    result: Result
    """Its summary, its table "trials", and the fitted scenario.toml."""

    def __repr__(self) -> str:
        return self.text


def calibrate(
    scenario: Scenario,
    deposits: Any,
    *,
    fit: Sequence[str] | Mapping[str, Sequence[float]] = (),
    hold_out: float = 0.3,
    trial_rocks: int = 300,
    layer: str = "",
    measurements: PathLike | None = None,
    heights: ArrayLike | None = None,
    transform: Any = None,
    crs: Any = None,
    overrides: Overrides | None = None,
    output: PathLike | None = None,
    force: bool = False,
    threads: int = 0,
    progress: Progress = None,
) -> Calibration:
    """Fits the ground to mapped deposits, as the manual's calibration.md describes.

    Args:
        deposits: Where real rocks stopped: a file, shapes, rows of x and y, or a table with those columns.
        fit: The values to fit, such as `["scree.strength"]`, or with ranges `{"scree.roughness": (0.1, 0.8)}`.
            By default they are the strengths of the zones.
        hold_out: The share of the deposits that only checks the fit.
        trial_rocks: How many rocks each trial runs.
        layer: The layer of the deposits, if their file has several.
        measurements: A table of speeds and heights at the scenario's lines.

    The other arguments are those of `run`.
    """
    if isinstance(fit, Mapping):
        keys = [f"{key}={float(low)}:{float(high)}" for key, (low, high) in fit.items()]
    else:
        keys = [fit] if isinstance(fit, str) else list(fit)
    with inputs_of(output, heights, transform, crs) as inputs:
        study = inputs.scenario(scenario, overrides)
        points = inputs.points(deposits, "deposits")
        result, text = _work(
            inputs,
            lambda job: job.calibrate(study, points, layer, keys, hold_out, trial_rocks, measurements),
            output,
            force,
            False,
            threads,
            progress,
        )
    fitted = result.summary["parameters"]
    values = {each["key"]: each["value"] for each in fitted}
    return Calibration(values, {each["key"]: (each["low"], each["high"]) for each in fitted}, text, result)


def _work(
    inputs: Inputs,
    work: Callable[[_core.Job], Outcome],
    output: PathLike | None,
    force: bool = False,
    resume: bool = False,
    threads: int = 0,
    progress: Progress = False,
    memory: float | None = None,
) -> tuple[Result, Outcome]:
    if output is None and resume:
        raise InputError("`resume` needs the `output` in which the run was begun.")
    folder = inputs.workspace.output() if output is None else output
    job = _core.Job(folder, threads, memory, force, resume)
    try:
        outcome = watch(job, lambda: work(job), progress)
    finally:
        # Once the work has begun, what it has written may name the inputs.
        if job.progress() != (0, 0):
            inputs.workspace.keep()
    inputs.workspace.keep()
    return open(folder, in_memory=output is None), outcome


def _warn_of_assumed_ground(results: Iterable[Result]) -> None:
    for notice in {result.summary.get("ground_notice") for result in results} - {None}:
        warn(str(notice))


def _label(value: Any, index: int) -> str:
    """As one would type the value on the command line. What cannot be typed is called by its position."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (str, int, float)):
        return str(value)
    is_short = isinstance(value, (list, tuple)) and all(isinstance(each, (int, float)) for each in value)
    return f"[{','.join(map(str, value))}]" if is_short else f"#{index}"
