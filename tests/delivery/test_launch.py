"""The public address, set and unset, and a lesson's needs."""

import re

import pytest

from reactkit.course.build import drift, read_lessons
from reactkit.course.launch import readme
from reactkit.course.project import read_project
from reactkit.errors import CourseError

README = "Before.\n<!-- launch -->\nOld.\n<!-- /launch -->\nAfter.\n"


@pytest.fixture
def lesson(tmp_path):
    """Call it to read a small lesson in a project with these settings."""

    def read(address=None, first_line=""):
        (tmp_path / "pyproject.toml").write_text(
            '[project.optional-dependencies]\nmcp = ["mcp>=2"]\n[project.urls]\n'
            + (f'Repository = "{address}"' if address else ""),
            encoding="utf-8",
        )
        source = tmp_path / "solutions" / "source" / "00_a.py"
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(f"# %% [markdown]\n{first_line}# # Title\n#\n# Text.\n", encoding="utf-8")
        return read_lessons(tmp_path)[0].notebook(solved=False)

    return read


def test_with_no_address_there_is_no_badge_and_the_readme_gives_the_step(lesson, tmp_path):
    opening, install = lesson().cells
    assert opening.source == "# Title\n\nText."
    assert install.metadata.tags == ["install"]
    text = readme(README, "00_a", read_project(tmp_path))
    assert "http" not in text + install.source
    assert re.fullmatch(r"Before.*set `Repository`.*reactkit build.*After.\n", text, re.S)


@pytest.mark.parametrize("ending", ["", "/", ".git"])
def test_an_address_on_github_gives_both_badges_and_the_install(lesson, tmp_path, ending):
    opening, install = lesson(f"https://github.com/OWNER/NAME{ending}").cells
    colab = "(https://colab.research.google.com/github/OWNER/NAME/blob/main/lessons/00_a.ipynb)"
    binder = (
        "(https://mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab%2Ftree%2Flessons%2F00_a.ipynb)"
    )
    text = readme(README, "00_a", read_project(tmp_path))
    assert colab in opening.source
    assert colab in text
    assert binder in text
    assert readme(text, "00_a", read_project(tmp_path)) == text
    assert '--no-deps "git+https://github.com/OWNER/NAME' in install.source


def test_a_host_that_cannot_open_an_address_gets_no_badge(lesson, tmp_path):
    opening, install = lesson(tmp_path.as_uri()).cells
    assert f"git+{tmp_path.as_uri()}" in install.source
    assert "http" not in opening.source + readme(README, "00_a", read_project(tmp_path))

    lesson("https://example.invalid/course")
    text = readme(README, "00_a", read_project(tmp_path))
    assert "/v2/git/https%3A%2F%2Fexample.invalid%2Fcourse/main?" in text
    assert "colab" not in text


@pytest.mark.parametrize(
    "address", ["github.com/a/b", "https://me:key@a.invalid/b", "https://a/$b"]
)
def test_an_address_of_the_wrong_form_is_refused(lesson, address):
    with pytest.raises(CourseError, match="Write it as https://"):
        lesson(address)


def test_a_readme_with_stale_badges_is_drift(lesson, tmp_path):
    lesson()
    (tmp_path / "README.md").write_text(README, encoding="utf-8")
    assert tmp_path / "README.md" in drift(tmp_path)


def test_needs_give_a_note_an_install_and_a_mark(lesson):
    notebook = lesson(first_line="# <!-- Needs: processes, mcp -->\n")
    opening, install = notebook.cells
    assert opening.source.startswith("# Title\n\n> **This lesson starts other programs.**")
    assert "uv run --extra mcp reactkit start" in opening.source
    assert '"mcp>=2"' in install.source
    assert notebook.metadata.needs == ["processes", "mcp"]


def test_an_unknown_need_is_refused(lesson):
    with pytest.raises(CourseError, match=r"00_a\.py: 'mpc' is not a need\. .*processes, mcp"):
        lesson(first_line="# <!-- Needs: mpc -->\n")
