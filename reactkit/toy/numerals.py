"""Numbers that are written in words."""

import re

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: n for n, word in enumerate(SMALL.split())}
VALUES |= {word: 20 + 10 * n for n, word in enumerate(TENS.split())}
SPELLED = re.compile(rf"\b(?:({'|'.join(TENS.split())})[ -])?({'|'.join(VALUES)})\b", re.I | re.A)
IN_LARGER = r"dozen|couple|pair|hundred|thousand|million|\d,\d"
LARGER = (
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"\bhalf a dozen\b", "6"),
    (r"\ba (?:couple|pair) of\b", "2"),
    (r"\ba (?=dozen|hundred|thousand|million)", "1 "),
    (r"(\d+) hundred\b(?: and)? (\d\d)\b", r"\1\2"),
    (r"(\d+) hundred\b(?: and)? (\d)\b", r"\g<1>0\2"),
    (r"(?<=\d) hundred\b", "00"),
    (r"(?<![\d.])(\d+) thousand\b(?! (?:and )?\d)", r"\g<1>000"),
    (r"(?<![\d.])(\d+) million\b(?! (?:and )?\d)", r"\g<1>000000"),
)


def in_digits(text: str) -> str:
    """The same text, with 24 for "twenty-four" or "two dozen"."""
    if not (SPELLED.search(text) or re.search(IN_LARGER, text)):
        return text
    text = SPELLED.sub(lambda match: str(sum(VALUES[w.lower()] for w in match.groups() if w)), text)
    for pattern, digits in LARGER:
        text = re.sub(pattern, digits, text)
    text = re.sub(
        r"(?<![\d.])(\d+) thousand (?:and )?(\d{1,3})\b", lambda m: f"{m[1]}{m[2]:0>3}", text
    )
    return re.sub(r"(?<![\d.])(\d+) dozen\b", lambda match: str(12 * int(match[1])), text)
