import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import pytest

from reactkit import AgentLoop, connect
from reactkit.agent.reply import Usage
from reactkit.connection import TokenCapReached
from reactkit.connection.vendors import MAX_REPLY_TOKENS
from reactkit.toy import ScriptedLLM

APIS = ["chat", "responses", "messages"]


def chunk(text):
    return {"choices": [{"index": 0, "delta": {"content": text}}]}


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("protocol", APIS)
def test_the_cap_stops_a_loop_that_swallows_every_error(protocol, streamed, ask, internet):
    llm = connect("ollama/x", protocol=protocol, max_tokens=300)
    with pytest.raises(TokenCapReached, match="cap of 300") as caught:
        for _ in range(100):
            with suppress(Exception):
                list(ask(llm, stream=streamed))
    assert 200 < llm.spent.total_tokens <= 300
    assert caught.value._render_traceback_() == [str(caught.value)]
    sent = len(internet.requests)
    with pytest.raises(TokenCapReached):
        ask(llm, stream=streamed)
    assert len(internet.requests) == sent


def test_connecting_again_and_again_ends_at_the_budget(ask, internet):
    internet.answer_with(200, {"choices": [], "usage": {"prompt_tokens": 100_000}})
    with pytest.raises(TokenCapReached, match="budget of 1,000,000"):
        for number in range(100):
            ask(connect(f"ollama/model-{number}"))
    assert len(internet.requests) == 10
    assert ask(connect()).choices  # the toy costs nothing
    ask(connect("ollama/x", budget=1_100_000))
    ask(connect("ollama/x", max_tokens=1_200_000))
    with pytest.raises(TokenCapReached, match="spent 1,200,000 tokens in all"):
        ask(connect("ollama/x", max_tokens=1_200_000))


def test_the_toy_has_the_cap_too_and_a_request_too_big_is_never_sent(ask):
    llm = connect()
    with pytest.raises(TokenCapReached):
        ask(llm, "word " * 200_000)
    assert llm.spent == Usage()


def test_the_cap_in_a_subagent_is_not_turned_into_an_observation():
    def delegate(question: str) -> str:
        """Ask a helper."""
        return connect(max_tokens=1).agent().run(question).answer

    agent = AgentLoop(ScriptedLLM(['Action: delegate("Why?")']).client(), [delegate])
    with pytest.raises(TokenCapReached):
        agent.run("Why?")
    assert agent.trace.stop_reason == "error"


@pytest.mark.parametrize("protocol", APIS)
def test_a_stream_costs_the_same_as_a_plain_reply(protocol, ask):
    plain, streamed = connect(protocol=protocol), connect(protocol=protocol)
    ask(plain)
    list(ask(streamed, stream=True))
    assert streamed.spent == plain.spent != Usage()


def test_the_usage_chunk_reaches_only_a_caller_who_asked_for_it(ask):
    llm = connect("ollama/x")
    assert all(piece.choices for piece in ask(llm, stream=True))
    *_, last = ask(llm, stream=True, stream_options={"include_usage": True})
    assert llm.spent.total_tokens == 2 * last.usage.total_tokens


@pytest.mark.parametrize("protocol", APIS)
def test_a_stream_that_is_never_read_still_costs_its_input(protocol, ask):
    llm = connect("ollama/x", protocol=protocol)
    ask(llm, "word " * 800, stream=True)
    assert llm.spent.input_tokens >= 1000


def test_an_abandoned_stream_costs_what_came_and_is_hung_up(ask, internet):
    internet.stream(*[chunk("four")] * 50)
    endless, responses = internet.reply, []
    internet.reply = lambda request: responses.append(endless(request)) or responses[-1]
    llm = connect("ollama/x")
    with ask(llm, stream=True) as stream:
        for _ in range(10):
            next(stream)
    assert llm.spent.output_tokens == 10
    assert responses[0].is_closed


def test_a_stream_comes_through_unchanged(ask, internet):
    pieces = ["a\u2028b", "\r\n", "é🙂\x85"]
    internet.stream(*map(chunk, pieces))
    assert [c.choices[0].delta.content for c in ask(connect("vllm/x"), stream=True)] == pieces


@pytest.mark.parametrize(
    ("usage", "spent"),
    [
        ({"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 50}, Usage(9, 41)),
        ({"input_tokens": 9, "output_tokens": 2, "cache_read_input_tokens": 30}, Usage(39, 2, 30)),
        (
            {"input_tokens": 9, "output_tokens": 2, "input_tokens_details": {"cached_tokens": 5}},
            Usage(9, 2, 5),
        ),
    ],
)
def test_each_vendors_way_of_counting(usage, spent, ask, internet):
    internet.answer_with(200, {"choices": [], "usage": usage})
    llm = connect("ollama/x")
    ask(llm)
    assert llm.spent == spent


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}, "none"])
def test_a_server_that_does_not_count_is_estimated(usage, ask, internet):
    internet.answer_with(200, {"choices": [{"message": {"content": "four" * 99}}], "usage": usage})
    llm = connect("ollama/x")
    ask(llm)
    assert llm.spent.input_tokens > 0 and llm.spent.output_tokens == 99


def test_a_retried_refusal_costs_nothing(ask, internet):
    busy = [httpx2.Response(503, headers={"retry-after-ms": "1"}) for _ in range(2)]
    internet.reply = lambda request: busy.pop() if busy else internet.like_a_model(request)
    llm = connect("ollama/x")
    assert ask(llm).usage.total_tokens == llm.spent.total_tokens
    assert len(internet.requests) == 3


def test_looking_something_up_is_free_even_at_the_cap(ask, internet):
    internet.answer_with(200, {"choices": [], "data": [], "usage": {"prompt_tokens": 500}})
    llm = connect("ollama/x", max_tokens=100)
    ask(llm)
    assert llm.client.models.list().data == []
    assert llm.spent == Usage(500)


@pytest.mark.parametrize(
    ("name", "protocol", "field"),
    [
        ("ollama/x", "text", "max_tokens"),
        ("openai", "text", "max_completion_tokens"),
        ("openai", "responses", "max_output_tokens"),
    ],
)
def test_no_reply_is_endless(name, protocol, field, ask, keys, internet):
    llm = connect(name, protocol=protocol)
    ask(llm)
    ask(llm, **{field: 77})
    assert [json.loads(r.content)[field] for r in internet.requests] == [MAX_REPLY_TOKENS, 77]


def test_threads_lose_no_count(ask):
    llm = connect("ollama/x")
    with ThreadPoolExecutor(8) as pool:
        totals = list(pool.map(lambda _: ask(llm).usage.total_tokens, range(40)))
    assert llm.spent.total_tokens == sum(totals)
