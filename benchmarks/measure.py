"""Clocks, and a gauge for memory."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

import psutil

MEGABYTE = 1_000_000
REACTKIT = [sys.executable, "-m", "reactkit"]
# Each protocol, with the toy that has most to do on it.
SETUPS = {"text": "toy", "chat": "toy", "responses": "toy-reasoning", "messages": "toy-reasoning"}


def seconds(
    work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median time that the work takes."""
    times = []
    for _ in range(repeats):
        started = clock()
        work()
        times.append(clock() - started)
    return median(times)


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    return seconds(work, repeats, time.process_time)


def run(*command: object, **options: Any) -> str:
    """The output of a command that must succeed."""
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode:
        raise RuntimeError(f"This failed: {' '.join(words)}\n{done.stdout}{done.stderr}")
    return done.stdout


def command_seconds(*command: object, repeats: int = 1, **options: Any) -> float:
    return seconds(lambda: run(*command, **options), repeats)


@dataclass
class Peak:
    megabytes: float = 0  # a shared page counts once, where the system can tell
    resident: float = 0  # a shared page counts in each process that has it


@contextmanager
def peak_memory() -> Iterator[Peak]:
    """The most that this process's descendants hold at once, sampled while the block runs."""
    peak, over = Peak(), threading.Event()

    def sample() -> None:
        sizes = []
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):  # it has just ended
                sizes.append(process.memory_full_info())
        shared_once = sum(getattr(size, "pss", size.rss) for size in sizes)
        peak.megabytes = max(peak.megabytes, shared_once / MEGABYTE)
        peak.resident = max(peak.resident, sum(size.rss for size in sizes) / MEGABYTE)

    def watch() -> None:
        # Up to 20 samples a second, but with no more than a tenth of a core.
        while not over.wait(max(0.05, 9 * seconds(sample, clock=time.thread_time))):
            pass

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        over.set()
        watcher.join()
