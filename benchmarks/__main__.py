"""Measure speed and memory, and print each figure beside its goal.

The exit status is 0 if every goal was met, 1 if one was missed, and 3 if a benchmark broke.
"""

import argparse
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.report import Outcome, outcome_of, summarise

NAMES = [
    "grading",
    "overhead",
    "course",
    "commands",
    "colab",
    "parsing",
    "toy",
    "serve",
    "context",
    "routing",
    "traces",
    "replay",
]


def run_alone(name: str, quick: bool) -> Outcome:
    """In a new process, so that no benchmark gains from another's imports or caches."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        try:
            return pool.submit(outcome_of, name, quick).result()
        except RuntimeError as error:  # the process died
            return Outcome([], str(error))


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", choices=NAMES, metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--quick", action="store_true", help="small inputs, and no verdicts")
    options = parser.parse_args()

    os.environ["REACTKIT_TOY_ONLY"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, we would time the compiler
    if data := os.environ.get("REACTKIT_DATA"):
        os.environ["REACTKIT_DATA"] = os.path.realpath(data)  # kernels start in other folders

    outcomes = {}
    for name in dict.fromkeys(options.names or NAMES):
        print(f"\n== {name}", flush=True)
        started = time.perf_counter()
        outcomes[name] = run_alone(name, options.quick)
        print(f"({time.perf_counter() - started:.0f} s)")
    return summarise(outcomes)


if __name__ == "__main__":
    sys.exit(main())
