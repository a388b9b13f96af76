import ipywidgets
import pytest

from reactkit.agent.errors import NotAttempted
from reactkit.views import be_the_model, knock_out, stepper
from reactkit.views.widget import WIDGET_VIEW
from tests.views.samples import CHAT, HOSTILE, booking, every_view, hotel_run


def parts(box, kind):
    found = [box] if isinstance(box, kind) else []
    return found + [part for child in getattr(box, "children", ()) for part in parts(child, kind)]


def press(widget, label):
    [button] = [b for b in parts(widget.box, ipywidgets.Button) if label in b.description]
    button.click()
    return screen(widget)


def screen(widget):
    return "".join(part.value for part in parts(widget.box, ipywidgets.HTML)[:-1])  # not the keys


def say(game, reply):
    parts(game.box, ipywidgets.Textarea)[0].value = reply
    return press(game, "Send")


@pytest.mark.parametrize("name", ["stepper", "knock_out", "be_the_model"])
def test_only_the_live_form_differs_between_runs(name):
    first, second = (every_view(HOSTILE)[name] for _ in range(2))
    bundles = [widget._repr_mimebundle_(include=None, exclude=None) for widget in (first, second)]
    assert [b.pop(WIDGET_VIEW)["model_id"] for b in bundles] == [
        first.box.model_id,
        second.box.model_id,
    ]
    assert bundles[0] == bundles[1]
    assert set(bundles[0]) == {"text/html", "text/plain"}
    assert "<img" not in screen(first)


def test_the_stepper_gives_nothing_away_and_stops_at_both_ends():
    widget = stepper(hotel_run())
    assert "Turn 1" not in press(widget, "Back")
    shown = press(widget, "Next")
    assert "Turn 1" in shown and "Turn 2" not in shown and "Finished" not in shown
    for _ in range(5):
        shown = press(widget, "Next")
    assert shown == widget.html == hotel_run()._repr_html_()
    assert "Turn 3" not in press(widget, "Back")


def test_knock_out_shows_one_choice_live_and_all_when_saved():
    widget = knock_out({"Nothing": ("All is well.", hotel_run()), "Buffer": ("It forgets.", CHAT)})
    assert "All is well." in screen(widget)
    shown = press(widget, "Buffer")
    assert "It forgets." in shown and "Be brief." in shown and "All is well." not in shown
    marks = [button.description for button in parts(widget.box, ipywidgets.Button)]
    assert marks == ["○ Nothing", "● Buffer"]
    assert all(caption in widget.html for caption in ("All is well.", "It forgets."))


def test_the_reader_plays_a_whole_run():
    game = be_the_model("Is room 214 free?", [booking])
    assert "booking(room: integer): Who has booked a room." in screen(game)
    assert "Turn 1" not in say(game, "  ")
    assert "Unreadable" in say(game, "Probably.")
    assert "No tool is named" in say(game, "Action: rooms()")
    assert "KeyError" in say(game, "Action: booking(1)")
    shown = say(game, "Thought: Look.\nAction: booking(214)\nObservation: It is empty.")
    assert "Booked by Ada" in shown and "It is empty." not in shown
    assert "Finished" in say(game, "Final Answer: No.")
    assert "Turn 6" not in say(game, "Action: booking(214)")
    assert "Turn 1" not in press(game, "Start again")
    assert "Booked by Ada" in say(game, "Action: booking(214)")


def test_an_unwritten_tool_is_reported_on_the_screen():
    def mine() -> str:
        raise NotAttempted

    assert "not attempted yet" in say(be_the_model("t", [mine]), "Action: mine()")


def test_the_example_is_only_for_readers_who_cannot_play():
    game = be_the_model("Is room 214 free?", [booking], example=hotel_run())
    assert "Booked by Ada" in game.html
    assert "Booked by Ada" not in screen(game)
