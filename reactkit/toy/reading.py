"""Read a request: which tools there are, what the task is, and what has happened so far."""

import re
from collections.abc import Callable

from reactkit.toy import words
from reactkit.toy.move import Situation, Step
from reactkit.toy.plan import Task
from reactkit.toy.prompt import Prompt, ToolSpec
from reactkit.toy.repair import values
from reactkit.toy.toollist import listed_tools, with_parameters
from reactkit.toy.transcript import Said, events, without_history

# A later message that comments on the work, rather than asking for something new.
NUDGE = re.compile(
    r"\b(?:continue|go on|carry on|keep going|proceed|try|retry|already|repeat\w*|circles?|stuck"
    r"|loop\w*|error|wrong|failed|evidence|format|parse|finish\w*|final answer|next step|move on"
    r"|your reply|could not|invalid|unreadable|are you sure"
    r"|not (?:done|true|right)|you (?:have|are|did|said|keep|must)|action|tool|stop \w+ing)\b",
    re.IGNORECASE,
)
CHANGE = re.compile(r"\b(?:instead|actually|i meant?|(?:what|how) about|make (?:it|that))\b", re.I)
OBJECTION = re.compile(r"\b(?:stop|cancel|never|do not|don.t|give up|forget)\b", re.IGNORECASE)
FINISH = re.compile(r"finish|final_?answer")
AMENDING = "instead meant mean make no not wait room order stop forget"


def instructions(prompt: Prompt) -> str:
    """The text that may list tools and show a format. A tool's result is never part of it."""
    return "\n\n".join(filter(None, _system_and_opening(prompt)))


def _system_and_opening(prompt: Prompt) -> tuple[str, str]:
    opening = next((e.text for e in prompt.entries if e.role == "user"), "")
    system = "\n\n".join(entry.text for entry in prompt.entries if entry.role == "system")
    return system.replace("\r\n", "\n"), without_history(opening).replace("\r\n", "\n")


def _listed(prompt: Prompt) -> tuple[ToolSpec, ...]:
    """A heading in the system message does not make a list of the user's own words."""
    system, opening = _system_and_opening(prompt)
    told = () if listed_tools(opening) else listed_tools(system)
    return told or listed_tools(instructions(prompt))


def read(prompt: Prompt, seed: int, understands: Callable[[Task], bool]) -> Situation:
    tools = prompt.tools or _listed(prompt)
    task = before = result = answer = progress = ""
    steps: list[Step] = []
    turns, nudged_at = 0, None
    for event in events(prompt):
        if isinstance(event, Step):
            steps.append(event)
            if FINISH.fullmatch(event.call.name) and not event.failed:  # so the task is over
                answer = next(iter(values(event.call)), answer)
        elif event.kind == "memo":
            progress = f"{progress}\n{event.text}".strip()
        elif event.kind != "user":
            turns, answer = turns + 1, event.text
        elif task and _is_nudge(event, Task(event.text, tools, task, answer), understands):
            nudged_at = len(steps)
        else:
            progress = "" if task else progress  # it was about the task before
            before, result, task = task, answer, _amended(task, event.text)
            steps, turns, nudged_at, answer = [], 0, None, ""
    tools = tuple(tool if tool.parameters else _learned(tool, steps) for tool in tools)
    run = f"{seed} {prompt.seed} {task}"
    given = "" if tools else f"{instructions(prompt)}\n{before}\n{task}"
    return Situation(
        task, tools, tuple(steps), turns, nudged_at, before, result, run, progress, given
    )


def _learned(tool: ToolSpec, steps: list[Step]) -> ToolSpec:
    errors = (step.observation for step in steps if step.failed and step.call.name == tool.name)
    return with_parameters(tool, errors)


def _is_nudge(said: Said, note: Task, understands: Callable[[Task], bool]) -> bool:
    """Does a later message only comment on the task in hand, or does it set another?"""
    is_working = not note.result
    if note.text == note.before:
        return is_working
    if _amended(note.before, note.text) != note.text:
        return False
    if NUDGE.search(said.whole):
        return (is_working and not CHANGE.search(note.text)) or not understands(note)
    objects = CHANGE.search(note.text) or OBJECTION.search(note.text)
    return is_working and not objects and not understands(note)


def _amended(task: str, note: str) -> str:
    """The old task with a new number, file or name in it, if that is all that the note gives."""
    for find in (words.FILE.findall, words.NUMBER.findall, lambda t: words.names(t, AMENDING)):
        old, new = find(task), find(note)
        rest = note.replace(new[0], "") if new else note
        is_short = CHANGE.search(note) or note.lower().startswith("and ")
        if old and new and is_short and not words.strays(rest, f"{AMENDING} {task}"):
            fresh = [value for value in new if value not in old]
            if len(fresh) == 1 and not re.search(r"\b(?:who|when|where|which)\b", rest, re.I):
                return task.replace(old[-1], fresh[0])
    return note
