"""The runner, with small scripts of our own in place of the frameworks."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading

import pytest

from reactkit.frameworks import FRAMEWORKS, Unavailable, chosen, environments, run, run_all, runner
from tests.processes import still_running

PARENT = """
import pathlib, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
pathlib.Path(sys.argv[1]).write_text(str(child.pid))
"""


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.delenv("REACTKIT_FRAMEWORKS", raising=False)
    monkeypatch.setattr(environments, "folder", lambda each: tmp_path / "cache" / each.name)
    return tmp_path / "cache"


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Run some code as if it were a framework's script, on this Python."""
    monkeypatch.setattr(runner, "install", lambda *_: tmp_path)
    monkeypatch.setattr(runner, "interpreter", lambda *_: sys.executable)

    def play(code, *tasks, **options):
        (tmp_path / "script.py").write_text(code, encoding="utf-8")
        return run("agno", *tasks, script=tmp_path / "script.py", **options)

    return play


@pytest.mark.slow
def test_each_task_has_its_own_output_error_and_requests(play):
    code = """
import json, os, sys, urllib.request
body = {"model": "toy", "messages": [{"role": "user", "content": sys.argv[1]}]}
urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode())
print("é", sys.argv[1])
int(sys.argv[1])
"""  # noqa: E501
    first, second = play(code, "one", "2")
    assert (first.printed, first.raised) == ("é one", "ValueError")
    assert (second.printed, second.raised) == ("é 2", "")
    assert [request["messages"][0]["content"] for request in second.requests] == ["2"]


@pytest.mark.slow
def test_nothing_of_the_learners_reaches_a_script(play, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, "the learner's")
    [result] = play("import json, os; print(json.dumps(dict(os.environ)))", "task")
    seen = json.loads(result.printed)
    assert "the learner's" not in seen.values()
    assert (seen["OPENAI_API_KEY"], seen["AGNO_TELEMETRY"]) == ("toy", "false")
    assert seen["OPENAI_BASE_URL"].startswith("http://127.0.0.1:")
    assert not os.path.lexists(seen["HOME"])


@pytest.mark.slow
def test_a_finished_script_leaves_no_process(play, tmp_path):
    [result] = play(PARENT, str(tmp_path / "pid"))
    assert not result.problem
    assert not still_running([int((tmp_path / "pid").read_text())])


@pytest.mark.slow
def test_a_stopped_script_leaves_no_process(play, tmp_path):
    class OnceStarted(threading.Event):
        def is_set(self):
            return (tmp_path / "pid").exists() and bool((tmp_path / "pid").read_text())

    [result] = play(f"{PARENT}time.sleep(120)", str(tmp_path / "pid"), stop=OnceStarted())
    assert "stopped" in result.problem
    assert not still_running([int((tmp_path / "pid").read_text())])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "deadline", "says"),
    [
        ("import time; time.sleep(120)", 0.2, "not finished after 0.2 seconds"),
        ("import no_such_framework", 60, "No module named 'no_such_framework'"),
        ("raise SystemExit('It broke.')", 60, "ended early. It broke."),
    ],
)
def test_a_broken_script_says_why(play, code, deadline, says):
    assert says in str(play(code, "task", deadline=deadline)[0])


@pytest.mark.slow
def test_a_missing_installer_costs_only_its_own_row(play, monkeypatch, cache):
    def install(name, stop):
        return environments.install(name) if name == "mastra" else cache

    monkeypatch.setattr(runner, "install", install)
    monkeypatch.setattr(runner, "SCRIPTS", cache.parent)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    (cache.parent / "with_agno.py").write_text("print('Fine.')", encoding="utf-8")
    (cache.parent / "with_mastra.mjs").touch()
    [runs] = run_all("task", picked=["mastra", "agno"])
    assert str(runs["Agno"]) == "Fine."
    assert "needs Node.js 26" in runs["Mastra"].problem
    assert "did not pick" in runs["CrewAI"].problem


@pytest.mark.slow
def test_a_failed_install_says_why_and_leaves_nothing(monkeypatch, cache):
    fail = [sys.executable, "-c", "raise SystemExit('No network.')"]
    monkeypatch.setattr(environments, "_uv_steps", lambda *_: [fail])
    with pytest.raises(Unavailable, match=r"could not be installed\. No network"):
        environments.install("agno")
    assert list(cache.iterdir()) == []


def test_choosing(monkeypatch):
    assert chosen() == list(FRAMEWORKS)
    assert chosen([]) == []
    monkeypatch.setenv("REACTKIT_FRAMEWORKS", "agno, mastra")
    assert chosen() == ["agno", "mastra"]
    assert chosen("crewai") == ["crewai"]
    monkeypatch.setenv("REACTKIT_FRAMEWORKS", "none")
    assert chosen() == []
    with pytest.raises(ValueError, match=r"No framework is named 'agmo'.*agno"):
        chosen(["agmo"])


@pytest.mark.parametrize("framework", FRAMEWORKS.values(), ids=FRAMEWORKS)
def test_pins_are_exact_and_name_no_download_address(framework):
    text = framework.pins.read_text(encoding="utf-8")
    assert re.fullmatch(r"\d+\.\d+\.\d+", framework.version)
    if framework.on_node:
        assert '"resolved"' not in text
    else:
        assert all(re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line) for line in text.splitlines())


@pytest.mark.slow
def test_the_lessons_setup_imports_no_framework():
    code = (
        "import sys, reactkit.frameworks, reactkit.checks.lesson_15;"
        "assert not {'agents', 'langchain', 'langchain_core'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
