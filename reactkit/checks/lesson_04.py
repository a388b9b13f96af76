"""Checks for lesson 04: one agent, written as a loop, as a recursion and as a class."""

from collections import Counter
from collections.abc import Sequence
from inspect import currentframe
from typing import Any

from reactkit.agent.loop import AgentLoop
from reactkit.agent.observation import MAX_CHARS, format_observation
from reactkit.agent.protocols.text import RULES
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.reply import Message
from reactkit.agent.trace import Result, Trace, Turn
from reactkit.checks.compare import same, shorten, show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial

# The tools that the model calls in each turn before it answers, and the turn budget.
type Plan = Sequence[Sequence[str]]
RUNS: list[tuple[Plan, int]] = [
    ([], 10),
    ([["count"]], 10),
    ([["count"], ["inspect"], ["read"]], 10),
    ([["count", "inspect", "count"], ["count"]], 3),  # the answer comes in the last turn allowed
    ([["count"]] * 5, 4),
    ([["count"]] * 11, 12),  # more than the default budget
]


class ServiceDown(ConnectionError):
    """The scripted model's service has failed."""


class Script:
    """A model that follows a plan, and fails the case at the first request that is not right."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.ran: list[tuple[str, int]] = []

        def count(box: int) -> object:
            """Count the parts in a box."""
            return self._run("count", box)

        def inspect(box: int) -> object:
            """Inspect a box."""
            return self._run("inspect", box)

        def read(box: int) -> object:
            """Read the papers in a box."""
            return self._run("read", box)

        self.tools = ToolRegistry([count, inspect, read])

    def start(self, plan: Plan, max_turns: int, *, fails: bool = False) -> str:
        """Get ready for a run, and describe it. If it `fails`, an error replaces the answer."""
        rng = self.trial.rng
        self.steps = [[(name, rng.randrange(10, 99)) for name in names] for names in plan]
        self.task = f"Check shelf {rng.randrange(100, 999)}."
        self.final = f"It holds {rng.randrange(100, 999)} parts."
        self.max_turns, self.fails = max_turns, fails
        self.finishes = len(plan) < max_turns
        self.requests = min(len(plan) + 1, max_turns)
        self.depths: list[int] = []  # of the call stack, at each request
        self.history: list[Message] = []
        self.ran.clear()
        calls = "one tool call" if plan else "no tool calls"
        if len(plan) > 1:
            calls = f"{sum(map(len, plan))} tool calls in {len(plan)} turns"
        ending = "raises an error" if fails else f"answers {self.final!r}"
        return f"a model that makes {calls} and then {ending}, with a budget of {max_turns} turns"

    def ask(self, messages: list[Message]) -> str:
        asked = len(self.depths)
        why = "The model has already answered, so the run is over."
        if not self.finishes:
            why = "Each request is one turn. Stop when the budget is used up."
        expected = f"requests: {self.requests}"
        self.trial.require(asked < self.requests, expected=expected, got="one more", why=why)
        self._read_opening(messages)
        self._read_history(messages[2:], f"request {asked + 1}")
        self.depths.append(_stack_depth())

        if asked == len(self.steps):
            if self.fails:
                raise ServiceDown("The model's service is down.")
            return f"Thought: Now I know.\nFinal Answer: {self.final}"
        form = "Action: {}(box={})" if asked % 2 else "Action: {}({})"
        calls = self.steps[asked]
        text = "\n".join(["Thought: I will look.", *(form.format(*call) for call in calls)])
        self.history.append({"role": "assistant", "content": text})
        self.history += [{"role": "user", "content": f"Observation: {_text(*c)}"} for c in calls]
        return text

    def confirm_turns(self) -> None:
        """After the run: was the model asked often enough, and did each tool run once?"""
        asked = len(self.depths)
        why = "The run ended too soon. Go on until there is an answer or the budget is used up."
        if not asked:
            why = (
                "Call the `ask` that is passed in, not the notebook's. In a class it is `self.ask`."
            )
        elif asked == self.max_turns - 1:
            why = "The run ended one turn early. A budget of n turns allows n requests."
        self.trial.equal(asked, self.requests, why, what="requests")
        # The model never reads the results of its last turn, so those calls may be left out.
        if self.ran != self.calls(asked - 1):
            why = "Run each call exactly once. A tool may change something."
            self.trial.equal(self.ran, self.calls(asked), why, what="tool runs")

    def confirm_answer(self, got: object, if_none: str = NO_RETURN) -> None:
        self.confirm_turns()
        if self.finishes:
            why = if_none if got is None else "Return the reply's `answer`, without its label."
            self.trial.equal(got, self.final, why)
        else:
            self.trial.equal(got, None, "When the turns run out there is no answer: return None.")

    def calls(self, turns: int) -> list[tuple[str, int]]:
        return [call for step in self.steps[:turns] for call in step]

    def _run(self, name: str, box: int) -> object:
        self.ran.append((name, box))
        return _value(name, box)

    def _read_opening(self, messages: list[Message]) -> None:
        trial = self.trial
        why = "The buffer is one flat list of dicts. To add a list of messages to it, use + or +=."
        for message in messages if isinstance(messages, list) else [None]:
            if not isinstance(message, dict):
                if isinstance(message, Result):
                    why = "A `Result` is not a message. `report` turns results into messages."
                got = f"a list that holds {message!r}" if message else show(messages)
                trial.require(False, expected="a list of messages", got=got, why=why)
        why = "Every request starts with the system prompt and the task. Send the whole buffer."
        roles = [message.get("role") for message in messages[:2]]
        trial.equal(roles, ["system", "user"], why, what="the first two roles")
        prompt = str(messages[0].get("content"))
        for part, name in [(self.tools.describe(), "tools.describe()"), (RULES, "RULES")]:
            if part not in prompt:
                why = "Make the prompt in each run, from RULES and the `tools` that were passed in."
                expected = f"a system prompt that holds {name}"
                trial.require(False, expected=expected, got=shorten(repr(prompt), 200), why=why)
        why = "Each run starts a new buffer, whose second message is the task that was passed in."
        trial.equal(messages[1].get("content"), self.task, why, what="the task")

    def _read_history(self, got: list[Message], when: str) -> None:
        for place, wanted in enumerate(self.history):
            message = got[place] if place < len(got) else None
            if not same(message, wanted):
                why = _about_a_message(message, wanted, self.history[place - 1])
                self.trial.equal(message, wanted, why, what=f"message {place + 3} of {when}")
        why = "Add the model's text once, and one observation for each call. Add nothing else."
        self.trial.equal(len(got) + 2, len(self.history) + 2, why, what=f"messages in {when}")


def _value(name: str, box: int) -> object:
    """A number, some data, or a text that is too long: the formatter treats each differently."""
    values = {"count": 3 * box, "inspect": {"box": box, "sealed": True}}
    return values.get(name) or f"Paper {box}. " * (MAX_CHARS // 8)


def _text(name: str, box: int) -> str:
    return format_observation(_value(name, box))


def _about_a_message(got: Message | None, wanted: Message, before: Message) -> str:
    if wanted["role"] == "assistant":
        return "The model's own reply comes before its results: the whole text, as `assistant`."
    if got is None and before["role"] == "user":
        return "This reply had several calls. Run every one, and add a message for each."
    if got is None:
        return "The observation is missing, so the model never learns what the tool returned."
    content = str(got.get("content"))
    if got.get("role") != "user":
        return "An observation comes from our side of the conversation, the `user`."
    if not content.startswith("Observation: "):
        return "The prompt promised the model a line that starts with `Observation: `."
    if content.count("Observation: ") > 1:
        return "Give each result one label, and a message of its own."
    if "'sealed'" in content or len(content) > len(wanted["content"]) + 100:
        return "This result did not go through `format_observation`."
    return "Report the result of every call, in the order of the calls."


def _stack_depth() -> int:
    depth, frame = 0, currentframe()
    while frame:
        depth, frame = depth + 1, frame.f_back
    return depth


def _crash(error: Exception) -> str:
    said = str(error)
    if isinstance(error, IndexError):
        return "A reply with an answer has no calls, so it has no first call."
    if "No tool is named" in said:
        return "Use the `tools` that were passed in, not those of the notebook."
    if "Bad arguments" in said:
        return "Pass on all of the call's `args` and all of its `kwargs`, each one unpacked."
    if "'Tool' object is not callable" in said:
        return "A registry is not a dictionary of functions. Run a tool with its `call` method."
    if "unhashable" in said:
        return "Count the names of the calls, and not the calls themselves."
    if "concatenate list" in said:
        return "`+` joins a list to a list. Put a single message in [ ] first."
    return ""


@exercise(
    "whole-agent",
    praise="All five ingredients are there, and it works with any tools and any task.",
    nudge='The cell under "One search is not enough" takes one turn. Which of its lines repeat?',
    outline="""Make the system prompt, and a list with it and the task.
        Repeat max_turns times:
            ask, and append the text as an assistant message
            parse the text; if it has an answer, return the answer
            for each of its calls:
                run it with tools.call, and format the value
                append the observation as a user message
        After the loop, return None.""",
    forbid=[AgentLoop],
)
def whole_agent(trial: Trial, answer: Any) -> None:
    script = Script(trial)
    for plan, max_turns in RUNS:
        with trial.case(script.start(plan, max_turns), crash=_crash):
            script.confirm_answer(answer(script.ask, script.task, script.tools, max_turns))


@exercise(
    "recursive-agent",
    praise="The buffer and the budget have become arguments, and nothing else has changed.",
    nudge="There are two ways to end without calling yourself. Which one comes before you ask?",
    outline="""If no turns are left, return None.
        Ask, and parse the text. If it has an answer, return the answer.
        Make a new list: the old messages, the assistant's text, and the report of its calls.
        Return what take_turns gives for that list, with one turn fewer.""",
    forbid=[AgentLoop],
)
def recursive_agent(trial: Trial, answer: Any) -> None:
    script = Script(trial)
    system = {"role": "system", "content": f"{script.tools.describe()}\n\n{RULES}"}
    for plan, turns_left in [*RUNS, ([], 0)]:
        with trial.case(script.start(plan, turns_left), crash=_crash):
            start = [dict(system), {"role": "user", "content": script.task}]
            got = answer(script.ask, start, script.tools, turns_left)
            lost = "The answer was lost on its way back. Return what the inner call returns."
            script.confirm_answer(got, lost if plan else NO_RETURN)
            why = "`append` and `+=` change the caller's list. Make a new one."
            trial.equal(len(start), 2, why, what="messages in the list that was passed in")
            trial.require(
                script.depths == sorted(set(script.depths)),
                expected="each turn inside the call that took the turn before",
                got="several turns in one call",
                why="This is a loop. Take one turn, and let the function call itself for the rest.",
            )


@exercise(
    "traced-loop",
    praise="Every run now leaves a record, even a run that ends in an error.",
    nudge="Start from your `agent`. Where does it return? Each of those places needs a reason.",
    outline="""run: make the opening messages, and put a new Trace in self.trace.
        Repeat self.max_turns times:
            ask, parse, and run the calls
            append a Turn to self.trace.turns
            add the assistant's text and the report to the messages
            if there is an answer, set the stop reason and return the trace
        After the loop, set the other stop reason and return the trace.
        summary: read all three values from self.trace.""",
    forbid=[AgentLoop],
)
def traced_loop(trial: Trial, answer: Any) -> None:
    script = Script(trial)
    for plan, max_turns in RUNS:
        with trial.case(script.start(plan, max_turns), crash=_crash):
            _follow_a_traced_run(script, answer(script.ask, script.tools, max_turns))

    with trial.case("two tasks, one after the other, on the same object", crash=_crash):
        loop = answer(script.ask, script.tools, 3)
        for plan in ([["inspect"], ["count"]], [["count"]]):
            script.start(plan, 3)
            _follow_a_traced_run(script, loop)

    with trial.case(script.start([["count"], ["inspect"]], 10, fails=True), crash=_crash):
        loop = answer(script.ask, script.tools, 10)
        try:
            got = loop.run(script.task)
        except ServiceDown:
            why = "Put the trace in `self.trace` before the first turn, and add to it as you go."
            trial.equal(len(loop.trace.turns), 2, why, what="turns in self.trace after the error")
        else:
            why = "Let the error pass. The caller needs to know that the service failed."
            trial.require(False, expected="the error", got=show(got), why=why)


def _follow_a_traced_run(script: Script, loop: Any) -> None:
    trial = script.trial
    trace = loop.run(script.task)
    script.confirm_turns()
    if not isinstance(trace, Trace):
        why = NO_RETURN if trace is None else "Return the whole trace. The answer is inside it."
        trial.require(False, expected="a Trace", got=show(trace), why=why)
    why = "Each run needs a new `Trace(task)`, kept in `self.trace`."
    trial.equal(trace.task, script.task, why, what="trace.task")
    trial.equal(loop.trace.task, script.task, why, what="self.trace.task")
    why = "Add one `Turn` for each request, including the one that gives the answer."
    trial.equal(len(trace.turns), script.requests, why, what="turns in the trace")
    for turn in trace.turns:
        whole = isinstance(turn, Turn) and hasattr(turn.reply, "calls")
        why = "A `Turn` holds the parsed reply, and the list that `run_calls` gave."
        whole = whole and all(hasattr(result, "call") for result in turn.results)
        trial.require(whole, expected="Turn(reply, results)", got=show(turn), why=why)
    calls = script.calls(script.requests)
    why = "Each `Turn` holds the results of its own calls."
    texts = [result.text for result in trace.results]
    trial.equal(texts, [_text(*call) for call in calls], why, what="results in the trace")

    reason = "finished" if script.finishes else "max_turns"
    why = "A run is finished if the model answered, even in its last turn. If not, it ran out."
    trial.equal(trace.stop_reason, reason, why, what="stop_reason")
    why = "The last `Turn` holds the reply with the answer."
    trial.equal(trace.answer, script.final if script.finishes else None, why, what="trace.answer")

    counts = dict(Counter(name for name, _ in calls))
    summary = {"stop_reason": reason, "turns": script.requests, "calls": counts}
    why = "Give these three keys for the latest run. Under `calls`, count each tool by its name."
    trial.equal(loop.summary(), summary, why, what="summary()")
