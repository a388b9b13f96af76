"""Choosing among tools that are alike, vaguely described, or not there."""

import pytest

from reactkit import AgentLoop, ToyLLM
from reactkit.worlds import Catalogue, Encyclopedia, Hotel, Project, Workspace


def run(tools, question):
    return AgentLoop(ToyLLM().client(), tools, max_turns=40).run(question)


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_tools_that_are_alike_does_not_matter(order):
    every = Catalogue().tools
    names = [name for name in every if name.endswith("invoice_supplier")][::order]
    trace = run({name: every[name] for name in names}, "Who is the supplier of invoice 12?")
    assert [call.name for call in trace.calls] == ["get_invoice_supplier"]


def test_a_room_number_is_no_diet():
    assert not run([Hotel().ask_kitchen], "What can the kitchen make for room 214?").calls


def test_vague_tools_are_known_by_their_results():
    wiki = Encyclopedia()

    def kb_open(q: str):
        """Open a knowledge base record by exact name."""
        return wiki.search(q)

    def kb_find(q: str):
        """Ctrl-F inside the open record."""
        return wiki.lookup(q)

    firm = wiki.firms[0]
    assert run([kb_find, kb_open], f"Who founded {firm.name}?").answer == firm.founder.name


def test_the_tests_are_fixed_with_the_tools_of_their_own_project():
    project = Project(bugs=1)

    def repo_ls():
        """List the files in the repo."""
        return project.list_files()

    def repo_show(file: str):
        """Read a file from the repo."""
        return project.read_file(file)

    tools = [*Workspace().tools.values(), repo_ls, repo_show, project.edit_file, project.run_tests]
    run(tools, "Fix the failing tests.")
    assert project.passes()


def test_a_long_muddle_is_declined():
    trace = run(Hotel().tools, "blah, " * 150 + "is room 214 odd? " * 60)
    assert trace.answer.startswith("I cannot read this.")
