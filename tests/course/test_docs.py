"""The manual's examples run, its links lead somewhere, and its reference is whole."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from reactkit import ParseError, calculator, connect, parse_reply, views
from tests.lab import chromium_or_skip
from tests.public_data import need_data

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [*ROOT.glob("*.md"), *DOCS.glob("*.md"), ROOT / "outputs/protocols.md"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
REAL_MODEL = re.compile(r"^[^#\n]*connect\(\"", re.M)
SLOW = {"browser", "coding-agent", "many-tools", "paper", "wire"}
# One has pieces of a module of checks. tests/frameworks runs the other's call, with no network.
NOT_RUN = {"writing-a-lesson", "frameworks"}


def examples(page):
    return [code for kind, code in BLOCK.findall(page.read_text("utf-8")) if kind == "python"]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def given_to_views():
    """That page shows how to call each view, on things that the reader has already."""
    run = connect().agent([calculator]).run("What is 17 * 23?")
    things = {"trace": run, "whole_run": run, "endless_run": run, "ParseError": ParseError}
    parsers = {"naive": str.split, "parse_action": parse_reply}
    return things | parsers | {name: getattr(views, name) for name in views.__all__}


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.stem, marks=[pytest.mark.slow] if page.stem in SLOW else [])
        for page in sorted(PAGES)
        if examples(page) and page.stem not in NOT_RUN
    ],
)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    if page.stem == "paper":
        need_data()
    if page.stem == "browser":
        chromium_or_skip()
    monkeypatch.chdir(tmp_path)
    names = given_to_views() if page.stem == "views" else {}
    for code in examples(page):
        program = compile(code, page.name, "exec")
        if not REAL_MODEL.search(code):
            exec(program, names)


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target).lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_reference_has_every_public_name():
    listed = set(re.findall(r"`(\w+)[`(]", prose(DOCS / "reference.md")))
    packages = "agent.protocols browser coding connection frameworks logs paper toy views worlds"
    for package in ["reactkit", *(f"reactkit.{name}" for name in packages.split())]:
        assert set(import_module(package).__all__) <= listed
