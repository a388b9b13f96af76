"""Client CPU for each step of a run: AgentLoop beside the Python frameworks.

A scripted model in this process asks for one tool call at a time. Each client runs in another
process (`overhead_clients.py`), and measures its own CPU time after its imports and a warm-up.
REACTKIT_FRAMEWORKS picks the frameworks; by default they all run.
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measure import run
from benchmarks.report import figure, heading
from reactkit.agent.reply import Call
from reactkit.frameworks import FRAMEWORKS, chosen
from reactkit.frameworks.privacy import child_environment
from reactkit.frameworks.runner import drive, job
from reactkit.toy import Completion, Prompt, ScriptedLLM
from reactkit.toy.server import serving

CLIENTS = Path(__file__).with_name("overhead_clients.py").resolve()
GOALS = {40: 0.5, 400: 0.25}  # steps: the most, as a share of the fastest framework


def counter(prompt: Prompt) -> Completion:
    """Its answer says how many results the last request held, so a dropped one is noticed."""
    task = next(entry.text for entry in prompt.entries if "Count to " in entry.text)
    steps = int(task.partition("Count to ")[2].partition(".")[0])
    done = sum(entry.role == "tool" for entry in prompt.entries)
    if done >= steps:
        return Completion(f"Counted {done}.")
    tool = next(tool for tool in prompt.tools if tool.name.endswith("add_one"))
    return Completion("", (Call(tool.name, kwargs={"number": done}),))


def measure(name: str, address: str, lengths: list[int]) -> dict[int, list[float]]:
    """By the length of the run, the milliseconds per step of each run."""
    order = job(json.dumps([name, lengths]), address)
    if name == "reactkit":
        with tempfile.TemporaryDirectory() as home:
            environment = child_environment(Path(home)) | order["variables"]
            printed = run(sys.executable, CLIENTS, order["task"], env=environment)
    else:
        [outcome] = drive(FRAMEWORKS[name], CLIENTS, [order], deadline=3600)
        if outcome.keys() != {"printed"}:
            raise RuntimeError(f"{name} failed: {outcome}")
        printed = outcome["printed"]
    return dict(zip(lengths, json.loads(printed.splitlines()[-1]), strict=True))


def main(quick: bool) -> None:
    names = [name for name in chosen() if not FRAMEWORKS[name].on_node][: 1 if quick else None]
    if not names:
        raise RuntimeError("REACTKIT_FRAMEWORKS names no Python framework to compare with.")
    goals = {4: 0.5} if quick else GOALS

    heading("CPU for a step")
    found: dict[int, dict[str, float]] = {steps: {} for steps in goals}
    with serving(ScriptedLLM(counter)) as address:
        for name in ["reactkit", *names]:
            for steps, times in measure(name, address, list(goals)).items():
                found[steps][name] = median(times)
                note = f"the median of {len(times)}"
                figure(f"{name}, {steps} steps", found[steps][name], "ms", note=note)
    for steps, goal in goals.items():
        fastest = min(names, key=found[steps].__getitem__)
        share = found[steps]["reactkit"] / found[steps][fastest]
        label = f"AgentLoop against the fastest framework, {steps} steps"
        figure(label, share, "times", at_most=goal, note=fastest)
