"""Whole commands, Python's start included. `grade`, `serve` and `trace` have their own modules."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from functools import partial
from pathlib import Path

import psutil

from benchmarks.measure import REACTKIT, command_seconds
from benchmarks.report import figure, heading
from reactkit.course.material import notebooks
from tests.delivery.routes import copy_project
from tests.lab import end_with_children, lab_environment


def until_jupyterlab_answers(folder: Path) -> float:
    environment = lab_environment(folder / "lab") | {"BROWSER": str(folder / "no-browser")}
    started = time.perf_counter()
    start = psutil.Popen(
        [*REACTKIT, "start"],
        cwd=folder,
        env=environment | {"PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    try:
        address = next(line.strip() for line in start.stdout if "http://" in line)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).close()
        return time.perf_counter() - started
    finally:
        end_with_children(start)


def time_progress(label: str, paths: list[Path], scratch: Path) -> None:
    work = Path(tempfile.mkdtemp(dir=scratch))
    for path in paths:
        shutil.copy(path, work)
    # It remembers its verdicts in the user's own folder, so give it an empty one.
    home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), tempfile.mkdtemp(dir=scratch))
    for which in ("first run", "again"):
        taken = command_seconds(*REACTKIT, "progress", work, env=os.environ | home)
        figure(f"progress, {label}, {which}", taken, "s", at_most=10)


def main(quick: bool) -> None:
    python = partial(command_seconds, sys.executable, repeats=1 if quick else 9)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        reactkit = partial(command_seconds, *REACTKIT, cwd=folder)

        heading("A learner")
        figure("Python alone", 1000 * python("-c", "pass"), "ms")
        figure("import reactkit", 1000 * python("-c", "import reactkit"), "ms", at_most=100)
        figure("--help", python("-m", "reactkit", "--help"), "s", at_most=0.3)
        figure("start --no-launch, in a new folder", reactkit("start", "--no-launch"), "s")
        figure("start --no-launch, again", reactkit("start", "--no-launch"), "s")
        figure("start, until JupyterLab answers", until_jupyterlab_answers(folder), "s")
        solutions = list(notebooks("solutions"))
        time_progress("one solved lesson", solutions[:1], folder)
        if not quick:
            time_progress("the solved course", solutions, folder)
        figure("starter", reactkit("starter", "starter"), "s")
        project = copy_project(folder / "project")
        figure("python outputs/agent_loop.py", python(project / "outputs" / "agent_loop.py"), "s")

        heading("An instructor")
        figure("sample-class", reactkit("sample-class"), "s")
        figure("autograder, for one lesson", reactkit("autograder", "--lesson=04"), "s")

        heading("An author, in a copy of the project")
        figure("build 01", reactkit("build", "01", cwd=project), "s")
        if not quick:
            figure("build 10, which has long runs", reactkit("build", "10", cwd=project), "s")
            figure("build --check, on every lesson", reactkit("build", "--check", cwd=project), "s")
            figure("site", reactkit("site", cwd=project), "s")
