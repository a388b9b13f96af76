import datetime
import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reactkit import AgentLoop, ToyLLM, read_log, save_trace
from reactkit.agent.reply import Call, Reply, Usage
from reactkit.agent.trace import Result, Trace, Turn
from reactkit.logs import LogError
from reactkit.worlds import Hotel
from tests.views.samples import step

VERSION_1 = Path(__file__).with_name("version_1.json")  # released: never change this file


def sample():
    call = Call("book", ((2, 14),), {"guest": "Zoë"}, "call_1", "A problem.")
    messages = ({"role": "assistant", "content": "I will book it."},)
    reply = Reply(
        "Book it.", (call,), None, "I will book it.", "", None, Usage(9, 4, 2, 1), messages
    )
    turns = [Turn(reply, (Result(call, "Error: Taken.", "error"),), 1.5), Turn(Reply(answer="No."))]
    asides = [(1, Reply(text="So far", halt="cut_off"))]
    return Trace("Book a room.", turns, "finished", [(1, "Hurry.")], asides, {"damaged": 2})


def again(trace, folder):
    save_trace(trace, folder / "run.json")
    return read_log(folder / "run.json")


def test_version_1_loads_whole():
    trace = read_log(VERSION_1)
    assert trace == sample()
    assert (trace.seconds, trace.calls[0].id) == (1.5, "call_1")  # == leaves these two out


def test_what_is_written_is_still_version_1(tmp_path):
    """If this fails, a Trace has changed: raise VERSION, and go on reading the old one."""
    save_trace(sample(), tmp_path / "run.json")
    assert (tmp_path / "run.json").read_bytes() == VERSION_1.read_bytes()


@pytest.mark.parametrize("protocol", ["text", "chat", "responses", "messages"])
def test_a_real_run_comes_back_with_its_messages(protocol, tmp_path):
    agent = AgentLoop(ToyLLM().client(protocol), Hotel().tools, protocol=protocol)
    trace = agent.run("Is room 214 free?")
    assert trace.calls
    assert trace.turns[0].reply.messages
    assert again(trace, tmp_path) == trace


TEXT = st.text(st.characters() | st.just("\ud800"), max_size=4)
KEYS = TEXT | st.sampled_from(["$python", "$$python", "python"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT | st.binary(),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=5,
) | st.sampled_from([(1, ("a",)), {1, 2}, {1: "a"}])


@settings(derandomize=True, max_examples=80, deadline=None)
@given(value=VALUES, text=TEXT)
def test_any_plain_value_comes_back(tmp_path_factory, value, text):
    trace = Trace(text, [step(text, Call(text, (value,), {"$python": value}), text)])
    assert again(trace, tmp_path_factory.getbasetemp()) == trace


def test_any_other_object_comes_back_as_its_text_and_is_never_run(tmp_path):
    class Sly:
        def __repr__(self):
            return "1 // 0"

    trace = Trace("t", [step("", Call("f", (datetime.date(2027, 1, 5), Sly())), "ok")])
    assert str(again(again(trace, tmp_path), tmp_path).calls[0]) == str(trace.calls[0])


def test_a_file_that_an_editor_has_rewritten_is_the_same_run(tmp_path):
    text = json.dumps(json.loads(VERSION_1.read_bytes()), sort_keys=True, ensure_ascii=False)
    (tmp_path / "run").write_bytes(f"{text}\r\n".encode("utf-8-sig"))
    assert read_log(tmp_path / "run") == sample()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"version": 1', '"version": 2', "version 2.*Update reactkit"),
        ('"version": 1,', "", 'needs a "format", and a "version"'),
        ('"status": "error"', '"status": "odd"', "damaged trace: trace.turns.0.results.0.status"),
        ('"turns"', '"turnz"', "damaged trace: trace.turnz"),
        ('"No."', '"No', "damaged trace: .* line"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, old, new, says):
    text = VERSION_1.read_text(encoding="utf-8").replace(old, new)
    (tmp_path / "run").write_text(text, encoding="utf-8")
    with pytest.raises(LogError, match=says):
        read_log(tmp_path / "run")


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save_trace(sample(), tmp_path / "run.json")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LogError, match="No space left"):
        save_trace(Trace("new"), tmp_path / "run.json")
    assert [read_log(path) for path in tmp_path.iterdir()] == [sample()]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
def test_only_its_owner_can_read_a_saved_run(tmp_path):
    save_trace(read_log(VERSION_1), tmp_path / "run.json")
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600]
