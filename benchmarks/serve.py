"""`reactkit serve`: the wait for one request, and a classroom of 40 clients at once."""

import json
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import anthropic
import httpx2
import openai
import psutil

from benchmarks.measure import MEGABYTE, REACTKIT, SETUPS, seconds
from benchmarks.report import figure, heading
from reactkit import AgentLoop, ToyLLM, calculator
from reactkit.worlds import Ledger

CLIENTS = 40
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}
FLAT = 2  # percent that memory may grow in the last rounds, when the server's stores are full


def last_request(protocol: str, turns: int) -> dict[str, object]:
    """What a loop sends on the last turn of a run of that length."""
    toy, ledger = ToyLLM(), Ledger(pages=turns - 1)
    options = {"protocol": protocol, "model": SETUPS[protocol], "max_turns": 999}
    AgentLoop(toy.client(protocol), ledger.tools, **options).run(ledger.tasks()[0].question)
    return toy.requests[-1]


def time_requests(url: str, lengths: list[int]) -> None:
    heading("One request, on an open connection")
    with httpx2.Client(base_url=url, trust_env=False) as web:

        def wait(path: str, body: object) -> float:
            content = json.dumps(body)
            return 1000 * seconds(lambda: web.post(path, content=content).raise_for_status(), 21)

        for protocol, path in PATHS.items():
            for turns in lengths:
                body = last_request(protocol, turns)
                note = f"{wait(path, body | {'stream': True}):.1f} streamed"
                figure(f"Turn {turns} on {protocol}", wait(path, body), "ms", note=note)


def learner(url: str, seat: int) -> AgentLoop:
    protocol = list(PATHS)[seat % len(PATHS)]
    sdk, path = (anthropic.Anthropic, "") if protocol == "messages" else (openai.OpenAI, "/v1")
    client = sdk(base_url=url + path, api_key="toy", max_retries=0)
    settings = {"store": True} if protocol == "responses" else {}  # make the server remember
    model = SETUPS[protocol]
    return AgentLoop(client, [calculator], protocol=protocol, model=model, settings=settings)


def work(runs: range, seat: int, loop: AgentLoop) -> Counter[str]:
    """Ask sums that nobody else asks, so that a reply meant for another client shows."""
    counts: Counter[str] = Counter()
    for run in runs:
        number = 1000 + run * CLIENTS + seat
        try:
            trace = loop.run(f"What is {number} * 7?")
        except (openai.APIError, anthropic.APIError):
            counts["errors"] += 1
        else:
            counts["mixed up"] += str(number * 7) not in (trace.answer or "").replace(",", "")
            counts["requests"] += len(trace.turns)
    return counts


def time_classroom(url: str, server: psutil.Process, rounds: int, runs_each: int) -> None:
    heading(f"{CLIENTS} clients at once")
    loops = [learner(url, seat) for seat in range(CLIENTS)]
    total: Counter[str] = Counter()
    megabytes, started = [], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        for first in range(0, rounds * runs_each, runs_each):
            runs = range(first, first + runs_each)
            for counts in pool.map(partial(work, runs), range(CLIENTS), loops):
                total.update(counts)
            megabytes.append(server.memory_info().rss / MEGABYTE)
    rate = total["requests"] / (time.perf_counter() - started)
    figure("Requests", total["requests"], note=f"{rate:,.0f} a second")
    figure("Errors", total["errors"], at_most=0)
    figure("Mixed-up replies", total["mixed up"], at_most=0)
    note = "after each round: " + " ".join(f"{size:.0f}" for size in megabytes)
    figure("The server's memory", megabytes[-1], "MB", note=note)
    growth = 100 * (megabytes[-1] / megabytes[-4] - 1)
    figure("Its growth over the last three rounds", growth, "%", at_most=FLAT)


def main(quick: bool) -> None:
    started = time.perf_counter()
    command = [*REACTKIT, "serve", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            [url] = re.findall(r"http://[\d.:]+", server.stdout.readline())
            httpx2.get(f"{url}/v1/models", trust_env=False, timeout=60).raise_for_status()
            figure("From the command to its first reply", time.perf_counter() - started, "s")
            time_requests(url, [3, 10 if quick else 400])
            rounds, runs_each = (4, 1) if quick else (12, 80)
            time_classroom(url, psutil.Process(server.pid), rounds, runs_each)
        finally:
            server.terminate()
