"""The parts of a request: courtesies, remarks that set the scene, and the clauses that ask."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from reactkit.toy import words
from reactkit.toy.english.general import (
    COMMANDS,
    COURTESIES,
    OFTEN_MISSPELT,
    RISKS,
    STATEMENT,
    VERBS,
)
from reactkit.toy.english.roles import ACTING, CHANGING
from reactkit.toy.referring import question_alone, without_afterthought

COURTESY = re.compile(rf"\b(?:{'|'.join(COURTESIES.strip().splitlines())})(?!\w)", re.IGNORECASE)
TAG = re.compile(r", (?:will|would|could|can) you(?=\W*$)|, (?:ok|okay)(?=\?$)", re.IGNORECASE)
VERB = rf"(?:(?:please|also|just|(?:can|could) you) )*(?:{'|'.join(VERBS.split())})\b"
STOP = r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)(?<!\b[Nn]o)[.?!;](?= )"
CLAUSE_END = re.compile(
    r"(?:[,;.?!]? (?:and )?(?:then|after that|afterwards|subsequently|finally|lastly"
    r"|(?:once|when) (?:that.s |that is |you.re |it.s )?done(?=,))\b,?"
    rf"|(?:[,;.] (?:and )?| and )(?:after|next|later),?(?= {VERB})"
    rf"|[,;]? and(?= {VERB})|,(?= {VERB})|{STOP})\s*",
    re.IGNORECASE,
)
# Where a remark may begin or end.
PAUSE = re.compile(
    rf"(?:{STOP}|[,:](?= )| [-–]+(?= )| ?—|(?= (?:and|but|so|because|since|as(?= I\b))\b)"
    r"|(?= for (?:my|our|an?) (?-i:[a-z' -]+)(?:[.?!]|$))"
    r"|(?= (?:to know|to find out|asked|asks|is asking|wonders|wondering)\b))\s*",
    re.IGNORECASE,
)
REASON = re.compile(r"(?:so(?: that)?|because) (?:I|we) (?:don't|do not|won't|never|can't) ")
ABOUT_A_NAME = re.compile(r"(?<=[a-z] )[A-Z]\w+,? (?:who|which)\b")
JOINER = re.compile(r"(?:(and|but)|so(?: that)?|because|since|as) ", re.IGNORECASE)
PERSON = re.compile(r"(?:I|we|he|she|they|it.s|it is|thanks|thank|cheers|sorry)\b", re.IGNORECASE)
OPENER = re.compile(
    r"\w{3,}ing (?:an?|the|my|up|on|for|of|about)\b|(?:before|while) (?:I|we|you)\b", re.I
)
NAMED = re.compile(
    rf"{words.NAME}(?: \d+)?(?:'s \w+ing| (?:is|has|was|just|rang|\w+ed|wants|needs|would))\b"
)
WISH = re.compile(
    r"\b(?:I|we)(?:.d| would| just| also| really| still)* (?:need|want|like|love|require|have to)\b"
    r"(?! (?:it|this|that) for\b)|\b(?:should|must|please|(?:needs?|ha(?:s|ve)) to be|wondering"
    r"|curious|to know|to find out|you to|(?:can|could|would|will) you|trying to)\b"
    r"|\b(?:what|which|whether|how|where|who)\b(?! (?:is|has) (?:just|been)\b)",
    re.IGNORECASE,
)
ASKS_ON = re.compile(rf"\bI also wonder\b|\b(?:I then|says to|said to) {VERB}")
# What the user means to do with the answer.
ERRAND = re.compile(
    r"(?:I|we)(?:'d like| would like| want| need| have) to (?:call|ring|phone|text|visit|meet|go"
    r"|travel|fly|drive|catch|reach|contact|pack|plan|settle|win|finish)\b(?! (?:through|over))",
    re.IGNORECASE,
)
EXCLAIMED = re.compile(r"[a-z]+(?: (?!it|them|th[ae])[a-z]+)?[.!]")  # "poor thing." after a remark
FULL_PAUSE = re.compile(rf"(?:{STOP}|[,:](?= )| [-–]+(?= )| ?—)\s*")
WORD_IN_PLACE = re.compile(r"(?=((?<!\w)\w+|[.?!:,])[)%]? ([A-Za-z]+)\b ?(\w*))")
BEFORE_A_NOUN = re.compile(
    r"the|an?|its|their|his|her|my|s|which|what|who|how|many|much|in|into|of|by|as|per|with|next"
    r"|last|\d+",
    re.IGNORECASE,
)
PARTICLE = re.compile(r"up|out|off|through|over|down|around|until|till|me|us|wh\w+|if|how")
POINTS_BACK = re.compile(r"\b(?:it|its|that|this|they|them|their|there|he|him|his|she|her)\b")
CONTRACTED = re.compile(
    r"(?i)\b(?:(what|who|where|how|that)(s)|(don|doesn|isn|can)(t)|(i)(m|ve))\b"
)
LONG_WORD = re.compile(r"(?<![\w./])[a-z]{5,}(?![\w/]|\.\w)")
MAX_LOOSE_CHARS = 300  # a longer request gets only the first three readings
MAX_CHATTER = 3  # pieces at each end
DATA = re.compile(r"\d|__|\w\.\w|\w/|(?<=\w )(?!I\b)[A-Z]")


class Part(NamedTuple):
    start: int
    end: int  # its own punctuation included
    is_remark: bool


@dataclass(frozen=True, slots=True)
class Reading:
    """One way to take a request."""

    text: str
    clauses: tuple[tuple[int, int], ...]  # where each begins and ends
    remarks: tuple[tuple[int, int], ...] = ()

    def scene(self, start: int, end: int) -> str:
        return " ".join(self.text[a:b] for a, b in self.remarks if start <= a < end)


@lru_cache(maxsize=256)
def readings(text: str) -> tuple[Reading, ...]:
    """The request without its idle remarks; with them; word for word; and cut down to its core."""
    plain = _without_courtesies(text)
    masked = words.unquoted(plain)
    kept = [p for p in _parts(plain) if not p.is_remark or DATA.search(masked[p.start : p.end])]
    bare = "".join(plain[part.start : part.end] for part in kept).strip(" ,-–—")
    found = [_reading(bare), _reading(plain), Reading(text, tuple(_clauses(text)))]
    if len(text) > MAX_LOOSE_CHARS:
        return tuple(dict.fromkeys(found))
    found += map(_reading, map(_respelt, [*_cores(bare), *_cores(plain)]))
    asked = "".join(plain[p.start : p.end] for p in _parts(plain) if not p.is_remark)
    if DATA.search(words.unquoted(asked)) and not POINTS_BACK.search(asked):
        found.append(_reading(asked.strip(" ,-–—")))
    found += map(_reading, filter(None, (question_alone(plain), without_afterthought(bare))))
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=256)
def harmless(text: str) -> str:
    """The words that could be passed over if unknown: no noun, no order, nothing after a number."""
    found = []
    for before, word, after in WORD_IN_PLACE.findall(f". {words.unquoted(text)}"):
        is_opening = before in ".?!:" or before.lower() in ("and", "then", "please", "you", "to")
        if is_opening:  # "Fish out the total" is a turn of phrase. "Shred it" is an order.
            found += [word] * bool(PARTICLE.fullmatch(after))
        elif word.islower() and not BEFORE_A_NOUN.fullmatch(before) and after != "of":
            # After a name, as in "Who did Ada marry?", it is likely to be the point.
            found += [word] * (before.lower() in words.FILLERS or not before[0].isupper())
    found = [word for word in found if not is_weighty(word) and not words.among(word, CHANGING)]
    return "" if words.negates(text) else " ".join(found)


def is_weighty(text: str) -> bool:
    """Does it hold a word that changes any request, or an order that no plan carries out?"""
    return words.among(text, RISKS + COMMANDS)


def _cores(text: str) -> Iterator[str]:
    """The text, and then less and less of the chatter at its two ends, however that is phrased."""
    masked = words.unquoted(text)
    cuts = [0, *(pause.end() for pause in FULL_PAUSE.finditer(masked)), len(text)]
    pieces = [masked[a:b] for a, b in pairwise(cuts)]
    leading = len([*takewhile(_may_lead_in, pieces[:-1][:MAX_CHATTER])])
    trailing = len([*takewhile(_may_trail, pieces[:0:-1][:MAX_CHATTER])])
    for first, last in product(range(leading + 1), sorted({0, trailing})):
        yield text[cuts[first] : cuts[-1 - last]].strip(" ,-–—")


def _may_lead_in(piece: str) -> bool:
    is_asked = piece.rstrip().endswith("?") and re.match(r"(?i)wh|how", piece)
    said = re.sub(r"\bsee if\b|(?<=I )\w+n't|\bno (?:good|idea|clue)\b", "", piece)
    is_risky = words.among(said, RISKS) or is_weighty("".join(words.content(said)[:1]))
    is_risky = is_risky or (" " not in piece.strip() and words.among(piece, CHANGING))  # "write:"
    return not (is_asked or DATA.search(piece) or is_risky or re.match(r"(?i)in ", piece))


def _may_trail(piece: str) -> bool:
    asks_more = re.match(
        rf"(?i)(?:and |then |also )?(?:wh|how|in |{VERB}|\w+ (?:it|them|the)\b)", piece
    )
    return not (asks_more or ASKS_ON.search(piece)) and _may_lead_in(piece)


def _respelt(text: str) -> str:
    return text if words.quoted(text) else LONG_WORD.sub(lambda word: _as_meant(word[0]), text)


@lru_cache(maxsize=1024)
def _as_meant(word: str) -> str:
    alike = [known for known in OFTEN_MISSPELT.split() if known[0] == word[0] or word in known]
    near = get_close_matches(word, alike, 1, 0.85)
    return near[0] if near and not words.among(word, near[0]) else word


def _without_courtesies(text: str) -> str:
    plain = text.replace("’", "'")
    if not words.quoted(plain):
        plain = CONTRACTED.sub(lambda word: "'".join(filter(None, word.groups())), plain)
    for pattern in (COURTESY, TAG):
        for found in reversed(list(pattern.finditer(words.unquoted(plain)))):
            plain = f"{plain[: found.start()].rstrip(' ,')}\0{plain[found.end() :]}"
    return re.sub(r"(?:^|(?<=[.?!]))\0[\0 ,.:!?–—-]*", " ", plain).replace("\0", "").strip()


@lru_cache(maxsize=64)
def _reading(text: str) -> Reading:
    """A clause that is only a remark belongs with the next, or else with the last."""
    remarks = tuple((part.start, part.end) for part in _parts(text) if part.is_remark)
    clauses: list[tuple[int, int]] = []
    waiting = None
    for start, end in _clauses(text):
        waiting = start if waiting is None else waiting
        if sum(max(min(b, end) - max(a, start), 0) for a, b in remarks) < end - start:
            clauses.append((waiting, end))
            waiting = None
    if clauses and waiting is not None:
        clauses[-1] = clauses[-1][0], len(text)
    return Reading(text, tuple(clauses), remarks)


def _clauses(text: str) -> Iterator[tuple[int, int]]:
    """The text cut where one request ends and the next begins, but never inside quotes."""
    ends = CLAUSE_END.finditer(words.unquoted(text))
    cuts = [0, *(edge for end in ends for edge in end.span()), len(text)]
    return ((a, b) for a, b in zip(cuts[::2], cuts[1::2], strict=True) if text[a:b].strip())


@lru_cache(maxsize=64)
def _parts(text: str) -> tuple[Part, ...]:
    """The text cut at its pauses. If nothing in it asks for anything, nothing is a remark."""
    masked = words.unquoted(text)
    cuts = sorted({0, *(pause.end() for pause in PAUSE.finditer(masked)), len(text)})
    parts: list[Part] = []
    for start, end in pairwise(cuts):
        before = masked[parts[-1].start if parts else 0 : start].rstrip()
        follows = parts[-1] if parts and not before.endswith((".", "?", "!", ";")) else None
        is_object = follows and not follows.is_remark and before.endswith(":")
        said = masked[start:end].strip()
        parts.append(Part(start, end, not is_object and _is_remark(said, follows)))
    return (Part(0, len(text), False),) if all(p.is_remark for p in parts) else tuple(parts)


def _is_remark(said: str, follows: Part | None) -> bool:
    """Does this part only tell? `follows` is the part before it in the same sentence."""
    joiner = JOINER.match(said)
    rest = said[joiner.end() :] if joiner else said
    first = "".join(words.WORD.findall(rest)[:1]).lower()
    if follows and said.lower() in ("and", "but"):
        return follows.is_remark
    if (follows and REASON.match(said)) or (ERRAND.match(said) and not words.among(said, RISKS)):
        return True
    if (
        WISH.search(ABOUT_A_NAME.sub("", rest))
        or ASKS_ON.search(rest)
        or words.among(rest, RISKS)
        or re.match(VERB, rest, re.IGNORECASE)
    ):
        return False
    if follows and not follows.is_remark:
        gives_reason = joiner and not joiner[1] and first in STATEMENT.split()
        is_purpose = re.fullmatch(r"for (?:my|our|an?) [a-z' -]+\W*", rest)
        return bool(gives_reason or is_purpose or PERSON.match(rest) or _is_thanks(rest))
    if rest.endswith("?"):
        return False
    is_heading = rest.endswith((":", "!", "-", "–", "—", " here.")) and rest.count(" ") < 5
    is_heading = is_heading and not words.among(first, f"{CHANGING} {ACTING}")
    if is_heading and not re.search(r"^in\b|\b(?:it|this|these|them)\b|\d", rest, re.IGNORECASE):
        return True
    goes_on = follows and re.match(r"(?:is|are|was|has|\w+(?:ed|[^s]s))\b", rest)
    if follows and EXCLAIMED.fullmatch(rest) and not words.among(rest, f"{CHANGING} {COMMANDS}"):
        return True
    is_named = NAMED.match(rest) and first not in words.FILLERS
    return bool(first in STATEMENT.split() or OPENER.match(rest) or goes_on or is_named)


def _is_thanks(text: str) -> bool:
    return bool(re.fullmatch(r"(?:mate|buddy|friend|pal|thx|ta)\W*", text, re.IGNORECASE))
