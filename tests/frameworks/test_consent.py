"""Nothing is picked for download until the learner has seen its size and agreed."""

import io

import pytest
from IPython.core.error import StdinNotImplementedError

from reactkit.frameworks import FRAMEWORKS, environments, pick, run_all, runner


@pytest.fixture(autouse=True)
def only_agno_is_here(tmp_path, monkeypatch):
    monkeypatch.delenv("REACTKIT_FRAMEWORKS", raising=False)
    monkeypatch.setattr(environments, "cache_folder", lambda: tmp_path)
    environments.folder(FRAMEWORKS["agno"]).mkdir(parents=True)


@pytest.mark.parametrize(
    ("typed", "picked"),
    [
        ("all\n", list(FRAMEWORKS)),
        ("none\n", ["agno"]),
        ("\n", ["agno"]),
        ("", ["agno"]),
        (" LangChain, mastra \n", ["langchain", "agno", "mastra"]),
        ("yes\ncrewai\n", ["crewai", "agno"]),
    ],
)
def test_the_sizes_come_before_the_question(typed, picked, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert pick() == picked
    told = capsys.readouterr().out.split("Download which?")[0]
    missing = [framework for name, framework in FRAMEWORKS.items() if name != "agno"]
    assert all(f"{each.name} ({each.megabytes} MB)" in told for each in missing)
    assert f"{sum(each.megabytes for each in missing):,} MB" in told
    assert "agno" not in told


def test_a_kernel_with_no_keyboard_downloads_nothing(monkeypatch, capsys):
    def refuse(_):
        raise StdinNotImplementedError

    monkeypatch.setattr("builtins.input", refuse)
    assert pick() == ["agno"]
    assert "REACTKIT_FRAMEWORKS=all" in capsys.readouterr().out


def test_the_variable_answers_in_advance(monkeypatch, capsys):
    monkeypatch.setenv("REACTKIT_FRAMEWORKS", "all")
    assert pick() == list(FRAMEWORKS)
    assert not capsys.readouterr().out


def test_no_question_when_all_are_here(capsys):
    for framework in FRAMEWORKS.values():
        environments.folder(framework).mkdir(exist_ok=True)
    assert pick() == list(FRAMEWORKS)
    assert not capsys.readouterr().out


def test_running_them_all_downloads_none_unasked(monkeypatch):
    driven = []
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setattr(runner, "drive", lambda each, *_: driven.append(each.name) or [{}])
    run_all("task")
    assert driven == ["agno"]
