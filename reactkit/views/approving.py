"""A run that has stopped for approval, with the buttons that decide it.

A kernel handles no click while a cell is running. So nothing waits here: the run has already
stopped, and the click itself runs the call and resumes the agent.
"""

from time import monotonic

import ipywidgets

from reactkit.agent.approval import ApprovalGate, Request
from reactkit.agent.loop import AgentLoop
from reactkit.agent.observation import describe_error
from reactkit.views.card import Line, Section, card
from reactkit.views.trace import ending, trace_sections
from reactkit.views.view import View
from reactkit.views.widget import Widget, button, panel, row

WAITING = "This call has not run. It will run only if you allow it."
STALE = "That call is no longer waiting, so your click did nothing."
DOUBLE_CLICK = 0.7  # seconds


def approval_box(agent: AgentLoop, gate: ApprovalGate) -> Widget:
    """Show the agent's run so far, and ask about each call that the gate holds."""
    desk = _Desk(agent, gate)
    still = desk.view()
    return Widget(still.html, still.text, desk.box)


class _Desk:
    def __init__(self, agent: AgentLoop, gate: ApprovalGate) -> None:
        self.agent, self.gate = agent, gate
        self.screen, self.controls = ipywidgets.HTML(), row().add_class("reactkit-once")
        self.box = panel(self.screen, self.controls)
        self.decided_at = float("-inf")
        self.draw()

    def view(self, news: str = "") -> View:
        sections, status = trace_sections(self.agent.trace), ending(self.agent.trace)
        if request := self.gate.pending(self.agent):
            # Never folded, and `str` spells out line breaks and invisible characters.
            call = Line("Call", str(request.call), "call", whole=True)
            sections.append(Section("Allow?", [call, Line("Rule", request.reason)], shaded=True))
            status = WAITING
        return card(sections, f"{news} {status}".strip())

    def draw(self, news: str = "") -> None:
        self.screen.value = self.view(news).html
        self.controls.children = ()
        if request := self.gate.pending(self.agent):
            # New buttons for each request, so that a late click cannot answer the next one.
            refuse, allow = button("Refuse"), button("Allow this call once")
            refuse.on_click(lambda _: self.decide(request, allow=False))
            allow.on_click(lambda _: self.decide(request, allow=True))
            self.controls.children = (refuse, allow)

    def decide(self, request: Request, *, allow: bool) -> None:
        if monotonic() - self.decided_at < DOUBLE_CLICK:
            return  # nobody has read the new call yet
        if request is not self.gate.pending(self.agent):
            self.draw(STALE)
            return
        news = ""
        try:
            self.gate.decide(self.agent, request, allow=allow)
        except Exception as error:  # a notebook would hide an error raised by a button
            news = describe_error(error)
        finally:
            self.draw(news)
            self.decided_at = monotonic()
