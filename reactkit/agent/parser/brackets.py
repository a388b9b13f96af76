"""Find where a quoted string or a bracket ends."""

import re

from reactkit.agent.errors import ParseError

MAX_DEPTH = 100
CLOSERS = {"(": ")", "[": "]", "{": "}"}

# A whole string, for each way to open one. A backslash protects the character after it.
STRINGS = {
    '"""': r'"""(?:[^"\\]++|\\.|"(?!""))*+"""',
    "'''": r"'''(?:[^'\\]++|\\.|'(?!''))*+'''",
    '"': r'"(?:[^"\\]++|\\.)*+"',
    "'": r"'(?:[^'\\]++|\\.|'(?=\w))*+'",  # the apostrophe in 'it's' closes nothing
    "“": r"“(?:[^“”\\]++|\\.|“[^“”]*+”(?=[^“”]*+[“”])|“)*+”",  # “a “quoted” word” is one string
}
STRING_AT = {quote: re.compile(pattern, re.DOTALL).match for quote, pattern in STRINGS.items()}

MARK = re.compile(
    r"""
      [()\[\]{}] | “
    | (?<!\d) "(?:"")?                      # 12" is twelve inches
    | (?: (?<!\w) | (?<=\b[rR]) ) '(?:'')?  # Wren's is a word, but r'...' is a string
    """,
    re.VERBOSE,
)


def enclosed(text: str) -> str:
    """The start of `text`, from its opening bracket to the one that closes it."""
    opener, closer = text[0], CLOSERS[text[0]]
    depth = place = 0
    quotes = dict(STRING_AT)
    while found := MARK.search(text, place):
        mark, place = found[0], found.end()
        if mark == opener:
            depth = deeper(depth)
        elif mark == closer:
            depth -= 1
            if depth == 0:
                return text[:place]
        elif mark in quotes:
            if string := quotes[mark](text, found.start()):
                place = string.end()
            else:
                # It is never closed, so it is content. So is each later one: to search again
                # for every one of them would take quadratic time.
                del quotes[mark]
    raise ParseError(
        f"A {opener} is never closed. Write the whole Action again, with its {closer}."
    )


def deeper(depth: int) -> int:
    """One more level of nesting, if the limit allows it."""
    if depth >= MAX_DEPTH:
        raise ParseError(f"Brackets nest over {MAX_DEPTH} deep. Write a flatter input.")
    return depth + 1
