import gc
import os
import sys
from collections import Counter
from pathlib import Path

import pytest

# Tests always use the toy, whatever model the person running them has chosen.
os.environ.pop("REACTKIT_MODEL", None)
# With this set, nothing downloads the public data, not even a notebook's kernel.
os.environ["REACTKIT_DATA"] = str(Path(os.environ.get("REACTKIT_DATA") or "no-data").absolute())
# Many containers set this, and uv compiles nothing as it installs. Then each of the hundreds of
# processes that the tests start would compile its libraries afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# The SDKs and frameworks make millions of objects that live to the end. Search them less often.
gc.set_threshold(200_000)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Share the work well among xdist's workers.

    A file's quick tests go to one worker, which alone pays for their imports. The longest jobs
    start first, so that the workers finish together.
    """
    if not hasattr(config, "workerinput"):
        return
    for item in items:
        if not item.get_closest_marker("slow") and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))

    def job(item):
        group = item.get_closest_marker("xdist_group")
        return group.args[0] if group else item.nodeid

    def longest_first(item):
        marks = {mark.name for mark in item.iter_markers()}
        return "slow" not in marks, -sizes[job(item)], "own_python" not in marks

    sizes = Counter(map(job, items))
    items.sort(key=longest_first)


def pytest_sessionfinish():
    gc.freeze()  # or pytest and Python would each search them all several times on the way out


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("REACTKIT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, on Python {sys.version.split()[0]}: {report.longrepr}"
    return report
