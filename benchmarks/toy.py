"""What a toy turn costs in process, SDK included, and how that grows with the history."""

import json
from collections.abc import Callable
from functools import partial
from itertools import count
from statistics import median

from benchmarks.measure import SETUPS, cpu_seconds
from benchmarks.report import figure, heading
from reactkit import AgentLoop, ToyLLM
from reactkit.toy import ScriptedLLM
from reactkit.toy.plan import Outcome, Task, Use


def read_page(number: int) -> str:
    """Read one page of the ledger."""
    return f"Page {number} lists {number * 7} crates of tea, all of them paid for."


def read_for_ever(task: Task) -> Outcome:
    for number in count(1):
        yield Use("read page", {"number": number}, "I need the next page.")


def milliseconds(work: Callable[[], object]) -> float:
    return 1000 * cpu_seconds(work, repeats=31)


def turn_costs(
    protocol: str, model: str, lengths: list[int]
) -> dict[int, tuple[float, float, int]]:
    """By turns so far: the next turn's time, its time with no model behind it, and its bytes."""
    toy, asks, sizes = ToyLLM(plans=[read_for_ever]), {}, {}
    loop = AgentLoop(
        toy.client(protocol), [read_page], protocol=protocol, model=model, max_turns=20
    )
    trace = loop.run("Read the ledger.")
    for turns in lengths:
        while len(trace.turns) < turns and trace.stop_reason == "max_turns":
            loop.resume()
        if len(trace.calls) != turns:
            raise RuntimeError(f"The run was meant to make {turns} calls. {trace.summary()}")
        asked = ("", list(loop.messages), loop.tools, loop.settings)
        for llm in ToyLLM(plans=[read_for_ever]), ScriptedLLM(lambda prompt: "Final Answer: none"):
            asks[turns, type(llm)] = partial(loop.protocol.ask, llm.client(protocol), *asked)
        sizes[turns] = len(json.dumps(toy.requests[-1]))
    # In rounds, so that a slow spell of the machine falls on every length alike.
    rounds = [
        {key: 1000 * cpu_seconds(ask, repeats=3) for key, ask in asks.items()} for _ in range(11)
    ]
    took = {key: median(each[key] for each in rounds) for key in asks}
    return {n: (took[n, ToyLLM], took[n, ScriptedLLM], sizes[n]) for n in lengths}


def main(quick: bool) -> None:
    lengths = first, small, large = [20, 40, 60 if quick else 400]
    ToyLLM().client()  # imports are paid once
    heading("In CPU time")
    figure("A new toy and client", milliseconds(lambda: ToyLLM().client()), "ms", at_most=1)
    for protocol, model in SETUPS.items():
        costs = turn_costs(protocol, model, lengths)
        for turns, (whole, wire, _) in costs.items():
            goal, note = 5 if turns == first else None, f"{wire:.1f} for the SDK and the wire"
            figure(f"A turn on {protocol}, after {turns}", whole, "ms", at_most=goal, note=note)
        cost, _, size = (b / a for a, b in zip(costs[small], costs[large], strict=True))
        label = f"Its growth on {protocol} from {small} to {large}"
        figure(label, cost, "times", at_most=size, note="the goal is the request's growth")
