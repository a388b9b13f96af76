"""Viewing, saving and reading runs: in Python, in a notebook and with `reactkit trace`."""

import json
import tempfile
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measure import MEGABYTE, REACTKIT, command_seconds, cpu_seconds
from benchmarks.notebook import seconds_of_cells
from benchmarks.report import figure, heading
from reactkit import Trace, read_log, save_trace
from reactkit.logs.synthetic import payments_log, payments_run
from reactkit.views import trace_html

RESULTS = {"long results": 2000, "tiny lines": 0}  # characters added to each result
LINEAR = 15  # ten times the input may cost this many times more; quadratic would be a hundred


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / MEGABYTE


def write_log(path: Path, megabytes: int, result_chars: int) -> None:
    """The synthetic log over and over, with new ids each time and results of this length."""
    padding = "x" * result_chars
    text = payments_log().replace('"content": "', f'"content": "{padding}')
    with path.open("w", encoding="utf-8") as file:
        for n in range(round(megabytes * MEGABYTE / len(text))):
            file.write(text.replace("msg_", f"msg_{n}_").replace("toolu_", f"toolu_{n}_"))


def only_json(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)


def time_command(label: str, path: Path) -> None:
    figure(f"reactkit trace, {label}", command_seconds(*REACTKIT, "trace", path), "s")
    taken = command_seconds(*REACTKIT, "trace", path, "--html", path.with_suffix(".html"))
    figure(f"reactkit trace --html, {label}", taken, "s")


def time_run(run: Trace, path: Path) -> None:
    steps = f"{len(run.turns)} steps"
    heading(f"A run of {steps}")
    figure(f"The view of {steps}", cpu_seconds(lambda: trace_html(run)), "s CPU", at_most=0.5)
    figure(f"Its size at {steps}", len(trace_html(run).encode()) / MEGABYTE, "MB", at_most=2)
    figure("save_trace", cpu_seconds(lambda: save_trace(run, path), 3), "s CPU")
    figure("read_log", cpu_seconds(lambda: read_log(path), 3), "s CPU")
    _, shown = seconds_of_cells(f"import reactkit\nrun = reactkit.read_log({str(path)!r})", "run")
    figure(f"Showing {steps} in a notebook, with imports", shown, "s", at_most=0.5)
    time_command(steps, path)


def time_logs(kind: str, sizes: tuple[int, int], path: Path) -> None:
    heading(f"A log with {kind}")
    read, times, peaks = partial(read_log, path), [], []
    for size in sizes:
        write_log(path, size, RESULTS[kind])
        times.append(cpu_seconds(read, 3))
        peaks.append(peak_megabytes(read))
        note = f"json.loads alone takes {cpu_seconds(lambda: only_json(path)):.2f}"
        figure(f"read_log, {size} MB of {kind}", times[-1], "s CPU", at_most=5, note=note)
        figure("Its peak memory", peaks[-1], "MB")
        if RESULTS[kind]:
            time_command(f"{size} MB", path)
    for what, (small, large) in {"time": times, "memory": peaks}.items():
        figure(f"The growth in {what}, with {kind}", large / small, "times", at_most=LINEAR)


def main(quick: bool) -> None:
    run = payments_run()
    with tempfile.TemporaryDirectory() as folder:
        for turns in [run.turns[:4]] if quick else [run.turns[:4], run.turns]:
            time_run(replace(run, turns=turns), Path(folder, "run.json"))
        for kind in RESULTS:
            time_logs(kind, (1, 2) if quick else (10, 100), Path(folder, "log.jsonl"))
