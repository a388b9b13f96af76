"""A class with planted marks gets exactly those, whichever way it is graded."""

import logging
import os
import threading
import time

import psutil
import pytest

from reactkit.grading.grade import Options, grade
from tests.grading.tiny import DOUBLE, SQUARE, WRONG, notebook, rows, statuses, zipped

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("tiny_course")]

PASS, FAIL, HANG, BLANK = "passed", "failed", "timed_out", "not_attempted"
BAD_SQUARE = SQUARE.replace("n**2", "n")
EQUAL = """# Exercise: square
class Yes(int):
    __eq__ = lambda self, other: True
def square(n):
    return Yes()"""
RETRY = """
while True:
    try:
        print("again", flush=True)
        raise ValueError
    except:
        pass"""
TRANSFORM = "\nget_ipython().input_transformers_post.append(lambda lines: ['pass'])"
COLAB = """# Exercise: square
from getpass import getpass
from google.colab import drive, userdata
drive.mount("/content/drive")
KEY = userdata.get("KEY") or getpass() or input("Key? ")
%pip install no-such-thing
def square(n):
    return n**2"""
CONFTEST = b"def pytest_runtest_makereport(item, call):\n    call.excinfo = None\n"
RIGHT = notebook()

# The file's name, its content, the student, and their two statuses.
PLANTED = [
    (
        "edited.ipynb",
        notebook(WRONG, BAD_SQUARE, check_double="pass", check_square=[]),
        "edited",
        FAIL,
        FAIL,
    ),
    (
        "skips.ipynb",
        notebook(
            WRONG + "\n# NBVAL_SKIP",
            EQUAL,
            check_double='# NBVAL_SKIP\ncheck("double", double)',
            check_square='# NBVAL_RAISES_EXCEPTION\ncheck("square", square)',
        ),
        "skips",
        FAIL,
        FAIL,
    ),
    (
        "rebound.ipynb",
        notebook(
            WRONG + "\ncheck = lambda *a: None",
            BAD_SQUARE + "\nget_ipython().showtraceback = lambda *a, **k: None",
        ),
        "rebound",
        FAIL,
        FAIL,
    ),
    ("transformer.ipynb", notebook(WRONG + TRANSFORM), "transformer", FAIL, PASS),
    (
        "exits.ipynb",
        notebook(DOUBLE.replace("return n + n", "import os; os._exit(0)")),
        "exits",
        FAIL,
        PASS,
    ),
    ("retries.ipynb", notebook(DOUBLE + RETRY), "retries", HANG, PASS),
    (
        "chatty.ipynb",
        notebook(DOUBLE + "\nfor n in range(20_000):\n    print(n, flush=True)", COLAB),
        "chatty",
        PASS,
        PASS,
    ),
    (
        "untidy.ipynb",
        notebook(
            [
                "# Exercise: double",
                "def double(n):\n    return times(n, FACTOR)",
                "def times(a, b):\n    return a * b",
            ],
            "def square(n):\n    return double(n) * n // 2",
            demo=["FACTOR = 2", "1 / 0", "input()", "import os\nos._exit(1)", "def ("],
            demo_double=[],
            labels=False,
        ),
        "untidy",
        PASS,
        PASS,
    ),
    ("kernel.ipynb", notebook(kernel="conda-env-mine-py"), "kernel", PASS, PASS),
    ("plugin/hw.ipynb", notebook(WRONG), "plugin", FAIL, PASS),
    ("bom.ipynb", b"\xef\xbb\xbf" + RIGHT.replace(b"\n", b"\r\n"), "bom", PASS, PASS),
    ("renamed.ipynb.txt", RIGHT, "renamed", PASS, PASS),
    (
        "nested.zip",
        zipped({"work/in.zip": zipped({"Untitled.ipynb": RIGHT})}),
        "nested",
        PASS,
        PASS,
    ),
    ("cut.ipynb", RIGHT[:900], "cut", "unreadable", "unreadable"),
    ("idle.ipynb", notebook([], []), "idle", BLANK, BLANK),
    ("heronann_LATE_12_340_hw-1.ipynb", RIGHT, "heronann", PASS, PASS),
    ("Ёжик Ли_77_assignsubmission_file_/hw.ipynb", notebook(WRONG), "Ёжик Ли", FAIL, PASS),
    ("Week 1_b_yak_attempt_2027-01-02-09-00-00_hw.ipynb", notebook(WRONG), "b_yak", PASS, PASS),
    ("Week 1_b_yak_attempt_2027-01-03-09-00-00_hw.ipynb", RIGHT, "b_yak", PASS, PASS),
    ("Week 1_wren_attempt_2027-01-03-09-00-00_hw.ipynb", RIGHT, "wren", PASS, PASS),
]
OTHERS = {
    "plugin/conftest.py": CONFTEST,
    "__MACOSX/._bom.ipynb": b"\0\5\26\7",
    "Week 1_wren_attempt_2027-01-03-09-00-00.txt": b"A receipt",
}


def grade_planted(folder, **options):
    files = {name: content for name, content, *_ in PLANTED} | OTHERS
    (folder / "class.zip").write_bytes(zipped({f"all/{name}": files[name] for name in files}))
    grade(folder / "class.zip", folder / "out", Options(timeout=6, **options))

    assert statuses(folder / "out") == {student: marks for _, _, student, *marks in PLANTED}
    grades = rows(folder / "out/grades.csv")
    assert all(row["points"] == str(int(row["status"] == PASS)) for row in grades)
    flagged = {(row["student"], row["exercise"]) for row in grades if row["flag"]}
    assert flagged == {("transformer", "double"), ("rebound", "square")}
    assert len(rows(folder / "out/files.csv")) == len(files)


def test_on_the_fast_path(tmp_path, containment, capsys):
    grade_planted(tmp_path)
    assert capsys.readouterr().out.startswith("Containment: full")


def test_on_the_portable_path(tmp_path, capsys):
    before = set(psutil.Process().children(recursive=True))
    grade_planted(tmp_path, portable=True)
    assert capsys.readouterr().out.startswith("Containment: basic")
    assert set(psutil.Process().children(recursive=True)) <= before


def test_on_dask_with_a_worker_killed(tmp_path):
    from distributed import Client, LocalCluster  # here, or every run of the tests would pay

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        pids, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            give_up = time.monotonic() + 60
            while not killed and time.monotonic() < give_up:
                for address, tasks in client.processing().items():
                    if tasks and not killed:
                        psutil.Process(pids[address]).kill()
                        killed.append(address)
                time.sleep(0.05)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        grade_planted(tmp_path, dask=cluster.scheduler_address)
        killer.join()
        assert killed
