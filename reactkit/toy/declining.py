"""What the model says when no plan knows the task."""

import re

from reactkit.toy.casting import cast, is_plainly
from reactkit.toy.move import Move, Situation
from reactkit.toy.plans.tables import tables_of
from reactkit.toy.prompt import ToolSpec

CANNOT_READ = "I cannot read this. No tool seems to fit, or the wording is too hard for a toy."
GOES_ON = re.compile(r"\W*(?:and|(?:what|how) about)\b|[^.,]*\b(?:its|their|his|her)\b", re.I)
MAX_EXAMPLES = 2
EXAMPLES = {  # a task, and the roles that it needs
    "What is 17 * 23?": {"calculate"},
    "Is room 214 free?": {"check a room"},
    "Which rooms are free?": {"list free rooms"},
    "Remember that my city is Oslo.": {"write a key"},
    "Write today's date to notes.txt.": {"get the date", "write a file"},
    "How much is a desk lamp?": {"find a product", "get a price"},
    "Fix the failing tests.": {"list files", "read a file", "edit a file", "run tests"},
    "Add up every page of the ledger.": {"read a page of the ledger"},
    "Which files are there?": {"list files"},
}


def decline(seen: Situation) -> Move:
    if GOES_ON.match(seen.task) and not seen.before:
        advice = "If it follows an earlier message, I was not sent that one."
    elif examples := _examples(seen.tools)[:MAX_EXAMPLES]:
        advice = "Try " + " or ".join(f'"{example}"' for example in examples)
    else:
        advice = "Try the words that a tool's description uses."
    return Move("This is not a kind of task that I know.", answer=f"{CANNOT_READ} {advice}")


def is_declined(move: Move) -> bool:
    return (move.answer or "").startswith(CANNOT_READ)


def _examples(tools: tuple[ToolSpec, ...]) -> list[str]:
    """Tasks that these tools can do. With no tools it makes answers up, so any task will do."""
    counts = [f"How many {table.name} are there?" for tool in tools for table in tables_of(tool)]
    roles = {role for role, ranked in cast(tools).items() if is_plainly(ranked[0], role)}
    return counts + [task for task, needs in EXAMPLES.items() if not tools or roles >= needs]
