"""The reader takes the model's place, with the agent's own prompt, parser and dispatcher."""

import ipywidgets

from reactkit.agent.dispatch import Dispatcher
from reactkit.agent.errors import NotAttempted
from reactkit.agent.protocols import TextProtocol
from reactkit.agent.registry import ToolRegistry, Tools
from reactkit.agent.reply import Reply
from reactkit.agent.trace import Trace, Turn
from reactkit.views.card import Line, Section, card
from reactkit.views.layout import titled
from reactkit.views.trace import ending, show_trace, trace_sections
from reactkit.views.view import View, render
from reactkit.views.widget import Widget, button, panel, row

PROTOCOL = TextProtocol()
PLACEHOLDER = 'Thought: ...\nAction: tool_name("argument")'
YOUR_TURN = "You are the model. Write a Thought, and then an Action or a Final Answer."
NOT_RUNNING = "You are the model. What would you write first? Run this cell to try it."
AGAIN = "To play once more, press Start again."
EXAMPLE = "One way to do it"


def be_the_model(
    task: str, tools: Tools, *, instructions: str = "", example: Trace | None = None
) -> Widget:
    """Type replies and get real observations. Readers who cannot run it get `example`."""
    game = _Game(
        task, tools if isinstance(tools, ToolRegistry) else ToolRegistry(tools), instructions
    )
    still = game.view(NOT_RUNNING)
    if example is None:
        return Widget(still.html, still.text, game.box)
    run = show_trace(example)
    fold = render("folds", prompt="", folds={EXAMPLE: run})
    return Widget(still.html + fold, f"{still.text}\n\n{titled(EXAMPLE, run)}", game.box)


class _Game:
    def __init__(self, task: str, tools: ToolRegistry, instructions: str) -> None:
        self.trace = Trace(task)
        self.dispatcher = Dispatcher(tools)
        self.prompt = PROTOCOL.prompt(instructions, tools)

        self.screen = ipywidgets.HTML()
        self.typed = ipywidgets.Textarea(
            description="Your reply",
            placeholder=PLACEHOLDER,
            rows=4,
            continuous_update=False,  # or Send could overtake the last letters
            layout={"width": "auto", "max_width": "56em"},
        )
        send, restart = button("Send", "primary"), button("Start again")
        send.on_click(lambda _: self.send())
        restart.on_click(lambda _: self.restart())
        controls = row(send, restart, ipywidgets.Label("Shift+Enter also sends."))
        controls.layout.margin = "0 0 0 88px"  # under the box, not under its label
        self.box = panel(self.screen, self.typed, controls)
        self.draw(YOUR_TURN)

    def view(self, status: str) -> View:
        prompt = Section("System", [Line("", self.prompt, "raw", whole=True)], shaded=True)
        return card([prompt, *trace_sections(self.trace)], status)

    def draw(self, status: str) -> None:
        self.screen.value = self.view(status).html

    def send(self) -> None:
        text = self.typed.value
        if self.trace.stop_reason or not text.strip():
            return
        reply = PROTOCOL.read(Reply(text=text, messages=({"role": "assistant"},)))
        try:
            results = tuple(self.dispatcher.run_one(call, self.trace) for call in reply.calls)
        except NotAttempted as error:  # a notebook would hide an error raised by a button
            self.draw(str(error))
            return
        self.trace.turns.append(Turn(reply, results))
        if not reply.problem:  # an unreadable reply stays in the box, to be mended
            self.typed.value = ""
        if reply.answer is not None:
            self.trace.stop_reason = "finished"
        self.draw(f"{ending(self.trace)} {AGAIN}" if self.trace.stop_reason else YOUR_TURN)

    def restart(self) -> None:
        self.trace = Trace(self.trace.task)
        self.draw(YOUR_TURN)
