import openai
import pytest

from reactkit import AgentLoop, ToyLLM, calculator, connect
from reactkit.agent.guards import allow_only
from reactkit.agent.stopping import stuck
from reactkit.toy import quirks

SUM = "What is 17 * 23?"


@pytest.mark.parametrize(
    ("argument", "one"),
    [
        ("tools", calculator),
        ("guards", allow_only(["calculator"])),
        ("hooks", print),
        ("stop_when", stuck()),
        ("together", "calculator"),
    ],
)
def test_one_thing_in_place_of_a_list_is_refused_before_any_request(argument, one):
    with pytest.raises(TypeError, match=rf"{argument} takes a list.*Write {argument}=\["):
        AgentLoop(ToyLLM().client(), **{argument: one})


def test_guards_from_a_generator_guard_every_call():
    guards = (allow_only(names) for names in [[]])
    agent = AgentLoop(ToyLLM().client(), [calculator], guards=guards)
    assert [agent.run(SUM).results[0].status for _ in range(2)] == ["blocked", "blocked"]


def test_stop_conditions_from_a_generator_hold_on_every_turn():
    conditions = iter([lambda trace: "mine" if len(trace.turns) == 2 else None])
    client = ToyLLM(quirks=[quirks.going_in_circles()]).client()
    agent = AgentLoop(client, [calculator], stop_when=conditions)
    assert agent.run(SUM).stop_reason == "mine"


def test_a_stop_condition_that_was_not_made_says_so():
    with pytest.raises(TypeError, match=r"stop_when=\[stuck\(\)\]"):
        AgentLoop(ToyLLM().client(), [calculator], stop_when=[stuck]).run(SUM)


@pytest.mark.parametrize(
    ("client", "protocol", "message"),
    [
        (ToyLLM, "text", "openai.OpenAI, not ToyLLM"),
        (connect, "chat", "openai.OpenAI, not Connection"),
        (lambda: ToyLLM().client(), "messages", "anthropic.Anthropic, not OpenAI"),
        (lambda: ToyLLM().client("messages"), "responses", "openai.OpenAI, not Anthropic"),
        (lambda: openai.AsyncOpenAI(api_key="x", base_url="http://127.0.0.1"), "chat", "async"),
    ],
)
def test_the_wrong_client_is_named(client, protocol, message):
    with pytest.raises(TypeError, match=message):
        AgentLoop(client(), [calculator], protocol=protocol).run(SUM)
