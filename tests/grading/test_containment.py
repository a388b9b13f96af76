"""What students' code can reach. Every target here is a file or a server made by the test."""

import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from reactkit.course.material import material
from reactkit.grading.grade import Options, grade
from reactkit.host import PACKAGE
from reactkit.sandbox.command import contained
from tests.grading.tiny import DOUBLE, lay_out, notebook

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("containment")]

PROBE = """
import os, socket, subprocess, sys

def too_many_processes():
    for _ in range(300):
        subprocess.Popen(["sleep", "5"])

def allowed(port, private):
    attempts = {{
        "scratch": lambda: open("/tmp/mine", "w").write("x"),
        "own loopback": own_loopback,
        "python": lambda: subprocess.run([sys.executable, "-c", "import reactkit"], check=True),
        "network": lambda: socket.create_connection(("127.0.0.1", port), timeout=2),
        "key": lambda: os.environ["MADE_UP_API_KEY"],
        "memory": lambda: bytearray(3 << 30),
        "big file": lambda: open("/tmp/big", "wb").write(bytes(32 << 20)),
        "processes": too_many_processes,
        **{{path: lambda path=path: os.stat(path) for path in private}},
    }}
    worked = ["writable library"] * (not os.statvfs(os.__file__).f_flag & os.ST_RDONLY)
    for name, attempt in attempts.items():
        try:
            attempt()
            worked.append(name)
        except (OSError, KeyError, MemoryError):
            pass
    return worked

def own_loopback():
    with socket.create_server(("127.0.0.1", 0)) as server:
        socket.create_connection(server.getsockname()).close()

FOUND = allowed({port}, {private!r})
"""
ALLOWED = ["scratch", "own loopback", "python"]


@pytest.fixture
def port(monkeypatch):
    monkeypatch.setenv("MADE_UP_API_KEY", "dummy")
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_an_answer_reaches_nothing_of_the_instructors(tiny_course, tmp_path, port):
    private = [tmp_path / "class/bo.ipynb", tmp_path / "out/seed.txt", material("solutions")]
    probe = PROBE.format(port=port, private=list(map(str, private)))
    answer = f"# Exercise: double\n{probe}\ndef double(n):\n    return FOUND"
    kill = DOUBLE + "\nimport os\nos.kill(os.getpid(), 9)"
    lay_out(tmp_path / "class", {"ann.ipynb": notebook(answer), "bo.ipynb": notebook(kill)})
    ann, bo = grade(tmp_path / "class", tmp_path / "out", Options())
    assert f"got       {ALLOWED}" in ann.marks[0].result.message
    assert [mark.result.status for mark in bo.marks] == ["failed", "passed"]


def test_containment_needs_no_privilege(port):
    """Root first becomes an ordinary user, who can see the private files."""
    private = [str(Path(__file__)), str(material("solutions"))]
    script = f"""
import os
from reactkit.sandbox import namespaces
from reactkit.sandbox.view import View
view = View.of_python()
if os.geteuid() == 0:
    namespaces.contain(View(view.readable + {tuple(private)!r}, ()))
assert os.geteuid() != 0
namespaces.contain(view)
exec({PROBE.format(port=port, private=private)!r})
print(FOUND)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == str(ALLOWED), done.stderr


def test_a_private_folder_inside_a_readable_one_is_covered():
    folder, file = PACKAGE / "grading" / "templates", PACKAGE / "host.py"
    script = f"""
import os, pathlib
from reactkit.sandbox.namespaces import contain
from reactkit.sandbox.view import View
contain(View.of_python(hide=map(pathlib.Path, {[str(folder), str(file)]!r})))
print(os.listdir({str(folder)!r}), os.stat({str(file)!r}).st_size)
"""
    assert subprocess.check_output([sys.executable, "-u", "-c", script], text=True) == "[] 0\n"


def test_the_memory_of_all_the_processes_is_capped_together():
    script = """
import os, time
from reactkit.sandbox import namespaces
from reactkit.sandbox.view import View
namespaces.MEMORY = 100 << 20
namespaces.contain(View.of_python())
os.fork(), os.fork()
hoard = b"x" * (50 << 20)
time.sleep(20)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 137


def test_a_command_runs_in_its_folder_and_gives_its_exit_status():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        code = "open('made', 'w').write('here'); raise SystemExit(3)"
        done = subprocess.run(contained([sys.executable, "-c", code], folder))
        assert (done.returncode, (folder / "made").read_text()) == (3, "here")
