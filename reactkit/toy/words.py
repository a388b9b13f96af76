"""Words: their stems, their meanings, and the names, numbers and quotes among them."""

import re
from collections.abc import Callable
from functools import lru_cache

from reactkit.toy.english.general import FILLER, SYNONYMS

WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")  # splits snake_case and camelCase too
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?")
QUOTED = re.compile(r"""(?<!\w)(?:"([^"]*)"|'([^']*)'(?!\w)|“([^“”]*)”|`([^`]*)`)""")
CODE = re.compile(r"\b[A-Z]{1,5}-?\d{2,}\b")
FILE = re.compile(r"(?<![\w./-])[\w./-]*\w\.[A-Za-z]\w{1,4}\b")
NAME = r"[A-ZÀ-Þ][\w-]*(?:['’][A-Z]\w+)?(?: [A-ZÀ-Þ][\w-]*(?:['’][A-Z]\w+)?)*"
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)\s+|\n")
_NAME = re.compile(rf"(?<![\w'’]){NAME}")
_NOT = re.compile(r"(?:\bnot|n['’]t|\bnever)\b(?! forget)", re.IGNORECASE)
_DOER = re.compile(r"(?!timer)\w{3,}er")  # a tracker tracks, and an owner owns
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """A word without its ending, so that `stores`, `stored` and `storing` are one."""
    word = word.lower()
    if word in ("booked", "booking", "bookings", "reserved"):  # states, unlike the act of booking
        return word.removesuffix("s")
    if word in ("note", "notes", "noted", "noting"):  # which is not "not"
        return "note"
    return re.sub(r"([bgmnpt])\1$", r"\1", _ENDING.sub("", re.sub(r"ie[sd]$", "y", word)))


def _read_synonyms() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for line in SYNONYMS.replace("\n  ", " ").strip().splitlines():
        head, others = line.split(":")
        for word in others.split():
            table.setdefault(stem(word), set()).add(stem(head))
    return table


_MEANINGS = _read_synonyms()
FILLERS = frozenset(FILLER.split())


@lru_cache(maxsize=4096)
def meanings(text: str) -> frozenset[str]:
    """The stems of a text's words, and the meaning of each."""
    return frozenset[str]().union(*map(_meanings_of, stems(text)))


@lru_cache(maxsize=4096)
def _meanings_of(word: str) -> frozenset[str]:
    own = [word, stem(word[:-2])] if _DOER.fullmatch(word) else [word]
    return frozenset(own).union(*(_MEANINGS.get(each, ()) for each in own))


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    if "\n" in text:  # a word list with a task's own words added has its lines in the cache
        return frozenset[str]().union(*map(stems, text.split("\n")))
    return frozenset(map(stem, WORD.findall(text)))


def mentions(text: str, words: str) -> bool:
    """Does the text hold one of these words, or a synonym of it?"""
    return not meanings(text).isdisjoint(stems(words))


def among(text: str, words: str) -> bool:
    """Does the text hold one of these very words, in any form?"""
    return not stems(text).isdisjoint(stems(words))


def unquoted(text: str) -> str:
    """The text with each quotation blanked out, so that every other word keeps its place."""
    return QUOTED.sub(lambda match: "_" * len(match[0]), text)


def negates(text: str) -> bool:
    """Is there a "not" outside quotes? The toy declines such requests rather than ignore it."""
    return bool(_NOT.search(unquoted(text)))


def content(text: str) -> list[str]:
    """The words that are not filler."""
    return [word for word in WORD.findall(text) if word.lower() not in FILLERS]


def strays(text: str, known: str) -> list[str]:
    """The words that are neither filler nor known. They are how a plan sees its own limits."""
    wanted = stems(known)
    return [word for word in content(text) if wanted.isdisjoint(meanings(word))]


def runs(text: str, belongs: Callable[[str], bool]) -> list[str]:
    """The phrases made of neighbouring words that belong."""
    marked = WORD.sub(lambda word: "\0" * len(word[0]) if belongs(word[0]) else word[0], text)
    return [text[run.start() : run.end()] for run in re.finditer(r"\0+(?:[ _-]\0+)*", marked)]


def number(text: str) -> int | float:
    """The value of a match of NUMBER."""
    return (float if "." in text else int)(text.replace(",", ""))


def quoted(text: str) -> list[str]:
    return ["".join(groups) for groups in QUOTED.findall(text)]


def names(text: str, known: str = "") -> list[str]:
    """Capitalised phrases, less any ordinary word that only begins a sentence."""
    found = []
    for sentence in SENTENCE_END.split(text):
        for match in _NAME.finditer(sentence):
            first, _, rest = match[0].partition(" ")
            ordinary = not strays(first, known) and (match.start() == 0 or not rest)
            name = rest if ordinary else match[0]
            if name := re.sub(r"^I\b ?| I$", "", name):
                found.append(name)
    return found


def sentence(text: str) -> str:
    """The text, ending as a sentence does."""
    return text if text.endswith((".", "?", "!")) else f"{text}."
