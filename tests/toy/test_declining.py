"""What the toy says when it cannot do a task."""

import pytest

from reactkit import AgentLoop, ToyLLM, calculator
from reactkit.toy.words import quoted
from reactkit.worlds import Hotel, KVStore, Ledger, OrderDesk, Project, Workspace


def run(tools, task):
    return AgentLoop(ToyLLM().client(), tools, max_turns=99).run(task)


@pytest.mark.parametrize("world", [Hotel, KVStore, Ledger, OrderDesk, Project, Workspace])
def test_the_tasks_that_it_suggests_work_with_the_tools_on_offer(world):
    suggested = quoted(run(world().tools, "Sing me a song.").answer)
    assert suggested
    for task in suggested:
        answer = run(world().tools, task).answer
        assert not answer.startswith(("I cannot", "I failed", "This cannot")), answer


def test_it_says_that_a_tool_may_be_missing():
    answer = run([calculator], "What is the deadline of permit 40?").answer
    assert answer.startswith("I cannot read this. No tool seems to fit")


def test_it_says_that_an_earlier_message_may_be_missing():
    assert "earlier message" in run([calculator], "And its stock?").answer


def test_it_names_a_missing_tool_in_plain_words():
    trace = run([calculator], "Remember that my city is Oslo.")
    assert trace.answer.endswith("None of my tools says that it can store a value.")


def test_a_folder_that_only_a_remark_names_is_the_only_one_fixed():
    project = Project(bugs=3)
    before = dict(project.files)
    run(project.tools, "I think I broke something in shop/, oops. Can you fix its tests?")
    changed = {path for path in before if project.files[path] != before[path]}
    assert {path.partition("/")[0] for path in changed} == {"shop"}


@pytest.mark.parametrize(
    "task",
    [
        "The tests are all red... Work your magic?",
        "The tests are failing. Can you take a look?",
        "The tests fail. Do something.",
        "Run the tests and make them good.",
    ],
)
def test_a_test_run_is_no_answer_to_a_wish_for_more(task):
    assert run(Project().tools, task).answer.startswith("I cannot read this.")


def test_a_test_run_answers_a_request_for_one():
    assert "1 failed" in run(Project().tools, "Run the tests.").answer
