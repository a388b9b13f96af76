"""The authors' 500 FEVER runs through AgentLoop and the real SDK, imports and reading included."""

import time

from benchmarks.measure import seconds
from benchmarks.report import figure


def main(quick: bool) -> None:
    started = time.perf_counter()
    from reactkit.paper import fever_runs, replay

    runs = fever_runs()[: 20 if quick else None]
    traces = replay(runs)
    taken = time.perf_counter() - started
    right = sum(trace.answer == run.gold for trace, run in zip(traces, runs, strict=True))
    note = f"{sum(len(trace.turns) for trace in traces):,} turns, {right} runs right"
    figure(f"{len(runs)} runs", taken, "s", at_most=5, note=note)
    figure("One run, after the imports", 1000 * seconds(lambda: replay(runs[:1]), 9), "ms")
