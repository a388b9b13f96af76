"""Each solved lesson in a kernel of its own, and each of its checks."""

import os
import time
from statistics import median

import nbformat

from benchmarks.measure import peak_memory
from benchmarks.notebook import seconds_by_cell
from benchmarks.report import figure, heading
from reactkit.course.material import notebooks
from reactkit.frameworks import chosen, install

# Seconds and megabytes. Binder gives a learner 1 GB.
GOAL = (10, 400)
LARGER_GOALS = {"15": (90, 1000), "16": (60, 1000), "17": (60, 1000), "18": (15, 400)}
IMPORTS_FRAMEWORKS = "15"


def main(quick: bool) -> None:
    paths = notebooks("solutions")[: 2 if quick else None]
    for name in (frameworks := [] if quick else chosen()):
        install(name)  # the goal is for environments that are already there
    os.environ["REACTKIT_FRAMEWORKS"] = ",".join(frameworks) or "none"

    heading("Solved lessons, with the kernel's start")
    checks: dict[str, float] = {}
    with_frameworks: dict[str, float] = {}
    for path in paths:
        notebook, number = nbformat.read(path, as_version=4), path.name[:2]
        started = time.perf_counter()
        with peak_memory() as peak:
            cells = seconds_by_cell(notebook)
        most_seconds, most_megabytes = LARGER_GOALS.get(number, GOAL)
        figure(path.stem, time.perf_counter() - started, "s", at_most=most_seconds)
        note = f"{peak.resident:,.0f} with shared pages counted in each process"
        figure(f"{path.stem}, peak", peak.megabytes, "MB", at_most=most_megabytes, note=note)
        times = {id: taken for id, taken in cells.items() if id.startswith("check-")}
        (with_frameworks if number == IMPORTS_FRAMEWORKS else checks).update(times)

    every = [*checks.values(), *with_frameworks.values()]
    heading(f"{len(every)} check cells, each on its first run")
    figure("The median check", 1000 * median(every), "ms", at_most=100)
    for label, times, goal in (
        ("The slowest check", checks, 1),
        ("The slowest in the frameworks lesson", with_frameworks, 15),
    ):
        if slowest := max(times, key=times.__getitem__, default=None):
            figure(label, times[slowest], "s", at_most=goal, note=slowest)
