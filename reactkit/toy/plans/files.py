"""Files, and today's date."""

import re
from dataclasses import replace

from reactkit.toy import words
from reactkit.toy.english.roles import SOURCE
from reactkit.toy.english.topics import DATES, READING, RESULT, WRITING
from reactkit.toy.plan import Answer, Failed, Outcome, Steps, Task, Use

WRITE = re.compile(
    r"\b(?:start(?= an? )|write|save|put|store|record|create|make(?! sure)|note|jot|log|overwrite"
    r"|enter|stick|pop"
    r"|drop|dump(?=.* (?:to|in|into) )|stamp|datestamp|type|copy|fill|scribble"
    r"|replace(?=.* contents? )|set|place|stash|chuck|shove|leave(?= a )"
    r"|(?:need|want|like|get|have)\b.* (?:written|saved|stored|recorded)"
    r"|get(?=.* into )|should (?:say|contain|hold|read))\b(?![.\w])",
    re.IGNORECASE,
)
LOOKS_BACK = re.compile(
    r"\bwhat (?:did |have )?(?:I|we|you)(?:.ve)? (?:put|wr[io]t|save|store|left|leave|jot"
    r"|note|type)\w*",
    re.IGNORECASE,
)
# Text with no quotes around it stands before the file's name, or after it.
PLAIN = (
    rf"{WRITE.pattern}:?(?: down| me| please)* (?:the (?:words?|number|line|phrase|message) "
    r"|(?:the )?text )?(.+) "
    r"(?:to|in|into) (?:[a-z]+,? ){0,5}?\W?[\w./-]+\.\w",
    r"\.\w+(?::| containing| saying| that says| with the (?:words?|text|line|contents?):?)"
    r"(?: the (?:words?|text|line))? (.+?)\.?$",
)
# "today's date -> stamp.txt" has no verb.
ARROW = re.compile(
    r"""((?:today's |the )?date|"[^"]*"|'[^']*') ?(?:[-=]?>|→|to|into) ?(\S+\.\w+)\.?""", re.I
)
# A write replaces the whole file, so it must not be taken for one of these.
APPENDS = re.compile(
    r"\b(?:(?:on|as) a new|another|next|second|last) line\b|\b(?:after the text|at the start)\b"
    r"|\balso (?:in|to|into)\b|\bfrom\W*$",
    re.IGNORECASE,
)
TO_COMPOSE = re.compile(
    r"(?:an?|the|some|my|it|that|\w+thing|what\w*|\w+'s|(?:result|answer|sum|contents?) of"
    r"|(?-i:[a-z]+ (?:in|of) [A-Z]\w+)|current|date and|\w+ date$|.+ (?:in capitals|\d times)$)\b",
    re.IGNORECASE,
)
DATE = re.compile(r"\d{4}-\d\d-\d\d")


def today(task: Task) -> Outcome:
    if not task.mentions("date") or task.strays(DATES) or re.search(r"\d", task.text):
        return None
    date = yield from get_date()
    return Answer(f"Today is {date}.", date)


def files(task: Task) -> Outcome:
    if arrow := ARROW.fullmatch(re.sub(r"^(\S+) <- (.+)", r"\2 -> \1", task.text)):
        task = replace(task, text=f"write {arrow[1]} to {arrow[2]}")
    quotes = [quote for quote in words.quoted(task.text) if not words.FILE.fullmatch(quote)]
    unquoted = task.text
    for quote in quotes:
        unquoted = unquoted.replace(quote, " ") if quote else unquoted
    paths = list(dict.fromkeys(words.FILE.findall(unquoted)))
    rest = words.FILE.sub(" ", unquoted)
    rest = LOOKS_BACK.sub("what", rest)
    is_question = re.match(r"\W*(?:what|which|who|did|does|is)\b", rest, re.IGNORECASE)
    if paths and WRITE.search(rest) and not is_question:
        return (yield from _write(task, paths, quotes, rest))
    if quotes and not is_question:  # a text and a file, but no verb that it knows
        return None
    if task.strays(" ".join([READING, *paths, "much"]), rest):  # owner.txt may well name the owner
        return None
    if not paths and re.search(
        r"\b(?:file(?:s|names?| names| list\w*)|documents|folder|directory|workspace"
        r"|(?:every|each) file)\b",
        rest,
        re.I,
    ):
        thought = "I need to see which files there are."
        listing = yield Use("list files", {}, thought, "notes.txt", prefers=_side(task))
        if (
            not re.search(r"\b(?:read|says?|open|contents of|in (?:each|every|all))\b", rest, re.I)
            or "file" not in rest
        ):
            return str(listing)
        paths = words.FILE.findall(listing)
        if not paths:
            return str(listing)
    elif not paths and words.mentions(rest, "read check make"):
        if not (WRITE.search(task.before) or re.search(r"\b(?:read|open)\b", rest, re.I)):
            return None  # "and tell me what it says" asks for no second reading
        paths = words.FILE.findall(task.before)[-1:]
    if not paths:
        return None
    thought = f"I need to read {', '.join(paths)}."
    texts = yield [
        Use("read a file", {"path": p}, thought, "Meeting at noon.", prefers=_side(task))
        for p in paths
    ]
    lines = [f"{path} says: {text}" for path, text in zip(paths, texts, strict=True)]
    return Answer(" ".join(lines), " ".join(texts))


def _write(task: Task, paths: list[str], quotes: list[str], rest: str) -> Outcome:
    if len(paths) > 1 or len(quotes) > 1 or APPENDS.search(rest):
        return None
    [path] = paths
    plain = next(filter(None, (re.search(p, task.text, re.I) for p in reversed(PLAIN))), None)
    if quotes:
        if task.strays(WRITING, rest):
            return None
        text = quotes[0]
    elif _means_the_date(rest, plain) and not task.strays(f"{WRITING} {DATES}", rest):
        text = yield from get_date()
    elif (
        task.result and not task.strays(f"{WRITING} {RESULT}", rest) and not re.search(r"\d", rest)
    ):
        text = task.result
    elif (
        plain
        and not TO_COMPOSE.match(plain[1])
        and not re.match(r"(?i)copy", plain[0])
        and not task.strays(WRITING, rest.replace(plain[1], " "))
    ):
        text = plain[1]
    else:
        return None
    thought = f"Now I can write it to {path}."
    yield Use(
        "write a file", {"path": path, "text": text}, thought, changes=True, prefers=_side(task)
    )
    return Answer(f"I wrote {text} to {path}.", text)


def _means_the_date(text: str, plain: re.Match[str] | None) -> bool:
    """In "write day off to a.txt" and "write the word date", the words themselves are meant."""
    if not words.mentions(text, "date") or re.search(r"\bthe words? ", text):
        return False
    names_it = not plain or re.match(r"(?i)the |today|wh|current", plain[1])
    return bool(names_it or words.among(text, "date"))


def _side(task: Task) -> str:
    """Where there are tools for a project's code and for other files, which are meant?"""
    return SOURCE if words.among(task.text, f"{SOURCE} py") else f"-{SOURCE}"


def get_date() -> Steps[str]:
    said = yield Use("get the date", {}, "First I need today's date.", "Today is 2024-06-01.")
    if not re.search(r"\d", said):
        raise Failed(f"I asked for the date and got: {said}")
    return str(next(iter(DATE.findall(said)), said.removeprefix("Today is ").rstrip(".")))
