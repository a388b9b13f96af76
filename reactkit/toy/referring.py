"""A last way to read chatter followed by a question: ask the question alone.

"I met Ada Byrne at a party once. Where was she born?" becomes "Where was Ada Byrne born?".
Only a question is read so, because a wrong guess must change nothing.
"""

import re

from reactkit.toy import words
from reactkit.toy.english.general import DAYS, PREMISES, TIMELY, VERBS

CHATTER_AND_QUESTION = re.compile(
    r"([^?]+?)(?:[.!] |[,;:]? (?:so|but) |[,:] (?=wh|how))"
    r"((?:wh(?:o|at|ich|en|ere|ose)|how|is|are|was|does|do you know"
    r"|(?:can|could) you (?:do|tell me|work out|calculate|check|find out|look up"
    r"|read))\b[^.?!]*\?)",
    re.IGNORECASE,
)
REFERENT = re.compile(
    rf"{words.FILE.pattern}|(?<=\w )(?!I\b){words.NAME}|\b(?!the|an?\b)[a-z]+ #?\d+\b"
)
PRONOUN = re.compile(
    r"\b(?:(its|his|their|her(?= [a-z]))|(there)(?=\?)|it|he|she|they|him|her|them)\b"
)
DEMONSTRATIVE = re.compile(r"\b(?:that|this|those|these)\b(?! (?:makes|is|was|has)\b)")


def question_alone(text: str) -> str:
    """The closing question, with a name for its pronoun; or "" if the rest may bear on it."""
    if not (found := CHATTER_AND_QUESTION.fullmatch(text)):
        return ""
    chatter, question = found.groups()
    openings = " ".join(re.findall(r"(?:^|[.!,] |\b(?:and|then) )(\w+)", chatter))
    is_timely = words.mentions(question.replace(" times ", " "), TIMELY) and words.among(
        chatter, f"{DAYS} next last"
    )
    if is_timely or words.among(chatter, PREMISES) or words.among(openings, f"{VERBS} order buy"):
        return ""
    pronoun = PRONOUN.search(question)
    if not pronoun:
        return "" if DEMONSTRATIVE.search(question) else question
    named = {name for name in REFERENT.findall(chatter) if not words.among(name, DAYS)}
    if len(named) != 1 or re.search(r"\bthe \w+ of\b|\w's \w", chatter.replace("It's", "")):
        return ""  # in "the rival of Peltrix", it is not Peltrix that is meant
    [name] = named
    name = f"{name}'s" if pronoun[1] else f"in {name}" if pronoun[2] else name
    return f"{question[: pronoun.start()]}{name}{question[pronoun.end() :]}"
