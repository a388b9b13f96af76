"""Turn any way of keeping a history (messages, one growing string, native calls) into events."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from reactkit.agent.errors import ParseError
from reactkit.agent.parser import parse_reply
from reactkit.agent.reply import Call
from reactkit.toy.memos import HEADING, read_memo
from reactkit.toy.move import Step
from reactkit.toy.prompt import Prompt
from reactkit.toy.toollist import ENTRY, listed_tools
from reactkit.toy.words import SENTENCE_END

LABEL = re.compile(
    r"^[ \t#>*-]{0,8}(thought|action|observation|final answer|final|answer|question"
    r"|(?:current |new |your )?task|user|human|q)(?: \d+)?\**[:：]\**[ \t]*",
    re.IGNORECASE | re.MULTILINE,
)
# A growing string may put a speaker before a label, or forget the line break before it.
RUN_ON = re.compile(
    r"(?:^(?:Assistant|AI|User|Human|Tool): |(?<=[)\]?.]))"
    r"(?=(?:Thought|Action|Observation|Final Answer|Final)(?: \d+)?:)|\nAssistant:\Z",
    re.MULTILINE,
)
KINDS = {"thought": "thought", "action": "action", "observation": "observation"}
KINDS |= dict.fromkeys(("final answer", "final", "answer"), "final")
OBSERVATION = re.compile(r"^Observation(?: \d+)?:[ \t]*", re.IGNORECASE | re.MULTILINE)
WRAPPER = re.compile(r"(?:tool |function )?(?:result|output|response)(?: of \S+)?:\s*", re.I)
BEGIN = re.compile(r"(?:begin|start|go)[.!]?", re.IGNORECASE)
FINISH = re.compile(r"\W*(?:finish|final_answer)\b", re.IGNORECASE)
ERROR = re.compile(
    r"\W*(?:(?:an |tool |http )?\w*(?:error|exception)\b|traceback|failed|invalid|bad arg|[45]\d\d "
    r"(?-i:[A-Z])|unknown (?:tool|action)|no (?:such )?tool|\S+ (?:failed|is not a valid tool)"
    r"|(?:sorry, )?(?:i )?(?:could|can|did) ?n.?t (?:parse|read|understand|find an action)"
    r"|no (?:valid )?action|unreadable|your (?:last )?(?:reply|response)|please .{0,40}format)",
    re.IGNORECASE,
)
# Sentences that tell the model how to behave, as opposed to what to do.
INSTRUCTION = re.compile(
    r"^(?:you are|you have|you can|you may|you must|begin\b|(?:now )?begin|assistant:|a:$"
    r"|here (?:is|are) .*example|examples?\b|or\b|(?:let's )?think step|when you"
    r"|this is (?:the expected|very))"
    r"|\b(?:format|thought|observation|final answer|tools)\b|\baction:|:$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Said:
    """The user's words, a summary or notes, or a reply: its answer, or else just a turn taken."""

    kind: Literal["user", "answer", "turn", "memo"]
    text: str = ""
    whole: str = ""  # the user's message, with any rules that were taken out of `text`


type Event = Said | Step

TURN = Said("turn")


def events(prompt: Prompt) -> Iterator[Event]:
    """A call becomes a step only when its result is there, so a dropped result is asked again."""
    by_id: dict[str, tuple[Call, bool]] = {}
    waiting: deque[Call] = deque()  # written calls, which have only their order to go by
    expects_result = False
    # With no request from the user, the task is in the system message.
    opening = next((entry.text for entry in prompt.entries if entry.role == "user"), "Begin")
    speaker = "system" if BEGIN.fullmatch(opening) else "user"
    asked = ""
    for entry in prompt.entries:
        text = entry.text.replace("\r\n", "\n").lstrip("\ufeff").strip()
        if entry.role == "assistant":
            forgotten = prompt.reasons and not entry.reasoning
            by_id |= {call.id: (call, forgotten) for call in entry.calls}
            waiting.clear()
            parts = () if entry.calls else _reply_parts(text)
            expects_result = any(kind == "action" for kind, _ in parts)
            if entry.calls or expects_result:
                yield TURN
                yield from _steps(parts, waiting)
            else:
                yield Said("answer", parts[-1][1] if parts else "")
        elif entry.role == "tool" and entry.call_id in by_id:
            call, forgotten = by_id.pop(entry.call_id)
            yield Step(call, text, entry.is_error or bool(ERROR.match(text)), forgotten)
        elif OBSERVATION.match(text) or (expects_result and text != asked):
            # Only as many labels count as there are calls: a result may itself hold the word.
            results = OBSERVATION.split(text, maxsplit=max(len(waiting), 1))
            for result in results[1:] or [
                WRAPPER.sub("", text, 1) if WRAPPER.match(text) else text
            ]:
                if waiting:
                    yield _step(waiting.popleft(), re.sub(r"\nThought(?: \d+)?:$", "", result))
            expects_result = bool(waiting)
        elif entry.role != "tool" and HEADING.match(text):
            prose, shown = read_memo(text)
            yield Said("memo", prose)
            yield from (_step(_call(call)[0], observation) for call, observation in shown)
        elif entry.role in ("user", speaker) and not (
            speaker == "system" and BEGIN.fullmatch(text)
        ):
            asked = text
            task, history = _split(text)
            if task:
                yield Said("user", task, text)
            yield from (TURN for kind, _ in history if kind == "action")
            yield from _steps(history, waiting)
            expects_result = False


def pasted_steps(text: str) -> list[Step]:
    """The steps of a transcript that was pasted into one message."""
    return list(_steps(_parts(text), deque()))


def without_history(text: str) -> str:
    """A growing string up to its task, which stays the same from turn to turn."""
    end, asked = len(text), False
    for label in LABEL.finditer(text):
        kind = KINDS.get(label[1].lower(), "question")
        if kind in ("question", "final") or (kind == "action" and FINISH.match(text, label.end())):
            end, asked = len(text), kind == "question"
        elif asked and kind == "observation":
            end, asked = label.start(), False
    return text[:end]


type Parts = tuple[tuple[str, str], ...]


def _parts(text: str) -> Parts:
    """The text cut at its labels, as (kind, words). What comes before any label is "prose"."""
    prose, *rest = LABEL.split(RUN_ON.sub("\n", text))
    parts = [("prose", prose.strip())] if prose.strip() else []
    for label, words in zip(rest[::2], rest[1::2], strict=True):
        kind = KINDS.get(label.lower(), "question")
        parts.append(("final" if kind == "action" and FINISH.match(words) else kind, words.strip()))
    return tuple(parts)


@lru_cache(maxsize=2048)
def _reply_parts(text: str) -> Parts:
    """Every request carries all the earlier replies again."""
    return _parts(text)


def _steps(parts: Parts, waiting: deque[Call]) -> Iterator[Step]:
    previous = ""
    for kind, words in parts:
        if kind == "action":
            if previous != "action":
                waiting.clear()
            call, rest = _call(words)
            waiting.append(call)
            if rest:
                yield _step(waiting.pop(), rest)
        elif kind == "observation" and waiting:
            yield _step(waiting.popleft(), words)
        previous = kind


def _step(call: Call, observation: str) -> Step:
    return Step(call, observation.strip(), bool(ERROR.match(observation)))


@lru_cache(maxsize=4096)
def _call(words: str) -> tuple[Call, str]:
    """A written call, and the result if one follows it with no label."""
    words = re.sub(r"^([\w.-]+):(?: |$)", r"\1 | ", words)  # `tool: input` is `tool | input`
    line, _, rest = words.partition("\n")
    one_line = "action input" not in rest.lower() and line.rstrip("`").endswith((")", "]"))
    if not one_line and " | " not in line:
        line, rest = words, ""
    try:
        calls = parse_reply(f"Action: {line}").calls
    except ParseError as error:
        return Call(re.split(r"[^\w.-]", line)[0], problem=str(error)), ""
    rest = re.sub(r"^(?:```|PAUSE|\w*[Rr]esult:)", "", rest.strip())
    return (calls[0] if calls else Call("")), rest.strip()


def _split(text: str) -> tuple[str, Parts]:
    """A user's message as its task and the history after it, without rules or worked examples."""
    parts = _parts(text)
    if len(parts) == 1 and "\n" not in text and not listed_tools(text):
        return _request(parts[0][1]) or parts[0][1], ()
    task, start, labelled = "", 0, False
    for place, (kind, words) in enumerate(parts):
        if kind == "final":  # an example or a template ends here, and the task may follow it
            if request := _request(words.partition("\n")[2]):
                task, labelled = request, False
            start = place + 1
        elif kind == "question":
            first = words.split("\n\n")[0]
            task, start, labelled = _request(first) or first, place + 1, True
        elif kind == "prose" and not labelled:
            task = _request(words)
    return task, parts[start:]


def _request(text: str) -> str:
    """The last paragraph that is neither a tool list nor a rule."""
    tools = {tool.name for tool in listed_tools(text)}
    for paragraph in reversed(text.split("\n\n")):
        lines = [
            line
            for line in paragraph.splitlines()
            if not ((entry := ENTRY.fullmatch(line)) and entry["name"] in tools)
        ]
        sentences = [part.strip() for part in SENTENCE_END.split("\n".join(lines))]
        if kept := [part for part in sentences if part and not INSTRUCTION.search(part)]:
            return " ".join(kept)
    return ""
