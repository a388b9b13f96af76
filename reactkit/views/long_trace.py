"""A run too long to read from top to bottom: one folded row for each turn, with ways to jump."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from reactkit.agent.stopping import outcome
from reactkit.agent.trace import Trace
from reactkit.views.card import Section
from reactkit.views.view import render, shortened

GIST_CHARS = 110
LISTED = 12  # turns named in the line that says where the errors or the repeats are


@dataclass(frozen=True, slots=True)
class Row:
    section: Section
    gist: str
    turn: int  # 0 for what the user said
    error: bool
    repeats: int  # the earlier turn that made the same calls and got the same results, or 0


def rows_of(trace: Trace, sections: Sequence[Section]) -> list[Row]:
    rows, turns = [], enumerate(trace.turns, 1)
    latest: dict[Hashable, int] = {}
    for section in sections:
        number = earlier = 0
        if not section.shaded:
            number, turn = next(turns)
            if turn.results:
                step = outcome(turn)
                earlier, latest[step] = latest.get(step, 0), number
        error = any(line.kind == "error" for line in section.lines)
        rows.append(Row(section, _gist(section), number, error, earlier))
    return rows


def landmarks(rows: Sequence[Row]) -> list[str]:
    """Where the errors and the repeats are, for a reader who has no buttons."""
    places = {
        "Turns with errors": [row.turn for row in rows if row.error],
        "Turns that repeat an earlier one": [row.turn for row in rows if row.repeats],
    }
    return [f"{label}: {_listed(turns)}." for label, turns in places.items()]


def long_html(rows: Sequence[Row], status: str, figures: str) -> str:
    return render(
        "long_trace", rows=rows, landmarks=landmarks(rows), status=status, figures=figures
    )


def _gist(section: Section) -> str:
    texts = [line.text for line in section.lines if line.kind == "call"]
    text = "; ".join(texts) or section.lines[-1].text
    return " ".join(shortened(text, GIST_CHARS).split())


def _listed(turns: Sequence[int]) -> str:
    more = f" and {len(turns) - LISTED:,} more" if len(turns) > LISTED else ""
    return ", ".join(map(str, turns[:LISTED])) + more or "none"
