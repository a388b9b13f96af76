"""Score a real model on HotpotQA. Each finished question is saved, and never paid for twice."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from reactkit.agent.loop import AgentLoop
from reactkit.agent.protocols import TextProtocol
from reactkit.agent.trace import Trace
from reactkit.connection import Connection, TokenCapReached
from reactkit.logs import read_log, save_trace
from reactkit.logs.files import FileName, log_file, write_private
from reactkit.paper import metrics
from reactkit.paper.data import PaperError, from_extra
from reactkit.paper.fever import MAX_TURNS
from reactkit.paper.hotpot import Hotpot, Question

INSTRUCTIONS = (
    "Answer the question from the encyclopedia. Your answer is compared word by word with a short "
    "one, so give only a name, a date, a few words, or yes or no. Never answer with a sentence."
)
RULES = """\
In each turn, write one Thought and one Action, and then stop. An Action is Search[title],
Lookup[keyword] or Finish[answer]. Never write an Observation. An invented example:

Question: In which town was the designer of the Orlen Bridge born?
Thought: I need the bridge's designer, and then their birthplace.
Action: Search[Orlen Bridge]
Observation: The Orlen Bridge is a footbridge designed by Mira Tolvane.
Thought: The designer is Mira Tolvane.
Action: Search[Mira Tolvane]
Observation: Mira Tolvane is an engineer.
Thought: The opening does not say where she was born. The rest of the page may.
Action: Lookup[born]
Observation: (Result 1 / 1) She was born in Kestwick.
Thought: She was born in Kestwick.
Action: Finish[Kestwick]"""


@dataclass(frozen=True, slots=True, repr=False)
class Evaluation:
    """The runs so far, one for each of the first questions. A run with no answer scores 0."""

    questions: Sequence[Question]
    traces: Sequence[Trace]
    folder: Path
    stopped: str = ""  # what the token cap said, if it ended the run

    @property
    def answers(self) -> list[tuple[str, str]]:
        """Each answer, with the right one."""
        pairs = zip(self.traces, self.questions, strict=False)
        return [(trace.answer or "", question.gold) for trace, question in pairs]

    @property
    def exact_matches(self) -> list[bool]:
        return [metrics.exact_match(answer, gold) for answer, gold in self.answers]

    @property
    def f1_scores(self) -> list[float]:
        return [metrics.f1(answer, gold) for answer, gold in self.answers]

    def __repr__(self) -> str:
        done = len(self.traces)
        tokens = sum(trace.usage.total_tokens for trace in self.traces)
        lines = [f"{done} of {len(self.questions)} questions, {tokens:,} tokens, in {self.folder}"]
        if done:
            right = sum(self.exact_matches)
            low, high = metrics.wilson(right, done)
            lines += [
                f"Exact match {right / done:.1%} (95% interval: {low:.1%} to {high:.1%})",
                f"F1 {fmean(self.f1_scores):.1%}",
                "These pages are a small closed set. Do not compare the scores with the paper's.",
            ]
        if self.stopped:
            lines += ["The token cap ended the run. The next evaluate() goes on.", self.stopped]
        return "\n".join(lines)


def evaluate(
    llm: Connection,
    hotpot: Hotpot,
    *,
    limit: int = 20,
    max_turns: int = MAX_TURNS,
    folder: FileName = "hotpot-runs",
) -> Evaluation:
    """Run the first `limit` questions, or as many as the connection's token cap allows."""
    if llm.is_toy:
        raise PaperError("The toy cannot read these questions. Name a real model in connect().")
    if not isinstance(limit, int) or limit < 1:
        raise ValueError(f"limit must be a whole number, at least 1, not {limit!r}.")
    questions = hotpot.questions[:limit]
    home = _home(llm, hotpot, max_turns, Path(folder).expanduser())
    traces: list[Trace] = []
    with from_extra("tqdm.auto").tqdm(total=len(questions), unit="question") as bar:
        for question in questions:
            path = home / f"{_digest(question.text)}.json"
            if not path.exists():
                try:
                    save_trace(_agent(llm, hotpot, max_turns).run(question.text), path)
                except TokenCapReached as cap:
                    return Evaluation(questions, traces, home, str(cap))
            traces.append(read_log(path))
            bar.set_postfix_str(f"{llm.spent.total_tokens:,} tokens spent", refresh=False)
            bar.update()
    return Evaluation(questions, traces, home)


def _agent(llm: Connection, hotpot: Hotpot, max_turns: int) -> AgentLoop:
    protocol = TextProtocol(RULES) if llm.protocol == "text" else llm.protocol
    tools = hotpot.reader().tools
    return llm.agent(tools, protocol=protocol, instructions=INSTRUCTIONS, max_turns=max_turns)


def _home(llm: Connection, hotpot: Hotpot, max_turns: int, folder: Path) -> Path:
    """A folder for this very setup, so that the runs of two setups never mix in one score."""
    setup = {
        "model": llm.model,
        "address": _digest(llm.address),
        "protocol": llm.protocol,
        "settings": _digest(llm.settings),
        "max_turns": max_turns,
        "prompt": _digest([INSTRUCTIONS, RULES]),
        "pages": _digest(dict(hotpot.pages)),
    }
    name = re.sub(r"\W+", "-", llm.model)[:60]
    home = folder / f"{name}-{_digest(setup)}"
    # This also finds a folder that cannot be written to, before any token is spent.
    with log_file("write", home / "setup.json") as path:
        home.mkdir(parents=True, exist_ok=True)
        write_private(path, json.dumps(setup, indent=1) + "\n")
    return home


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()[:12]
