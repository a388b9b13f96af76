"""Real pytest runs, on projects and files that these tests make."""

import socket
import tempfile
import time

import psutil
import pytest

from reactkit import connect
from reactkit.coding import Pytest, changes, files_in, runner, scratch
from reactkit.coding.changes import ask_at_keyboard, only_arithmetic
from reactkit.sandbox import processes
from reactkit.sandbox.command import obstacle
from reactkit.worlds import broken_project
from tests.processes import still_running

PROJECT = {"a.py": "x = 1\n", "test_a.py": "import a\ndef test_x():\n    assert a.x == 2\n"}
slow = pytest.mark.slow


def edited(code):
    return PROJECT | {"a.py": f"x = 2\n{code}\n"}


def approved(code, **options):
    return Pytest(PROJECT, ask=lambda _: True, **options)(edited(code))


@pytest.fixture(autouse=True)
def nothing_is_left(tmp_path, monkeypatch):
    (folder := tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    found = psutil.process_iter(["cwd"])
    assert not still_running([p.pid for p in found if str(folder) in (p.info["cwd"] or "")])
    assert not list(folder.iterdir())


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setattr(runner, "obstacle", lambda: "it needs Linux")


@pytest.fixture
def isolated():
    if reason := obstacle():
        pytest.skip(reason)


@pytest.fixture(params=["plain", "isolated"])
def anywhere(request):
    request.getfixturevalue(request.param)


@slow
def test_a_report_has_no_time_or_folder_and_the_run_has_no_key(anywhere, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    assert approved("import os; assert 'OPENAI_API_KEY' not in os.environ").output == ".\n1 passed"
    report = approved("import missing")
    assert not report.ok
    assert "No module named 'missing'" in report.output
    assert "reactkit-scratch" not in report.output


@slow
@pytest.mark.parametrize(
    "code", ["import os; os._exit(0)", "import pytest; pytest.skip(allow_module_level=True)"]
)
def test_leaving_early_is_no_pass(plain, code):
    assert not approved(code).ok


@slow
def test_long_output_keeps_the_failed_line(plain):
    report = approved("x = 1; print('noise ' * 9000)")
    assert len(report.output) < 3_100
    assert "\nFAILED test_a.py::test_x" in report.output


@slow
def test_endless_code_is_stopped(anywhere):
    assert approved("while True: pass", seconds=1).output.endswith("stopped after 1 seconds.")
    assert approved("while True: print('a' * 999)").output.endswith("printed too much.")


@slow
def test_a_child_process_does_not_outlive_the_run(anywhere):
    child = "[sys.executable, '-c', 'import time; time.sleep(60)']"
    assert approved(f"import subprocess, sys; child = subprocess.Popen({child})").ok


@slow
def test_an_interrupt_leaves_nothing(anywhere, monkeypatch):
    class Clock:
        monotonic = time.monotonic

        def sleep(_):
            time.sleep(0.5)
            raise KeyboardInterrupt

    monkeypatch.setattr(processes, "time", Clock)
    with pytest.raises(KeyboardInterrupt):
        approved("while True: pass")


@slow
def test_isolated_code_runs_unasked_and_reaches_no_file_or_server(isolated, tmp_path):
    (secret := tmp_path / "secret").touch()
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import os, socket\nassert not os.path.exists({str(secret)!r})\n"
        code += f"assert socket.socket().connect_ex({server.getsockname()})"
        assert Pytest(PROJECT, ask=pytest.fail)(edited(code)).ok


@slow
@pytest.mark.parametrize("real", [False, True])
def test_without_isolation_each_run_of_changed_code_needs_a_yes(plain, tmp_path, monkeypatch, real):
    monkeypatch.setenv("REACTKIT_TOY_ONLY", "0")
    author = connect("other", base_url="http://127.0.0.1:9/v1", api_key="dummy") if real else None
    answers, questions, mark = [False, "no", True, False], [], tmp_path / "ran"
    run = Pytest(PROJECT, author, ask=lambda text: questions.append(text) or answers.pop(0))
    files = edited(f"open({str(mark)!r}, 'w').close()")
    assert run(files).output == run(files).output == runner.NOT_APPROVED
    assert not mark.exists()
    assert run(files).ok
    assert mark.exists()
    assert not run(files).ok
    assert "+open(" in questions[0]


@pytest.mark.parametrize(
    "code",
    ["exec(x)", "(exec)(x)", "min(x, key=exec)", "x.y", "'a'", "1; import os", "1\nimport os"],
)
def test_naming_the_toy_does_not_let_other_code_run(plain, code):
    before, after = ({"a.py": f"def f(x):\n    return {each}\n"} for each in ("x", code))
    assert Pytest(before, connect("toy"), ask=lambda _: False)(after).output == runner.NOT_APPROVED


def test_every_planted_bug_can_be_fixed_unasked_by_the_toy_alone(plain):
    for seed in range(50):
        assert only_arithmetic(broken_project(seed, 18), broken_project(seed + 1, 18))
    before, after = ({"a.py": f"def f():\n    return {n}\n"} for n in (1, 2))
    assert Pytest(before, ask=lambda _: False)(after).output == runner.NOT_APPROVED


def test_an_edit_in_place_is_still_a_change(plain):
    files = dict(PROJECT)
    run = Pytest(files, ask=lambda _: False)
    files["a.py"] = "x = 2"
    assert run(files).output == runner.NOT_APPROVED


@pytest.mark.parametrize(("typed", "allowed"), [("yes", True), ("", False), ("no", False)])
def test_only_yes_approves(monkeypatch, typed, allowed):
    monkeypatch.setattr("builtins.input", lambda _: typed)
    assert ask_at_keyboard("Run?") is allowed


def test_no_keyboard_means_no():
    assert ask_at_keyboard("Run?") is False


def test_a_diff_hides_nothing():
    shown = changes({"gone.py": "a"}, {"new.py": "b\r\x1b[2K\u202ec"})
    assert "-a" in shown
    assert "+b\\r\\x1b[2K\\u202ec" in shown


def test_a_scratch_folder_neither_writes_nor_reads_outside(tmp_path):
    with pytest.raises(ValueError, match="outside"), scratch({"../a.py": ""}):
        pass
    (tmp_path / "secret").touch()
    with scratch(PROJECT) as root:
        (root / "folder").symlink_to(tmp_path)
        (root / "file").symlink_to(tmp_path / "secret")
        assert files_in(root) == PROJECT
