"""The toy model: read the request, decide, let the quirks interfere, write the reply.

It is pure. It sees nothing but the request, and the same request and seed give the same reply.
"""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from reactkit.toy.assigning import understands
from reactkit.toy.deciding import decide, summarise
from reactkit.toy.delegating import or_delegate
from reactkit.toy.dialect import Dialect, dialect_of
from reactkit.toy.filling import fill, is_finish, needed
from reactkit.toy.memos import REQUEST
from reactkit.toy.move import Move, Situation
from reactkit.toy.plan import Plan
from reactkit.toy.plans import PLANS
from reactkit.toy.plans.values import arguments_for
from reactkit.toy.prompt import Completion, Prompt, ToolSpec
from reactkit.toy.quirks import Quirk
from reactkit.toy.reading import instructions, read
from reactkit.toy.reporting import finish_call
from reactkit.toy.searching import decide_or_search
from reactkit.toy.transcript import pasted_steps
from reactkit.toy.writing import as_native, as_text


class ToyModel:
    """A callable from `Prompt` to `Completion`. Your own `plans` are tried before the built-in."""

    def __init__(
        self, seed: int = 0, quirks: Iterable[Quirk] = (), plans: Iterable[Plan] = ()
    ) -> None:
        self.seed = seed
        self.quirks = tuple(quirks)
        self.plans = (*plans, *PLANS)

    def __call__(self, prompt: Prompt) -> Completion:
        last = prompt.entries[-1] if prompt.entries else None
        if last and last.role == "user" and REQUEST.match(last.text):
            return self._summary(replace(prompt, entries=prompt.entries[:-1]), last.text)
        prompt = _with_withdrawn_tools(prompt)
        seen = self._read(prompt)
        move = self._with_quirks(replace(self._decide(seen, prompt), seen=seen))
        if move.refused:
            return Completion(move.answer or "", refused=True)
        if prompt.tools:
            move = _as_allowed(move, prompt)
            return as_native(move, reasons=prompt.reasons)

        dialect = _dialect(prompt, seen)
        move = replace(move, calls=move.calls if dialect.several else move.calls[:1])
        text = as_text(move, dialect, prompt.entries[-1].text if prompt.entries else "")
        return replace(as_native(move, reasons=prompt.reasons), text=text, calls=())

    def _read(self, prompt: Prompt) -> Situation:
        return read(prompt, self.seed, lambda task: understands(task, self.plans))

    def _summary(self, prompt: Prompt, request: str) -> Completion:
        """The transcript is the messages before the request, or is pasted into it."""
        seen = self._read(prompt)
        seen = replace(seen, steps=(*seen.steps, *pasted_steps(request)))
        move = replace(summarise(seen, self.plans), seen=seen)
        reply = as_native(move, reasons=prompt.reasons)
        if prompt.tools:
            return reply
        return replace(reply, text=as_text(move, replace(_dialect(prompt, seen), finish=""), ""))

    def _decide(self, seen: Situation, prompt: Prompt) -> Move:
        move = or_delegate(decide_or_search(seen, self.plans), seen)
        if move.calls and prompt.tools and prompt.tool_choice == "none":
            if not seen.steps:
                return decide(replace(seen, tools=()), self.plans)
            answer = f"I failed. I could not finish. So far I found: {seen.steps[-1].observation}"
            return Move("I may not call any more tools.", answer=answer, failed=True)
        return move

    def _with_quirks(self, move: Move) -> Move:
        for place, quirk in enumerate(() if move.careful else self.quirks):
            seen = move.seen
            changed = quirk(move, Random(f"{seen.seed} {seen.turns} {place}"))
            if not isinstance(changed, Move):
                raise TypeError(
                    f"A quirk takes (move, rng) and returns a move, but one returned {changed!r}."
                )
            move = replace(changed, seen=seen)
        return move


def _with_withdrawn_tools(prompt: Prompt) -> Prompt:
    """Tools taken away in the middle of a task mean "answer now". Their results still count."""
    if prompt.tools:
        return prompt
    replies = [entry for entry in prompt.entries if entry.role == "assistant"]
    if not replies or not replies[-1].calls:
        return prompt
    used = {
        call.name: ToolSpec(call.name, "", {"properties": {name: {} for name in call.kwargs}})
        for reply in replies
        for call in reply.calls
    }
    return replace(prompt, tools=tuple(used.values()), tool_choice="none")


def _dialect(prompt: Prompt, seen: Situation) -> Dialect:
    """A format may be shown in the instructions, or later: in an example, or in a complaint."""
    text = instructions(prompt)
    if dialect_of(text).shape is None and seen.tools:
        text = "\n".join([text, *(entry.text for entry in prompt.entries[:20])])
    dialect = dialect_of(text)
    finish = next((tool.name for tool in seen.tools if is_finish(tool)), "")
    last = next((e.text for e in reversed(prompt.entries) if e.role == "assistant"), "")
    if finish and not (dialect.final and finish in last):  # if that did not end it, use the label
        return replace(dialect, finish=finish, final="")
    return replace(dialect, finish="") if finish else dialect


def _as_allowed(move: Move, prompt: Prompt) -> Move:
    """Finish through a finish tool if there is one, and obey `tool_choice` and `parallel`."""
    seen, choice = move.seen, prompt.tool_choice
    if choice == "none":
        return replace(move, calls=())
    finish = next(filter(is_finish, prompt.tools), None)
    if finish and move.answer is not None:
        finished = any(s.call.name == finish.name and not s.failed for s in seen.steps[-1:])
        if not finished or choice != "auto":
            move = replace(move, calls=(finish_call(finish, move),), answer=None)
    if choice != "auto":
        allowed = [choice] if isinstance(choice, ToolSpec) else prompt.tools
        calls = tuple(call for call in move.calls if call.name in {tool.name for tool in allowed})
        if not calls:  # it must call something, so it does, however little sense that makes
            last = seen.steps[-1].call.name if seen.steps else ""
            tool = next((tool for tool in allowed if tool.name == last), allowed[0])
            values = arguments_for(tool, seen.task) or dict.fromkeys(needed(tool), seen.task)
            calls = (fill(tool, values, move.thought),)
        move = replace(move, calls=calls, answer=None)
    return move if prompt.parallel else replace(move, calls=move.calls[:1])
