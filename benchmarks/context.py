"""A long task on the toy: adding up a ledger, with and without a context policy."""

import time
from operator import itemgetter

from benchmarks.measure import MEGABYTE, SETUPS, seconds
from benchmarks.notebook import seconds_of_cells
from benchmarks.report import figure, heading
from reactkit import AgentLoop, ToyLLM, Trace
from reactkit.agent.context import Compact, ContextPolicy, keep_everything
from reactkit.views import turn_strip
from reactkit.worlds import Ledger

POLICIES: dict[str, ContextPolicy] = {"whole history": keep_everything, "compacted": Compact(2000)}
IMPORTS = (
    "import openai\nfrom reactkit import AgentLoop, ToyLLM\nfrom reactkit.worlds import Ledger"
)
CELL = """ledger = Ledger(pages={steps} - 1)
agent = AgentLoop(ToyLLM().client(), ledger.tools, protocol="chat", max_turns=999)
agent.run(ledger.tasks()[0].question)"""


def add_up(steps: int, protocol: str, policy: ContextPolicy) -> tuple[float, Trace]:
    ledger, client = Ledger(pages=steps - 1), ToyLLM().client(protocol)
    [task] = ledger.tasks()
    model = SETUPS[protocol]
    agent = AgentLoop(
        client, ledger.tools, protocol=protocol, model=model, max_turns=999, context=policy
    )
    started = time.perf_counter()
    trace = agent.run(task.question)
    taken = time.perf_counter() - started
    if not task.judge(trace.answer):
        raise RuntimeError(f"The run did not find the total. {trace.summary()}")
    return taken, trace


def main(quick: bool) -> None:
    small, large = (4, 40) if quick else (40, 400)
    heading("In Python")
    for protocol in SETUPS:
        taken, _ = add_up(small, protocol, keep_everything)
        figure(f"{small} steps, {protocol}", taken, "s")
        for name, policy in POLICIES.items():
            taken, trace = sorted(
                (add_up(large, protocol, policy) for _ in range(3)), key=itemgetter(0)
            )[1]
            figure(f"{large} steps, {protocol}, {name}", taken, "s", at_most=5, note="median of 3")
    figure("Its turn strip", seconds(lambda: turn_strip(trace, cache=True)), "s", at_most=0.5)
    size = len(turn_strip(trace, cache=True).html.encode()) / MEGABYTE
    figure("The size of that strip", size, "MB", at_most=2)

    heading("In a notebook, on chat, with the trace shown")
    _, short, long = seconds_of_cells(IMPORTS, CELL.format(steps=small), CELL.format(steps=large))
    figure(f"{small} steps", short, "s")
    figure(f"{large} steps in a cell", long, "s", at_most=5)
