"""The benchmarks' verdicts and exit status. Nothing here is timed."""

import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks import report
from benchmarks.__main__ import NAMES
from benchmarks.measure import MEGABYTE, peak_memory
from benchmarks.report import BROKE, MISSED, figure, outcome_of, summarise


@pytest.fixture
def status_of(monkeypatch):
    def status_of(work, quick=False):
        monkeypatch.setattr(report, "_goals", [])
        monkeypatch.setitem(sys.modules, "benchmarks.mine", SimpleNamespace(main=lambda _: work()))
        return summarise({"mine": outcome_of("mine", quick)})

    return status_of


@pytest.mark.parametrize(
    ("value", "goal", "status", "says"),
    [
        (5, {"at_most": 5}, 0, "goal <= 5 met"),
        (5.1, {"at_most": 5}, MISSED, "MISSED mine: Work 5.1 s goal <= 5"),
        (1, {"at_most": 0}, MISSED, "0 of 1 goals met"),
        (float("nan"), {"at_most": 5}, MISSED, "0 of 1 goals met"),
        (12, {"at_least": 10}, 0, "1 of 1 goals met"),
        (9, {"at_least": 10}, MISSED, "goal >= 10 MISSED"),
        (9, {}, 0, "No goal judged"),
    ],
)
def test_a_figure_is_judged_by_its_goal(status_of, capsys, value, goal, status, says):
    assert status_of(lambda: figure("Work", value, "s", **goal)) == status
    assert says in " ".join(capsys.readouterr().out.split())


def test_a_quick_run_claims_nothing(status_of, capsys):
    assert status_of(lambda: figure("Work", 1, at_most=5), quick=True) == 0
    assert " met" not in capsys.readouterr().out


def test_a_benchmark_that_breaks_keeps_its_figures_so_far(status_of, capsys):
    assert status_of(lambda: (figure("Work", 9, at_most=5), sys.exit("No data."))) == BROKE
    ending = "MISSED mine: Work 9 goal <= 5\nBROKE mine: SystemExit: No data.\n"
    assert capsys.readouterr().out.endswith(ending)


def test_every_benchmark_imports_and_is_on_the_list():
    names = [path.stem for path in Path(report.__file__).parent.glob("[a-z]*.py")]
    runnable = {name for name in names if hasattr(import_module(f"benchmarks.{name}"), "main")}
    assert runnable == set(NAMES)


@pytest.mark.slow
def test_a_peak_is_kept_after_its_memory_is_freed():
    command = [sys.executable, "-c", f"import sys; x = b'x' * {100 * MEGABYTE}; sys.stdin.read()"]
    with peak_memory() as peak:
        with subprocess.Popen(command, stdin=subprocess.PIPE):
            deadline = time.monotonic() + 30
            while peak.megabytes < 100 and time.monotonic() < deadline:
                time.sleep(0.02)
        time.sleep(0.1)  # for a sample without it
    assert peak.resident >= peak.megabytes >= 100
