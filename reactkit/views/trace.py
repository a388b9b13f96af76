"""A run, drawn for reading: the task, each turn, and why it stopped."""

from markupsafe import Markup

from reactkit.agent.trace import Trace, Turn
from reactkit.views.card import Line, Section, card, card_text
from reactkit.views.long_trace import landmarks, long_html, rows_of
from reactkit.views.view import View, counted, render

LONG = 60  # turns; a run with more is folded, and gets search and jumps
NOTEBOOK_CHARS = 10_000_000  # an output much larger than this makes a notebook hard to open
TOO_LARGE = (
    "This run is too large to show in a notebook. Make a page of it with "
    "`reactkit trace FILE --html run.html`, or show a part: `Trace(trace.task, trace.turns[:50])`."
)

ENDINGS = {
    None: "… Still running.",
    "finished": "✓ Finished: the model gave a final answer.",
    "max_turns": "■ Stopped: the turn budget ran out.",
    "max_tokens": "■ Stopped: the token budget ran out.",
    "max_seconds": "■ Stopped: the time ran out.",
    "max_cost": "■ Stopped: the money budget ran out.",
    "stuck": "■ Stopped: the agent was going in circles.",
    "guardrail": "■ Stopped: a guard blocked a call.",
    "approval": "■ Stopped: a call is waiting for approval.",
    "interrupted": "■ Stopped: the user interrupted the run.",
    "cut_off": "■ Stopped: the reply was cut off before its end.",
    "refused": "■ Stopped: the model refused.",
    "error": "■ Stopped: an error ended the run.",
    "log_ended": "■ The log ends here, with no final answer.",
}
RESULT_LABELS = {
    "ok": "Observation",
    "error": "✗ Observation",
    "blocked": "✗ Blocked",
    "skipped": "✗ Not run",
    "missing": "✗ No result",  # the tool may have started, and acted
}
HALT_LABELS = {"cut_off": "✗ Cut off", "refused": "✗ Refused"}


def trace_html(trace: Trace) -> str:
    """The run as HTML. The same run always gives the same text."""
    sections = trace_sections(trace)
    if sum(len(line.text) for section in sections for line in section.lines) > NOTEBOOK_CHARS:
        return card([Section("Run", [Line("", TOO_LARGE)])], ending(trace), _figures(trace)).html
    return _html(trace, sections)


def trace_page(trace: Trace, title: str = "An agent's run") -> str:
    """The run as a whole web page, of any size, that loads nothing from elsewhere."""
    return render("page", title=title, run=Markup(_html(trace, trace_sections(trace))))


def trace_text(trace: Trace) -> str:
    """The run as plain text that is safe to print in a terminal."""
    sections = trace_sections(trace)
    places = landmarks(rows_of(trace, sections)) if len(trace.turns) > LONG else []
    return card_text(sections, ending(trace), "\n".join([_figures(trace), *places]))


def show_trace(trace: Trace) -> View:
    return View(trace_html(trace), trace_text(trace))


def trace_sections(trace: Trace) -> list[Section]:
    """The task, then the turns, with each note from the user where it was said."""
    placed = [(0, Section("Task", [Line("", trace.task)], shaded=True))]
    placed += [(n, Section("User", [Line("", note)], shaded=True)) for n, note in trace.notes]
    placed += [(n, Section(f"Turn {n + 1}", _lines(turn))) for n, turn in enumerate(trace.turns)]
    return [section for _, section in sorted(placed, key=lambda pair: pair[0])]


def ending(trace: Trace) -> str:
    """The stop reason in plain words. A reason of the learner's own is shown as it is."""
    return ENDINGS.get(trace.stop_reason, f"■ Stopped: {trace.stop_reason}")


def _html(trace: Trace, sections: list[Section]) -> str:
    if len(trace.turns) > LONG:
        return long_html(rows_of(trace, sections), ending(trace), _figures(trace))
    return card(sections, ending(trace), _figures(trace)).html


def _lines(turn: Turn) -> list[Line]:
    reply = turn.reply
    lines = [Line("Thought", reply.thought, "thought")] if reply.thought else []
    if reply.halt:
        return [*lines, Line(HALT_LABELS[reply.halt], reply.text or "(empty)", "error")]
    if reply.problem:
        lines.append(Line("Reply", reply.text or "(empty)", "raw"))
        lines.append(Line("✗ Unreadable", reply.problem, "error"))
    for result in turn.results:
        label = RESULT_LABELS[result.status]
        lines.append(Line("Action", str(result.call), "call"))
        lines.append(Line(label, result.text, "error" if result.is_error else "result"))
    lines += [Line("Action", str(call), "call") for call in reply.calls[len(turn.results) :]]
    if reply.answer is not None:
        lines.append(Line("Answer", reply.answer, "answer"))
    return lines or [Line("Reply", reply.text or "(empty)", "raw")]


def _figures(trace: Trace) -> str:
    figures = [counted(len(trace.turns), "turn"), counted(len(trace.calls), "tool call")]
    if tokens := trace.usage.total_tokens:
        figures.append(counted(tokens, "token"))
    if trace.skipped:
        reasons = ", ".join(f"{n:,} {reason}" for reason, n in trace.skipped.items())
        figures.append(f"{counted(trace.skipped_lines, 'line')} skipped ({reasons})")
    return " · ".join(figures)
