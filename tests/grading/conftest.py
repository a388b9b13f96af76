import pytest

from reactkit.grading import lessons
from reactkit.sandbox.command import obstacle
from tests.grading import tiny


@pytest.fixture
def tiny_course(tmp_path_factory, monkeypatch):
    """The course is the one tiny lesson."""
    path = tmp_path_factory.mktemp("course") / "99_tiny.ipynb"
    path.write_bytes(tiny.dump(tiny.blank()))
    monkeypatch.setattr(lessons, "notebooks", lambda _: [path])
    lessons.course.cache_clear()
    yield lessons.course()[0]
    lessons.course.cache_clear()


@pytest.fixture
def containment():
    if reason := obstacle():
        pytest.skip(f"no containment here: {reason}")
