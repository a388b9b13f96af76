"""Tools that no plan knows, each described in two ways, among the tools of the worlds.

A paragraph of one_step.txt has the two descriptions, and then questions with the arguments that
they call for. A question with no arrow must be declined, with no call.
"""

from pathlib import Path

import pytest

from reactkit import AgentLoop, ToyLLM, calculator
from reactkit.worlds import Encyclopedia, Hotel, KVStore, OrderDesk, Workspace

TEXT = Path(__file__).with_name("one_step.txt").read_text(encoding="utf-8")
PARAGRAPHS = [paragraph.splitlines() for paragraph in TEXT.split("\n\n")]
CASES = [
    pytest.param(place, line[2:], id=line[2:])
    for place, lines in enumerate(PARAGRAPHS)
    for line in lines[2:]
]


def tool(line):
    signature, description = line.split(") ", 1)
    made = {}
    exec(f"def {signature}):\n    {description!r}\n    return 'Here it is.'", made)
    return made[signature.partition("(")[0]]


@pytest.mark.parametrize("kit", [0, 1])
@pytest.mark.parametrize(("place", "case"), CASES)
def test_one_step(kit, place, case):
    question, arrow, wanted = case.partition(" =>")
    own = [tool(PARAGRAPHS[place - back][kit]) for back in range(5)]
    worlds = [Encyclopedia(), Hotel(), KVStore(), OrderDesk(), Workspace()]
    tools = [calculator, *(t for world in worlds for t in world.tools.values()), *own]
    trace = AgentLoop(ToyLLM().client(), tools, protocol="chat").run(question)
    calls = [
        (call.name, ", ".join(str(v).removesuffix(".0") for v in call.kwargs.values()))
        for call in trace.calls
    ]
    if arrow:
        assert (calls[-1:], trace.answer) == ([(own[0].__name__, wanted.strip())], "Here it is.")
    else:
        assert own[0].__name__ not in dict(calls)
        assert trace.answer.startswith("I cannot read this.")
