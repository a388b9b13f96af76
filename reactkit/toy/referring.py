"""A last way to read chatter followed by a question: ask the question alone.

"I met Ada Byrne at a party once. Where was she born?" becomes "Where was Ada Byrne born?".
Only a question is read so, because a wrong guess must change nothing.
"""

import re

from reactkit.toy import words
from reactkit.toy.english.general import DAYS, PREMISES, TIMELY, VERBS, WISHES

CHATTER_AND_QUESTION = re.compile(
    r"([^?]+?)(?:[.!] |[,;:]? (?:so|but) |[,:] (?=wh|how))"
    r"((?:wh(?:o|at|ich|en|ere|ose)|how|is|are|was|does|do you know"
    r"|(?:can|could) you (?:do|tell me|work out|calculate|check|find out|look up"
    r"|read))\b[^.?!]*\?)",
    re.IGNORECASE,
)
QUESTION_AND_CHATTER = re.compile(
    r"((?:(?:[Ss]o|[Aa]nd),? )?(?i:wh\w+|how|is|are|was|does|do you know|(?:can|could) you tell me)"
    r"\b[^?]*\?) ((?:I|My|We|Our)\b(?:[^?\dA-Z]|\bI\b)*)"
)
REFERENT = re.compile(
    rf"{words.FILE.pattern}|(?<=\w )(?!I\b){words.NAME}|\b(?!the|an?\b)[a-z]+ #?\d+\b"
)
PRONOUN = re.compile(
    r"\b(?:(its|his|their|her(?= [a-z]))|(there)(?=\?)|it|he|she|they|him|her|them)\b"
)
DEMONSTRATIVE = re.compile(r"\b(?:that|this|those|these)\b(?! (?:makes|is|was|has)\b)")


def without_afterthought(text: str) -> str:
    """A question without the remark that follows it; or "" if that remark may bear on it."""
    if not (found := QUESTION_AND_CHATTER.fullmatch(text)):
        return ""
    question, chatter = found.groups()
    said = re.sub(r"\b(?:need|want|have|like) to (?:e-?mail|write to|thank|ask|talk)", "", chatter)
    orders = " ".join(re.findall(r"\b(?:to|then|will|ll|should|must) (\w+)", said))
    bears_on_it = words.among(said, f"{DAYS} {PREMISES} {WISHES} mean meant prefer also next")
    return "" if bears_on_it or words.among(orders, f"{VERBS} order buy take") else question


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
