import re

import pytest

from reactkit import AgentLoop, ToolRegistry, ToyLLM, calculator
from reactkit.agent.context import Compact, Notes
from reactkit.toolbox.changes import WatchTools
from reactkit.toolbox.offer import with_catalogue
from reactkit.toolbox.router import Router
from reactkit.worlds import Catalogue, Workspace

SETUPS = [
    ("text", "toy"),
    ("chat", "toy"),
    ("responses", "toy-reasoning"),
    ("messages", "toy-reasoning"),
]
WORLD = Catalogue()
ROUTER = Router(WORLD.tools)
OWNER = "Who is the owner of invoice 12?"


def agent_on(protocol="chat", model="toy", tools=(), **options):
    return AgentLoop(ToyLLM().client(protocol), tools, protocol=protocol, model=model, **options)


def forecast(city: str) -> str:
    """Get the weather in a city."""
    return f"Rain in {city}."


def test_the_catalogue_is_seeded_and_scales():
    assert len(WORLD.tools) == 300
    assert len(Catalogue(size=3000).tools) == 3000
    assert Catalogue().questions() == WORLD.questions() != Catalogue(1).questions()
    with pytest.raises(ValueError, match="1 to 3,000"):
        Catalogue(size=3001)


def test_held_out_questions_share_no_wording_with_the_others():
    def wordings(held_out):
        return {re.sub(r"\d+", "", text) for text, _ in WORLD.questions(held_out, 3000)}

    assert not wordings(True) & wordings(False)


@pytest.mark.parametrize("size", [300, 3000])
def test_a_question_that_names_its_field_finds_its_tool(size):
    world = Catalogue(3, size)
    router = Router(world.tools)
    assert all(name in router(text) for text, name in world.questions(held_out=True)[::2])


def test_endings_and_camel_case_do_not_hide_a_tool():
    router = Router({"sendInvoice": forecast, "calculator": calculator})
    assert router("sending invoices") == ["sendInvoice"]


@pytest.mark.parametrize("question", ["", "the of", "zebra", "???"])
def test_no_shared_word_gives_no_tool(question):
    assert ROUTER(question) == []


def test_an_empty_catalogue_can_grow():
    tools = ToolRegistry()
    router = Router(tools)
    assert router("weather") == []
    tools.add(forecast)
    assert router("weather", k=50) == ["forecast"]


@pytest.mark.parametrize("k", [0, -1, 2.5])
def test_a_bad_k_is_refused(k):
    with pytest.raises(ValueError, match="at least 1"):
        with_catalogue(agent_on(), ROUTER, k)


def test_a_name_in_both_places_is_refused():
    with pytest.raises(ValueError, match="both have a tool named 'forecast'"):
        with_catalogue(agent_on(tools=[forecast]), [forecast])


@pytest.mark.parametrize(("protocol", "model"), SETUPS)
def test_each_run_starts_with_its_own_few_tools(protocol, model):
    own = ToolRegistry([calculator])
    agent = with_catalogue(agent_on(protocol, model, own), ROUTER)
    for task in WORLD.tasks()[:6]:
        assert task.judge(agent.run(task.question).answer)
        assert len(agent.tools) == 7
    assert len(own) == 1


@pytest.mark.parametrize("options", [{}, {"context": Compact(60)}])
@pytest.mark.parametrize(("protocol", "model"), SETUPS)
def test_a_follow_up_finds_a_new_tool(protocol, model, options):
    agent = with_catalogue(agent_on(protocol, model, **options), ROUTER)
    agent.run(OWNER)
    trace = agent.resume("What is the deadline of permit 40?")
    assert trace.answer == WORLD.tools["get_permit_deadline"](40)
    assert [call.name for call in trace.calls[1:3]] == ["find_tools", "get_permit_deadline"]


@pytest.mark.parametrize(("protocol", "model"), SETUPS)
def test_a_policy_that_is_set_afterwards_leaves_routing_on(protocol, model):
    agent = with_catalogue(agent_on(protocol, model), ROUTER)
    agent.context = Notes(10_000)
    agent.context.write_note("Nothing yet.")
    assert agent.run(OWNER).answer == WORLD.tools["get_invoice_owner"](12)
    trace = agent.resume("What is the deadline of permit 40?")
    assert trace.answer == WORLD.tools["get_permit_deadline"](40)
    assert [call.name for call in trace.calls].count("find_tools") == 1


def test_the_toy_searches_before_it_makes_do_with_a_near_duplicate():
    agent = with_catalogue(agent_on(), ROUTER)
    agent.run(OWNER)
    trace = agent.resume("What is the risk of archived invoice 12?")
    assert trace.answer == WORLD.tools["get_archived_invoice_risk"](12)


def test_a_plan_searches_for_each_tool_that_it_lacks():
    agent = with_catalogue(agent_on(), WORLD.tools | Workspace().tools, k=1)
    trace = agent.run("Write today's date to notes.txt, then read it back.")
    assert trace.answer == agent_on(tools=Workspace().tools).run(trace.task).answer
    assert "find_tools" in [call.name for call in trace.calls]


def test_the_toy_gives_up_after_a_search_that_finds_nothing():
    trace = with_catalogue(agent_on(), ROUTER).run("Paint zebras.")
    assert [result.text for result in trace.results] == ["No tool matches. Try other words."]
    assert trace.answer.startswith("This cannot be done.")


def test_guards_see_a_found_tool_by_its_own_name():
    agent = agent_on(guards=[lambda call, _: "No." if call.name == "get_invoice_owner" else None])
    assert with_catalogue(agent, ROUTER).run(OWNER).results[0].status == "blocked"


def test_a_tool_added_by_hand_breaks_signed_thinking_unless_it_is_watched():
    agent = agent_on("messages", "toy-reasoning", [calculator])
    watch = WatchTools(agent.tools)
    agent.run("What is 17 * 23?")
    agent.tools.add(forecast)
    with pytest.raises(Exception, match="different conversation"):
        agent.resume("What is the weather in Oslo?")
    agent.context = watch
    assert agent.resume().answer == "Rain in Oslo."
    assert "'thinking'" in str(agent.messages)  # what it thought after the change is kept
