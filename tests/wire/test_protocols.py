"""The three native protocols in the one loop, against scripted models."""

import json
import threading

import anthropic
import httpx2
import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reactkit import AgentLoop, Call, ToolRegistry
from reactkit.agent.arguments import call_from_json
from reactkit.agent.protocols.names import LegalNames
from reactkit.agent.reply import Usage
from reactkit.agent.tool import Tool
from reactkit.toy import Completion, ScriptedLLM
from reactkit.toy.wire.tools import LEGAL_NAME
from tests.wire.scripts import APIS, CAPS

every_protocol = pytest.mark.parametrize("protocol", APIS)


def double(n: int) -> int:
    """Double a number."""
    return 2 * n


def calls(*numbers, name="double", **more):
    return Completion(calls=tuple(Call(name, kwargs={"n": n}) for n in numbers), **more)


def agent(protocol, replies, tools=(double,), **options):
    """A loop on a script, and the prompts that the script is shown."""
    remaining, seen = iter(replies), []

    def script(prompt):
        seen.append(prompt)
        return next(remaining)

    client = ScriptedLLM(script).client(protocol, _strict_response_validation=True)
    return AgentLoop(client, tools, protocol=protocol, **options), seen


def observed(prompt):
    """Each result that the model sees, by the argument of the call that it answers."""
    asked = {call.id: call.kwargs.get("n") for entry in prompt.entries for call in entry.calls}
    return {asked[entry.call_id]: entry.text for entry in prompt.entries if entry.role == "tool"}


@every_protocol
def test_a_run_with_parallel_calls(protocol):
    loop, seen = agent(protocol, [calls(1, 2, text="Both."), "6"], instructions="Be brief.")
    trace = loop.run("Go.")
    assert (trace.answer, trace.turns[0].reply.thought) == ("6", "Both.")
    assert observed(seen[1]) == {1: "2", 2: "4"}
    assert [e.role for e in seen[1].entries] == ["system", "user", "assistant", "tool", "tool"]
    assert seen[0].tools[0].description == "Double a number."


def test_the_model_sees_the_same_through_every_api():
    runs = [agent(p, [calls(1, 2, text="Both."), calls(3), "ok"]) for p in APIS]
    assert len({loop.run("Go.").usage for loop, _ in runs}) == 1
    views = [[(e.role, e.text, e.calls) for e in seen[-1].entries] for _, seen in runs]
    assert views[0] == views[1] == views[2]


@pytest.mark.parametrize(
    ("protocol", "asking"),
    [
        ("responses", {"reasoning": {"summary": "auto"}}),
        ("messages", {"thinking": {"type": "adaptive", "display": "summarized"}}),
    ],
)
@pytest.mark.parametrize("summarised", [False, True])
def test_reasoning_comes_back_to_the_model(protocol, asking, summarised):
    replies = [calls(n, reasoning=f"secret {n}", summary=f"gist {n}") for n in (1, 2)]
    options = {"model": "toy-reasoning", "settings": asking if summarised else None}
    loop, seen = agent(protocol, [*replies, "done", "again"], **options)
    trace = loop.run("Go.")
    assert [e.reasoning for e in seen[2].entries if e.calls] == ["secret 1", "secret 2"]
    assert trace.turns[0].reply.thought == ("gist 1" if summarised else "")
    assert trace.usage.reasoning_tokens == 4
    assert "secret" not in json.dumps(loop.messages)
    assert loop.resume("And now?").answer == "again"


@every_protocol
def test_illegal_names_go_there_and_back(protocol):
    tools = {"kv.get": double, "kv_get": lambda n: "plain", "kv get": lambda n: "spaced"}
    script = [calls(n, name=name) for n, name in enumerate(["kv_get_2", "kv_get", "kv_get_3"])]
    loop, seen = agent(protocol, [*script, "ok"], tools)
    trace = loop.run("Go.")
    assert [tool.name for tool in seen[0].tools] == ["kv_get_2", "kv_get", "kv_get_3"]
    assert [call.name for call in trace.calls] == list(tools)
    assert [result.text for result in trace.results] == ["0", "plain", "spaced"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("aA._2 é", min_size=1, max_size=4), unique_by=str.casefold), st.booleans())
def test_legal_names_never_collide(names, long):
    names = ["x" * 63 * long + name for name in names]
    legal = LegalNames(ToolRegistry([Tool(name, "", {}, double) for name in names]))
    assert all(map(LEGAL_NAME.fullmatch, legal.offered))
    assert [legal.true_name(name) for name in legal.offered] == names


@pytest.mark.parametrize("protocol", ["chat", "responses"])
def test_broken_json_is_an_observation(protocol):
    broken = Completion(calls=(Call("double", kwargs={"n": 1}, problem="broken"),))
    loop, seen = agent(protocol, [broken, "sorry"])
    [result] = loop.run("Go.").results
    assert result.status == "error" and "not valid JSON" in result.text
    assert seen[1].entries[1].calls[0].problem


@pytest.mark.parametrize("text", ['{"n": ', "[1]", "null", '{"n": NaN}', "[" * 100_000, "{'n': 1}"])
def test_unreadable_arguments(text):
    assert call_from_json("f", text, "id").problem


@pytest.mark.parametrize("text", [None, "", " ", "{}"])
def test_no_arguments(text):
    assert call_from_json("f", text, "id") == Call("f")


@every_protocol
@pytest.mark.parametrize("cap", range(1, 9))
def test_a_cut_off_reply_runs_nothing_and_can_be_resumed(protocol, cap):
    replies = [calls(1, 2, text="Both."), calls(3), "6"]
    loop, _ = agent(protocol, replies, settings={CAPS[protocol]: cap})
    trace = loop.run("Go.")
    assert (trace.stop_reason, trace.answer, trace.calls) == ("cut_off", None, [])
    assert trace.usage.output_tokens == cap
    loop.settings[CAPS[protocol]] = 100
    assert loop.resume().answer == "6"


@every_protocol
def test_a_refusal_is_not_an_answer(protocol):
    loop, _ = agent(protocol, [calls(1), Completion("I cannot help.", refused=True), "fine"])
    trace = loop.run("Go.")
    assert (trace.stop_reason, trace.answer) == ("refused", None)
    assert trace.turns[-1].reply.text == "I cannot help."
    assert loop.resume("Something else, then.").answer == "fine"


@every_protocol
@pytest.mark.parametrize("empty", ["", " \n", Completion(reasoning="Hmm.")])
def test_an_empty_reply_is_a_problem(protocol, empty):
    loop, seen = agent(protocol, [empty, "ok"], (), model="toy-reasoning")
    trace = loop.run("Go.")
    assert trace.turns[0].reply.problem and trace.answer == "ok"
    assert "empty" in seen[1].entries[-1].text


@every_protocol
def test_calls_run_together_and_keep_their_ids(protocol):
    second_is_done = threading.Event()

    def slow_first(n: int) -> int:
        assert n == 2 or second_is_done.wait(5)
        second_is_done.set()
        return 2 * n

    loop, seen = agent(protocol, [calls(1, 2), "ok"], {"double": slow_first}, together={"double"})
    loop.run("Go.")
    assert observed(seen[1]) == {1: "2", 2: "4"}


@every_protocol
def test_calls_past_the_limit_are_answered(protocol):
    loop, seen = agent(protocol, [calls(1, 2, 3), "ok"], max_tool_calls_per_turn=2)
    assert [result.status for result in loop.run("Go.").results] == ["ok", "ok", "skipped"]
    assert "Not run" in observed(seen[1])[3]
    assert seen[1].entries[-1].is_error == (protocol == "messages")


@every_protocol
def test_an_interrupt_leaves_a_history_that_the_service_accepts(protocol):
    def stops_at_two(n: int) -> int:
        if n == 2:
            raise KeyboardInterrupt
        return 2 * n

    model = "toy" if protocol == "chat" else "toy-reasoning"
    replies = [calls(1, 2, 3, reasoning="All three."), "ok"]
    loop, seen = agent(protocol, replies, {"double": stops_at_two}, model=model)
    with pytest.raises(KeyboardInterrupt):
        loop.run("Go.")
    assert loop.resume("Carry on.").answer == "ok"
    results = observed(seen[1])
    assert results[1] == "2" and "interrupted" in results[2] and "interrupted" in results[3]


def canned(protocol, *bodies):
    """A loop on replies that the toy never sends, and the requests that it makes."""
    remaining, sent = iter(bodies), []

    def answer(request):
        sent.append(json.loads(request.content))
        return httpx2.Response(200, json=next(remaining))

    sdk = anthropic.Anthropic if protocol == "messages" else openai.OpenAI
    http = httpx2.Client(transport=httpx2.MockTransport(answer))
    client = sdk(api_key="toy", base_url="http://127.0.0.1", http_client=http)
    return AgentLoop(client, [double], protocol=protocol), sent


def message(reason, *blocks, **usage):
    usage = {"input_tokens": 1, "output_tokens": 2, **usage}
    return {"role": "assistant", "content": blocks, "stop_reason": reason, "usage": usage}


TEXT = {"type": "text", "text": "ok"}
USE = {"type": "tool_use", "id": "t", "name": "double", "input": {"n": 1}}


def test_chat_replays_another_vendors_fields():
    function = {"name": "double", "arguments": '{"n": 1}'}
    signed = {"google": {"thought_signature": "abc"}}
    call = {"id": "c", "type": "function", "function": function, "extra_content": signed}
    said = {"role": "assistant", "content": None, "tool_calls": [call], "reasoning_content": "Hm."}
    replies = [said, {"role": "assistant", "content": "2", "tool_calls": None}]
    loop, sent = canned("chat", *({"choices": [{"message": reply}]} for reply in replies))
    trace = loop.run("Go.")
    assert sent[1]["messages"][1] == said
    assert (trace.turns[0].reply.thought, trace.answer) == ("Hm.", "2")


def test_a_paused_turn_goes_on():
    hidden = {"type": "redacted_thinking", "data": "abc"}
    loop, sent = canned("messages", message("pause_turn", hidden, TEXT), message("end_turn", TEXT))
    assert len(loop.run("Go.").turns) == 2
    assert sent[1]["messages"][-1] == {"role": "assistant", "content": [hidden, TEXT]}


@pytest.mark.parametrize(
    ("reason", "ending"),
    [("schema_enforcement_failed", "finished"), ("model_context_window_exceeded", "cut_off")],
)
def test_calls_of_a_faulty_message_are_not_run(reason, ending):
    trace = canned("messages", message(reason, USE), message("end_turn", TEXT))[0].run("Go.")
    assert (trace.calls, trace.stop_reason) == ([], ending)


def test_cached_tokens_are_part_of_the_input():
    reply = message("end_turn", TEXT, cache_read_input_tokens=10, cache_creation_input_tokens=100)
    assert canned("messages", reply)[0].run("Go.").usage == Usage(111, 2, 10)


def test_a_filtered_response_is_a_refusal():
    why = {"reason": "content_filter"}
    loop, _ = canned("responses", {"status": "incomplete", "incomplete_details": why, "output": []})
    assert loop.run("Go.").stop_reason == "refused"


def test_a_failed_response_raises():
    error = {"code": "server_error", "message": "It broke."}
    loop, _ = canned("responses", {"status": "failed", "error": error, "output": []})
    with pytest.raises(RuntimeError, match="It broke"):
        loop.run("Go.")
