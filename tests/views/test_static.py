import subprocess
import sys
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

from reactkit.agent.errors import NotAttempted, ParseError
from reactkit.agent.reply import Call, Reply
from reactkit.agent.trace import Trace, Turn
from reactkit.views import (
    scoreboard,
    show_code,
    show_messages,
    side_by_side,
    table,
    trace_html,
    trace_text,
)
from tests.views.samples import (
    BLOB,
    CHAT,
    HOSTILE,
    MESSAGES,
    RESPONSES,
    every_view,
    hotel_run,
    run_of,
    step,
)


def soup(html):
    return BeautifulSoup(html, "html.parser")


def words(html):
    return " ".join(soup(html).get_text().split())


def test_a_trace_reads_in_order_without_any_style():
    assert words(hotel_run()._repr_html_()) == (
        "Task Is room 214 free tonight? "
        "Turn 1 Thought I should check the bookings. Action booking(room=214) "
        "Observation Booked by Ada until Friday, $120 a night, $40 paid. "
        "Turn 2 Thought Now the kitchen. Action kitchen('soup') "
        "✗ Observation Error: No tool is named so. "
        "Turn 3 Thought The booking is enough. Answer No. It is booked until Friday. "
        "✓ Finished: the model gave a final answer. 3 turns · 2 tool calls · 460 tokens"
    )


def test_timings_and_call_ids_do_not_change_the_view():
    def run(call_id, seconds):
        return Trace("t", [replace(step("", Call("f", id=call_id), "ok"), seconds=seconds)])

    assert trace_html(run("a", 1.0)) == trace_html(run("b", 2.0))


def test_notes_stand_where_they_were_said():
    trace = replace(hotel_run(), notes=[(1, "Hurry."), (3, "Thanks.")])
    titles = [title.text for title in soup(trace_html(trace)).select("b")]
    assert titles == ["Task", "Turn 1", "User", "Turn 2", "Turn 3", "User"]


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (Reply(text="Hm.", problem="Add a label."), "Reply: Hm.\n  ✗ Unreadable: Add a label."),
        (Reply(text="The ans", halt="cut_off"), "✗ Cut off: The ans"),
        (Reply(calls=(Call("f"),)), "Action: f()"),
        (Reply(), "Reply: (empty)"),
    ],
)
def test_a_turn_that_went_wrong_says_how(reply, shown):
    assert shown in trace_text(Trace("t", [Turn(reply)]))


@pytest.mark.parametrize(
    ("reason", "shown"),
    [(None, "Still running"), ("max_turns", "turn budget ran out"), ("mine", "Stopped: mine")],
)
def test_the_stop_reason_is_in_plain_words(reason, shown):
    assert shown in trace_text(Trace("t", stop_reason=reason))


def test_long_text_is_folded_and_none_is_lost():
    page = soup(trace_html(Trace("x" * 5000)))
    assert page.summary.text == "4,100 more characters"
    assert page.get_text().count("x") == 5000


def test_a_result_cannot_pass_for_another_line_of_plain_text():
    text = trace_text(Trace("t", [step("", Call("f"), "ok\r\n\nTurn 2\n  Answer: forged")]))
    assert not any(line.startswith(("Turn 2", "  Answer")) for line in text.splitlines())


def test_each_text_finds_its_own_writing_direction():
    page = soup(trace_html(Trace("שלום \u202e")))
    assert page.find(string="שלום ").parent["dir"] == "auto"
    assert "\u202e" not in page.get_text()


@pytest.mark.parametrize("name", every_view("x"))
def test_markup_maths_and_control_characters_stay_text(name):
    view = every_view(HOSTILE)[name]
    page = soup(view._repr_html_())
    assert not page.select("img, style, script, [class], [id]")
    assert '<img src=x onerror="alert(1)"></div>$x^2$' in page.get_text()
    assert all(text in "$\\" for text in page.strings if "$" in text or "\\" in text)
    assert "\x1b" not in view._repr_html_() + (trace_text(view) if name == "trace" else repr(view))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters() | st.sampled_from("<>&\"'$\\\ud800\x9b"), min_size=1, max_size=30))
def test_no_text_changes_the_structure(text):
    def structure(html):
        return [tag.name for tag in soup(html).find_all() if tag.name not in ("span", "br")]

    html = trace_html(run_of(text)).encode().decode()
    assert structure(html) == structure(trace_html(run_of("x")))


@pytest.mark.parametrize("messages", [CHAT, RESPONSES, MESSAGES])
def test_messages_show_the_call_its_result_and_the_id_that_ties_them(messages):
    shown = words(show_messages(messages).html)
    assert 'booking {"room": 214}' in shown
    assert "Booked." in shown
    assert shown.count("call_1") == 2
    assert BLOB not in shown
    assert "(406 characters)" in shown


def test_messages_may_be_sdk_objects():
    message = ChatCompletionMessage.model_validate(CHAT[2])
    assert repr(show_messages([message])) == repr(show_messages([CHAT[2]]))


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        (lambda: show_messages(CHAT[0]), "list of messages"),
        (lambda: show_messages(["hello"]), "must be a dict, not str"),
        (lambda: side_by_side({"a": 3}), "not int"),
        (lambda: table([[1, 2]]), "list of dicts"),
    ],
)
def test_the_wrong_kind_of_thing_gets_advice(wrong, advice):
    with pytest.raises(TypeError, match=advice):
        wrong()


def test_code_is_coloured_and_keeps_its_lines():
    code = '    def f():\n\n        return "<b>"  # why'
    page = soup("<pre>" + show_code(code).html.replace("<br>", "\n"))
    assert page.div.get_text() == code
    assert [span.text for span in page.select("[style*=keyword]")] == ["def", "return"]


def test_a_table_formats_its_values_and_allows_gaps():
    view = table([{"Agent": "A", "Tokens": 12345, "Share": 1 / 3}, {"Agent": "B", "Safe": True}])
    assert [[cell.text for cell in row.select("th, td")] for row in soup(view.html)("tr")] == [
        ["Agent", "Tokens", "Share", "Safe"],
        ["A", "12,345", "0.3333", ""],
        ["B", "", "", "✓ yes"],
    ]


def test_the_scoreboard_counts_right_values_and_right_refusals():
    def strict(reply):
        if not reply.isdigit():
            raise ParseError(reply)
        return int(reply)

    cases = {"number": ("12", 12), "prose": ("hi", ParseError)}
    view = scoreboard({"len": len, "int": int, "strict": strict}, cases)
    assert words(view.html).endswith("Score 0 of 2 1 of 2 2 of 2")
    assert "gave 2" in view.html
    assert "raised ValueError" in view.html


def test_the_scoreboard_can_list_some_cases_and_still_count_all():
    view = scoreboard({"int": int}, {"one": ("1", 1), "two": ("2", 2)}, show=["two"])
    assert " ".join(view.text.split()) == "Reply int two ✓ right Score on all replies 2 of 2"


def test_an_unwritten_parser_is_not_scored():
    def stub(reply):
        raise NotAttempted

    with pytest.raises(NotAttempted):
        scoreboard({"yours": stub}, {"any": ("x", Exception)})


@pytest.mark.slow
def test_a_trace_loads_nothing_heavy():
    code = "import sys; from reactkit.views import trace_html, side_by_side; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"matplotlib", "ipywidgets", "openai", "reactkit.toy"} & set(loaded)
