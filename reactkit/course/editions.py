"""Tell the course's own words from a student's, in a notebook of any edition.

A cell's id is made from its text. So the id stays the same when other cells are added or moved,
and a cell that later editions have reworded can still be known without a copy of it.
"""

import hashlib
import re

NUMBER = re.compile(r"^(#+ (?:[✦✍] )?Exercise) \d+\.\d+:", re.M)  # the build adds it after the id
LENGTH = 8


def text_id(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:LENGTH]


def added_to(source: str, cell_id: str) -> str | None:
    """What follows the course's text in a cell; or None if the cell does not begin with that."""
    source, so_far = NUMBER.sub(r"\1:", source), hashlib.sha256()
    for word in re.finditer(r"\s*+\S+", source.rstrip()):
        so_far.update(word[0].encode())
        if so_far.hexdigest()[:LENGTH] == cell_id[:LENGTH]:
            return source[word.end() :].strip()
    return None
