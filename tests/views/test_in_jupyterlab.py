"""What only a real JupyterLab can show: its sanitiser, its typesetter and its keyboard."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from reactkit.views.approving import DOUBLE_CLICK
from reactkit.views.quiz import Option, Question, quiz_markdown
from tests.lab import PANEL, notebook_page, run_all
from tests.views.samples import HOSTILE, every_view

ROOT = Path(__file__).parents[2]
LIVE = [
    f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
    "from reactkit.views import *\n"
    "from tests.views.samples import *\n"
    "raise ValueError('the cells after an error still run')",
    "run_of(HOSTILE)",
    "plot_turns({'A': [1, 2]}, ylabel='Tokens')",
    "stepper(hotel_run())",
    "knock_out({'One': ('First.', 'a'), 'Two': ('Second.', 'b')})",
    "be_the_model('Is room 214 free?', [booking])",
    "approval_box(*paused_run()[:2])",
]
QUIZ = quiz_markdown([Question("Is $real^2$ maths?", Option("Yes", "It is."), ())])
CELLS = f"{PANEL}.content.widgets.map(cell => [cell.model.type, cell.model.sharedModel.source])"


@pytest.mark.slow
def test_views_in_a_narrow_dark_window_and_widgets_by_keyboard(tmp_path):
    cells = [new_code_cell(source) for source in LIVE]
    cells[0].outputs = [
        new_output("display_data", {"text/html": view._repr_html_()})
        for view in every_view(HOSTILE).values()
    ]
    path = tmp_path / "views.ipynb"
    nbformat.write(new_notebook(cells=[*cells, new_markdown_cell(QUIZ)]), path)

    with notebook_page(path, width=480, dark=True) as page:
        # Saved and not trusted: the markdown's maths is typeset, and none of ours.
        page.locator(".jp-MarkdownCell mjx-container").wait_for(state="attached")
        saved = page.locator(".jp-RenderedHTML:not(.jp-mod-trusted)")
        assert saved.count() == len(cells[0].outputs)
        assert page.locator(".jp-OutputArea :is(mjx-container, img)").count() == 0
        assert not any(saved.evaluate_all("all => all.map(n => n.scrollWidth - n.clientWidth)"))

        run_all(page)
        _, trace, chart, steps, choices, game, gate = page.locator(".jp-OutputArea").all()
        assert "A: 1 at turn 1; 2 at turn 2." in chart.locator("img").get_attribute("alt")
        expect(chart.locator("[data-reactkit-plot]")).to_have_css("filter", "brightness(1.5)")
        assert trace.or_(gate).locator("mjx-container, img").count() == 0

        page.set_default_timeout(30_000)
        before = page.evaluate(CELLS)
        steps.get_by_role("button", name="Back").focus()
        step_through(page, steps)
        choose(page, choices)
        play(page, game)
        approve(page, gate)
        answer(page, page.locator(".jp-MarkdownCell"))
        assert page.evaluate(CELLS) == before


def tab_to(page, control):
    """Press Tab until the control has the focus, which must be visible."""
    for _ in range(8):
        page.keyboard.press("Tab")
        if control.evaluate("node => node === document.activeElement"):
            break
    expect(control).to_be_focused()
    expect(control).not_to_have_css("outline-style", "none")


def step_through(page, steps):
    tab_to(page, steps.get_by_role("button", name="Next turn"))
    page.keyboard.type("xddm")  # to JupyterLab: cut the cell, delete it, make it markdown
    for turn, key in enumerate(["Enter", "Space"], 1):
        page.keyboard.press(key)
        steps.get_by_text(f"Turn {turn}").wait_for()


def choose(page, choices):
    tab_to(page, choices.get_by_role("button", name="Two"))
    page.keyboard.press("Space")
    choices.get_by_text("Second.").wait_for()


def play(page, game):
    reply = game.get_by_label("Your reply")
    tab_to(page, reply)
    page.keyboard.type("Action: booking(214)")
    tab_to(page, game.get_by_role("button", name="Send"))
    page.keyboard.press("Enter")
    game.get_by_text("Booked by Ada").wait_for()
    expect(reply).to_have_value("")
    page.keyboard.type("Final Answer: It is taken.")  # the focus has come back by itself
    page.keyboard.press("Shift+Enter")
    game.get_by_text("Finished").wait_for()
    expect(game).to_contain_text("It is taken.")


def approve(page, gate):
    expect(gate).to_contain_text("write_file(path='main.py', text='<img src=x> $x$')")
    tab_to(page, gate.get_by_role("button", name="Refuse"))
    page.keyboard.press("Enter")
    gate.get_by_text("write_file(path='notes.txt'").first.wait_for()
    page.wait_for_timeout(2000 * DOUBLE_CLICK)  # as a person reads the new call
    expect(gate.locator(".reactkit-widget")).to_be_focused()
    tab_to(page, gate.get_by_role("button", name="Allow this call once"))
    page.keyboard.press("Enter")
    gate.get_by_text("Finished").wait_for()
    expect(gate).to_contain_text("The user refused")
    expect(gate.get_by_role("button")).to_have_count(0)


def answer(page, quiz):
    tab_to(page, quiz.locator("summary"))
    page.keyboard.press("Enter")
    expect(quiz.locator("blockquote")).to_be_visible()
