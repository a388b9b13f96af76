"""The model with a stranger's loop: other tool lists, dialects and ways of keeping a history."""

import json
import re

import pytest

from reactkit import calculator, parse_reply
from reactkit.toy.model import ToyModel
from reactkit.toy.prompt import Entry, Prompt
from reactkit.worlds import Encyclopedia, KVStore, Workspace

ABOUT = {
    "wiki": ("title", "Open the encyclopedia article with this title"),
    "find_in_page": ("word", "Return the next sentence of the current page that has the word"),
    "maths": ("expr", "Evaluate an arithmetic expression"),
}


def lines(shape):
    rows = (shape.format(i, name, *about) for i, (name, about) in enumerate(ABOUT.items(), 1))
    return "You can use these tools:\n" + "\n".join(rows)


LISTS = [
    lines("- {1}({2}): {3}"),
    lines("{0}. {1}({2}: str) -> str: {3}"),
    lines("{1}[{2}] - {3}"),
    lines("{1}: {3}"),
    lines("* **{1}**: {3}"),
    lines("- `{1}({2})` — {3}"),
    lines("({0}) {1}[{2}], which will {3}."),
    lines("{1}({2})\n    {3}"),
    lines("{1}:\ne.g. {1}: something\n{3}\n"),
    lines("Tool Name: {1}\nTool Description: {3}"),
    lines("| {1}({2}) | {3} |"),
    f"Tools: { {name: about for name, (_, about) in ABOUT.items()} }",
    "Tools: wiki, find_in_page, maths",
    "You have access to the tools wiki, find_in_page and maths.",
    "You can call wiki(title) to open an article, and find_in_page(word) to find a sentence in it.",
    json.dumps(
        [
            {"name": name, "description": about, "parameters": {"properties": {arg: {}}}}
            for name, (arg, about) in ABOUT.items()
        ],
        indent=2,
    ),
]
FORMATS = [
    "Use this format:\nThought: why\nAction: tool(args)\nObservation: result\nFinal Answer: text",
    "Reply with\nThought: ...\nAction: <tool> | <input>\nor, when you are done,\nFinal: <answer>",
    "Question: Who makes Bix?\nThought 1: I will search.\nAction 1: wiki[Bix]\n"
    "Observation 1: It is made by Acme.\nThought 2: Acme.\nAction 2: Finish[Acme]",
    "Use the following format:\n\nQuestion: the input question\nThought: think\nAction: the action "
    "to take\nAction Input: the input to the action\nObservation: the result\n"
    "Final Answer: the answer\n\nBegin!",
    'To act, write "Action: tool(input)". To end, write "Final Answer: your answer".',
]


def say(*messages, **options):
    entries = tuple(Entry(role, text) for role, text in messages)
    return ToyModel(**options)(Prompt(entries)).text


def run(rules, question, tools, history):
    system = [("system", rules)] if history in ("labelled", "unlabelled") else []
    opening = {"string": f"{rules}\n\nQuestion: {question}", "user": f"{rules}\n\n{question}"}
    messages = [*system, ("user", opening.get(history, question))]
    for _ in range(8):
        text = say(*messages)
        reply = parse_reply(text)
        if reply.answer:
            return reply.answer
        call = reply.calls[0]
        result = tools[call.name](*call.args, *call.kwargs.values())
        result = str(result) if history == "unlabelled" else f"Observation: {result}"
        if history == "string":
            messages = [("user", f"{messages[0][1]}\n{text}\n{result}")]
        else:
            messages += [("assistant", text), ("user", result)]
    return None


@pytest.mark.parametrize("listing", LISTS, ids=range(len(LISTS)))
@pytest.mark.parametrize("form", FORMATS, ids=range(len(FORMATS)))
def test_any_list_in_any_dialect_with_any_history(listing, form):
    world = Encyclopedia(3)
    task = world.tasks()[0]
    tools = {"wiki": world.search, "find_in_page": world.lookup, "maths": calculator}
    for history in ("labelled", "unlabelled", "string", "user"):
        answer = run(f"{listing}\n\n{form}", task.question, tools, history)
        assert task.judge(answer), (history, answer)


@pytest.mark.parametrize("form", FORMATS, ids=range(len(FORMATS)))
@pytest.mark.parametrize("listing", ["Tools: {}", "Tools:\n{}"])
def test_calls_with_no_arguments_and_with_two(form, listing):
    world = Workspace()
    task = world.tasks()[0]
    signatures = ["get_date()", "write_file(path, text)", "read_file(path)"]
    listed = listing.format(("\n" if "\n" in listing else ", ").join(signatures))
    assert task.judge(run(f"{listed}\n\n{form}", task.question, world.tools, "labelled"))


def test_a_bare_list_gets_arguments_in_their_usual_order():
    store = KVStore()
    rules = f"Tools: kv_store.get, kv_store.set\n{FORMATS[0]}"
    run(rules, "Remember that my city is Oslo.", store.tools, "string")
    assert store.data == {"city": "Oslo"}


def test_the_papers_own_loop():
    world = Encyclopedia(1)
    task = world.tasks()[3]
    prompt = (
        "Solve a task with Thought, Action, Observation steps. Action can be three types:\n"
        "(1) Search[entity], which searches the entity on Wikipedia and returns its opening.\n"
        "(2) Lookup[keyword], which returns the next sentence containing keyword.\n"
        "(3) Finish[answer], which returns the answer and finishes the task.\n"
        f"{FORMATS[2].replace('wiki', 'Search')}\nQuestion: {task.question}\n"
    )
    for i in (1, 2, 3):
        thought, action = say(("user", f"{prompt}Thought {i}:")).strip().split(f"\nAction {i}: ")
        verb, argument = re.fullmatch(r"(\w+)\[(.*)\]", action).groups()
        if verb != "Finish":
            result = world.tools[verb.lower()](argument)
            prompt += f"Thought {i}: {thought}\nAction {i}: {action}\nObservation {i}: {result}\n"
    assert (verb, argument) == ("Finish", task.expected[0])


@pytest.mark.parametrize(
    ("shown", "written"),
    [
        ("Action: maths(2 + 2)", "Action: maths(3 * 4)"),
        ('Action: maths(expr="2")', 'Action: maths(expr="3 * 4")'),
        ('Action: maths({"expr": "2"})', 'Action: maths({"expr": "3 * 4"})'),
        ("Action: tool(args)", 'Action: maths("3 * 4")'),
        ("Action: maths: 2 + 2", "Action: maths: 3 * 4"),
    ],
)
def test_it_copies_the_example_and_thinks_only_if_shown_how(shown, written):
    assert say(("system", f"{LISTS[0]}\n{shown}"), ("user", "What is 3 * 4?")) == written


def test_examples_given_as_messages_are_not_the_task():
    text = say(
        ("system", LISTS[0]),
        ("user", "What is 2 + 2?"),
        ("assistant", "Action: maths[2 + 2]"),
        ("user", "Observation: 4"),
        ("assistant", "Final Answer: 4"),
        ("user", "What is 3 * 4?"),
    )
    assert text == "Action: maths[3 * 4]"


def test_a_task_may_come_before_the_rules():
    text = say(("user", f"What is 3 * 4?\n\n{LISTS[0]}\n\n{FORMATS[0]}"))
    assert text.endswith('Action: maths("3 * 4")')


@pytest.mark.parametrize(
    "history",
    [
        'User: What is 3*4?\nAssistant: Action: maths("3*4")\nUser: Observation: 12\nAssistant:',
        'Question: What is 3 * 4?Thought: So.\nAction: maths("3 * 4")Observation: 12',
    ],
)
def test_a_growing_string_with_speakers_or_without_line_breaks(history):
    assert say(("user", f"{LISTS[0]}\n{FORMATS[0]}\n{history}")).endswith("Final Answer: 12")


def test_a_task_in_the_system_message():
    rules = f"{LISTS[0]}\n{FORMATS[0]}\n\nYour task: What is 3 * 4?"
    assert say(("system", rules), ("user", "Begin.")).endswith('maths("3 * 4")')


def test_a_listed_finish_tool_is_used():
    rules = f"{LISTS[0]}\n- finish(answer): End the run.\n{FORMATS[0]}"
    history = [("assistant", 'Action: maths("3 * 4")'), ("user", "Observation: 12")]
    text = say(("system", rules), ("user", "What is 3 * 4?"), *history)
    assert text.endswith('Action: finish("12")')


def test_tools_with_no_format_get_prose():
    text = say(("system", LISTS[0]), ("user", "What is 3 * 4?"))
    assert "maths" in text
    assert ":" not in text


def test_with_no_tools_it_makes_an_answer_up():
    assert say(("user", "Is room 214 free?")) == "Yes, room 214 is free."
    assert say(("user", "What is 17 * 23?")) == "391"
    assert say(("user", "What is 1234 * 5678?")) != str(1234 * 5678)
    reasoned = say(("user", "Who leads the maker of Bix? Let's think step by step."))
    assert "Acme Corporation" in reasoned
    assert reasoned.endswith("\nJohn Carter")


def test_bom_and_crlf_change_nothing():
    text = f"{LISTS[0]}\n\n{FORMATS[0]}\n\nQuestion: What is 3 * 4?\n"
    assert say(("user", "\ufeff" + text.replace("\n", "\r\n"))) == say(("user", text))


@pytest.mark.parametrize(
    ("task", "expected", "history"),
    [
        ("check: Peltrix Instruments has 424 employees", "No.", "labelled"),
        ("check: Peltrix Instruments has 424 employees", "No.", "user"),
        ("sqrt(16)", "4", "labelled"),
    ],
)
def test_a_task_is_no_tool_list(task, expected, history):
    world = Encyclopedia()
    tools = {"wiki": world.search, "find_in_page": world.lookup, "maths": lambda _: 4}
    assert run(f"{LISTS[3]}\n\n{FORMATS[0]}", task, tools, history).startswith(expected)


def test_a_list_with_blank_lines_keeps_its_last_tool():
    rules = f"{FORMATS[0]}\n\n{LISTS[3].replace('\n', '\n\n')}"
    assert run(rules, "What is 17 * 23?", {"maths": calculator}, "labelled") == "391"
