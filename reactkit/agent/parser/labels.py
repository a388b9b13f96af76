"""Clean up a reply, and split it at its labels: `Thought:`, `Action:` and the rest."""

import re
from dataclasses import dataclass
from itertools import islice, zip_longest

from reactkit.agent.errors import ParseError

MAX_LABELS = 10_000

# `*+` is a `*` that never gives back what it took. That keeps every pattern here linear.
SPACE = r"[^\S\n]"
MARKDOWN = rf"(?:{SPACE}|[#>-]|\*\*)*+"
STEP = rf"{SPACE}*+\d*+{SPACE}*+(?:\*\*{SPACE}*+)?"
NAME = rf"thought|action(?:{SPACE}++input)?|final(?:{SPACE}++answer)?|observation"
FLAGS = re.IGNORECASE | re.MULTILINE

LABEL = re.compile(rf"^{MARKDOWN}({NAME}){STEP}[:：]", FLAGS)
OBSERVATION = re.compile(rf"^{MARKDOWN}observation{STEP}[:：]", FLAGS)
CUT_OFF_OBSERVATION = re.compile(rf"{MARKDOWN}observ(?:a|at|ati|atio|ation{STEP})?", FLAGS)
STOP_TOKEN = re.compile(r"<\|[^<>\n]*\|>|</s>")
FENCE = re.compile(rf"(`{{3,}}+){SPACE}*+[\w+-]*+{SPACE}*+\n")


@dataclass(frozen=True, slots=True)
class Section:
    """A label, in lower case and without its step number, and the text up to the next label."""

    label: str
    text: str


def split_sections(text: str) -> tuple[str, list[Section]]:
    """The words before the first label, and the labelled sections after them."""
    labels = list(islice(LABEL.finditer(text), MAX_LABELS + 1))
    if len(labels) > MAX_LABELS:
        raise ParseError(f"The reply has over {MAX_LABELS:,} labels. Take one step at a time.")
    sections = [
        _section(label, text[label.end() : following.start() if following else None])
        for label, following in zip_longest(labels, labels[1:])
    ]
    return text[: labels[0].start() if labels else None].strip(), sections


def _section(label: re.Match[str], text: str) -> Section:
    if label[0].count("**") % 2:  # the bold is still open: `**Final:** 7`, or `**Final: 7**`
        line, newline, rest = text.partition("\n")
        line = line.strip()
        text = (line[2:] if line.startswith("**") else line.removesuffix("**")) + newline + rest
    return Section(" ".join(label[1].lower().split()), text.strip())


def cut_observation(text: str) -> str:
    """The reply as written, up to any Observation that the model invented."""
    spans = _spoken_spans(text)
    if found := OBSERVATION.search("".join(text[span] for span in spans)):
        place = found.start()  # counted without the think blocks, so add them back
        for span in spans:
            if place < span.stop - span.start:
                return text[: span.start + place].rstrip()
            place -= span.stop - span.start
    return text.rstrip()


def clean(text: str) -> tuple[str, bool]:
    """What the model meant to say, and whether it went on to invent an Observation."""
    text = "".join(text[span] for span in _spoken_spans(text)).replace("\r\n", "\n")
    said, *invented = OBSERVATION.split(text, maxsplit=1)
    # Debris can lie outside a fence or inside it.
    return _drop_debris(_unwrap(_drop_debris(said))), bool(invented)


def _spoken_spans(text: str) -> list[slice]:
    """The parts of the text that lie outside `<think>` blocks."""
    spans: list[slice] = []
    start, thinking = int(text.startswith("\ufeff")), False
    for tag in re.finditer("</?think>", text):
        if tag[0] == "</think>":
            if not thinking:  # the prompt opened the block, so all of this was thinking
                spans.clear()
            start, thinking = tag.end(), False
        elif not thinking:
            spans.append(slice(start, tag.start()))
            thinking = True
    return spans if thinking else [*spans, slice(start, len(text))]


def _drop_debris(text: str) -> str:
    """Drop what stopping leaves at the end: stop tokens, and half of the word Observation."""
    text = _drop_stop_tokens(text)
    before, _, last_line = text.rpartition("\n")
    return _drop_stop_tokens(before) if CUT_OFF_OBSERVATION.fullmatch(last_line) else text


def _drop_stop_tokens(text: str) -> str:
    end = len(text)
    while (start := text.rfind("<", 0, end)) >= 0:
        if not STOP_TOKEN.fullmatch(text[start:end].rstrip()):
            break
        end = start
    return text[:end].strip()


def _unwrap(text: str) -> str:
    """The inside of a reply that is one code fence. Any other reply is left as it is."""
    opening = FENCE.match(text)
    if not opening:
        return text
    ticks = opening[1]
    inside = text[opening.end() :].removesuffix(ticks)
    if inside.rstrip().endswith(f"\n{ticks}"):  # a block within ends just before our fence does
        return inside
    nested, previous = False, ""
    for line in filter(None, map(str.strip, inside.split("\n"))):
        if line.startswith(ticks) and line.count(ticks) == 1:
            # A block within names its language, or follows a colon. A bare fence ends ours.
            if not nested and line == ticks and not previous.rstrip("*").endswith((":", "：")):
                return text
            nested = not nested
        previous = line
    return text if nested else inside
