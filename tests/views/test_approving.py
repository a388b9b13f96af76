"""The approval box. Its keyboard is tested in a real JupyterLab, with the other widgets."""

import pytest

from reactkit.views import approval_box, approving
from tests.views.samples import held_call, paused_run


@pytest.fixture
def paused(monkeypatch):
    agent, gate, repo = paused_run()
    names = {"now": 0.0, "agent": agent, "repo": repo}
    monkeypatch.setattr(approving, "monotonic", lambda: names["now"])
    box = approval_box(agent, gate).box
    names["screen"], names["controls"], _ = box.children
    return names


def test_the_whole_call_is_shown_with_its_invisible_characters():
    view = approval_box(*held_call("a" * 5000 + "\n\u200b\u2067end"))
    question = view.html.partition("Allow?")[2].partition("Rule")[0]
    assert "<details" not in question
    assert "\\n\\u200b\\u2067end" in view.text


def test_a_double_click_or_an_old_button_does_not_answer_the_next_question(paused):
    old = paused["controls"].children[1]
    old.click()
    paused["controls"].children[1].click()
    paused["now"] = 5.0
    old.click()
    assert "your click did nothing" in paused["screen"].value
    assert "/repo/notes.txt" not in paused["repo"].files
    paused["controls"].children[1].click()
    assert "/repo/notes.txt" in paused["repo"].files
    assert paused["controls"].children == ()


def test_an_error_after_a_click_is_shown(paused):
    def fail():
        raise ValueError("The service is down.")

    paused["agent"].resume = fail
    paused["controls"].children[0].click()
    assert "ValueError: The service is down." in paused["screen"].value
