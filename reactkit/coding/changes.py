"""Show a person what a model changed, and ask whether it may run."""

import re
from collections.abc import Mapping
from difflib import unified_diff
from itertools import zip_longest

from reactkit.host import typed

# Names, numbers and operators. No dot, no quote, and no call but to `min` or `max`.
ARITHMETIC = re.compile(r" +return (?:\b(?:min|max)\(|[<>=!]=|[a-z0-9_ ,)<>+*/%-])++")


def changes(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """A diff of two projects. Invisible characters are spelled out, so that no line can hide."""
    lines: list[str] = []
    for path in sorted({*before, *after}):
        old, new = (files[path].split("\n") if path in files else [] for files in (before, after))
        lines += unified_diff(old, new, path, path, n=2, lineterm="")
    return "\n".join(
        "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines
    )


def only_arithmetic(before: Mapping[str, str], after: Mapping[str, str]) -> bool:
    """Is each change one `return` of plain arithmetic, put in the place of another?"""
    if before.keys() != after.keys():
        return False
    return all(
        old == new or (ARITHMETIC.fullmatch(old) and ARITHMETIC.fullmatch(new))
        for path in before
        for old, new in zip_longest(before[path].split("\n"), after[path].split("\n"), fillvalue="")
    )


def ask_at_keyboard(question: str) -> bool:
    """True only if someone types "yes". Where nobody can type, the answer is no."""
    print(question)
    return typed("Type yes to run it: ") == "yes"
