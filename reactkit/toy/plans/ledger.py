"""Add up a ledger, one page a turn. It is as long a task as the ledger has pages."""

import re

from reactkit.toy.choosing import noting
from reactkit.toy.english.topics import LEDGER
from reactkit.toy.plan import Answer, Failed, Outcome, Task, Use

ADDING = """
add addition sum total tally tot totalled altogether combined overall much aggregate summation
"""
PAGE = re.compile(r"\bof (\d+)\D+?(-?\d+)")
PROGRESS = re.compile(r"Pages 1 to (\d+) of (\d+) add up to (-?\d+)")
NOT_BEGUN = "I have read no page yet."
PAGES_PER_NOTE = 5


def ledger(task: Task) -> Outcome:
    is_named = task.mentions("ledger accounts") or re.search(
        r"(?:every|all(?: the)?) page", task.text
    )
    asked = is_named and (
        task.mentions(ADDING) or re.search(r"(?:comes?|amounts?) (?:out )?to", task.text)
    )
    if not asked or task.strays(LEDGER) or re.search(r"\d", task.text):
        return None
    shown = [tuple(map(int, found)) for found in PROGRESS.findall(task.progress)]
    done, pages, total = max(shown, default=(0, 1, 0))
    noted = done
    while done < pages:
        progress = f"Pages 1 to {done} of {pages} add up to {total}." if done else NOT_BEGUN
        thought = f"{progress} I need page {done + 1}."
        guess = "Page 1 of 1: 500 crowns."
        read = Use(
            "read a page of the ledger", {"number": done + 1}, thought, guess, progress=progress
        )
        note = noting(task, progress) if done > noted and done % PAGES_PER_NOTE == 0 else []
        *_, text = yield [*note, read]
        if not (page := PAGE.search(text)):
            raise Failed(f"I found no amount on page {done + 1}. It says: {text}")
        done, pages, total = done + 1, int(page[1]), total + int(page[2])
    return Answer(f"The ledger adds up to {total} crowns.", str(total))
