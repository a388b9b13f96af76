"""Many tools: routing among them, recall on held-out questions, and a call over MCP."""

import re
import sys
import time
from collections.abc import Callable
from statistics import mean, median

from benchmarks.measure import seconds
from benchmarks.report import figure, heading
from reactkit import ToolRegistry
from reactkit.toolbox.bridge import mcp_server
from reactkit.toolbox.router import Router
from reactkit.worlds import Catalogue

K = 5

type Route = Callable[[str, int], list[str]]


def shared_words(world: Catalogue) -> Route:
    """The peer: count the words that a tool shares with the question."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z]+", text.lower()))

    about = {name: words(f"{name} {tool.__doc__}") for name, tool in world.tools.items()}

    def route(question: str, k: int) -> list[str]:
        asked = words(question)
        return sorted(about, key=lambda name: -len(asked & about[name]))[:k]

    return route


def time_routing(size: int) -> None:
    heading(f"{size:,} tools")
    world = Catalogue(size=size)
    started = time.perf_counter()
    router = Router(world.tools)
    router("index")
    figure("Registering and indexing them", time.perf_counter() - started, "s")
    routes: dict[str, Route] = {"Router": router, "Shared words": shared_words(world)}
    for label, route in routes.items():
        times, hits = [], []
        for question, name in world.questions(held_out=True, count=1000):
            started = time.perf_counter()
            hits.append(name in route(question, K))
            times.append(1000 * (time.perf_counter() - started))
        goal, note = 10 if route is router else None, f"the slowest took {max(times):.2f}"
        figure(f"{label}, a question among {size:,}", median(times), "ms", at_most=goal, note=note)
        note = f"{mean(hits[1::2]):.0%} on the reworded half"
        figure(f"{label}, recall at {K}", 100 * mean(hits), "%", note=note)


def time_mcp() -> None:
    heading("An MCP server over stdio")
    started = time.perf_counter()
    with mcp_server(sys.executable, "-m", "reactkit.worlds.post_office") as server:
        tools = ToolRegistry(server.tools())
        figure("Starting it and listing its tools", time.perf_counter() - started, "s")
        figure("A call", 1000 * seconds(lambda: tools.call("parcel_track", 71), 31), "ms")


def main(quick: bool) -> None:
    for size in [300] if quick else [300, 3000]:
        time_routing(size)
    time_mcp()
