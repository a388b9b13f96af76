"""What the build adds so that a lesson starts anywhere: badges, a note, and Colab's first cell."""

import re
from collections.abc import Sequence

from reactkit.course.project import Project

NEEDS = re.compile(r"<!-- Needs: (.*?) -->\n*")
PROCESSES, DATA = "processes", "data"  # any other need is the name of an extra
ON_SITE = ("otel",)  # the extras that work in a browser tab
NOT_IN_COLAB = ["anthropic"]  # the rest of what a lesson imports is there already
README_PART = re.compile(r"(?<=<!-- launch -->).*?(?=<!-- /launch -->)", re.S)

COLAB_BADGE = "![Open in Colab](https://colab.research.google.com/assets/colab-badge.svg)"
BINDER_BADGE = "![Launch Binder](https://mybinder.org/badge_logo.svg)"
NOT_ON_SITE = "It does not run on the browser-only site."
NO_BADGES = (
    "The Colab and Binder badges need a public address. To turn them on, set `Repository` in\n"
    "`pyproject.toml` to the address on GitHub and run `uv run reactkit build`."
)

# --no-deps leaves out JupyterLab and the grader's tools, which Colab has no use for.
INSTALL = """\
# In Colab, this cell installs the course. Anywhere else, it does nothing.
import importlib.util

if not importlib.util.find_spec("reactkit"):
{find}    %pip install -q {packages}
    %pip install -q --no-deps "{source}"\
"""
FIND_WHEEL = """\
    import pathlib

    wheel = max(pathlib.Path().glob("reactkit-*.whl"), default=None)
    assert wheel, (
        "Upload the course's .whl file (use the folder icon), then run this cell again. "
        "`uv build` makes that file in a copy of the project."
    )
"""


def read_needs(opening: str, project: Project) -> tuple[str, ...]:
    """The names in a line such as `<!-- Needs: processes, tools -->`."""
    found = NEEDS.search(opening)
    needs = tuple(found[1].replace(",", " ").split()) if found else ()
    known = [DATA, PROCESSES, *project.extras]
    for need in needs:
        if need not in known:
            raise ValueError(f"{need!r} is not a need. Choose from: {', '.join(known)}")
    return needs


def runs_on_site(needs: Sequence[str]) -> bool:
    return all(need in ON_SITE for need in needs)


def opening_cell(opening: str, lesson: str, needs: Sequence[str], project: Project) -> str:
    """The lesson's first text, with its badge and its needs under the title."""
    title, _, rest = NEEDS.sub("", opening).partition("\n")
    link = project.colab_link(lesson)
    parts = [title, link and f"[{COLAB_BADGE}]({link})", _note(needs), rest.strip()]
    return "\n\n".join(filter(None, parts))


def install_cell(needs: Sequence[str], project: Project) -> str:
    wanted = NOT_IN_COLAB + [item for need in needs for item in project.extras.get(need, ())]
    return INSTALL.format(
        find="" if project.address else FIND_WHEEL,
        packages=" ".join(f'"{item}"' for item in wanted),
        source=f"git+{project.address}" if project.address else "{wheel}",
    )


def readme(text: str, first_lesson: str, project: Project) -> str:
    """The README with its badges, which stand between two `launch` comments."""
    links = {
        COLAB_BADGE: project.colab_link(first_lesson),
        BINDER_BADGE: project.binder_link(first_lesson),
    }
    badges = "\n".join(f"[{badge}]({link})" for badge, link in links.items() if link)
    return README_PART.sub(lambda _: f"\n{badges or NO_BADGES}\n", text)


def _note(needs: Sequence[str]) -> str:
    if not needs:
        return ""
    extras = [need for need in needs if need not in (PROCESSES, DATA)]
    reason = "downloads public data" if DATA in needs else "needs more packages"
    reason = "starts other programs" if PROCESSES in needs else reason
    site = "The browser-only site has them." if runs_on_site(needs) else NOT_ON_SITE
    note = f"> **This lesson {reason}.** {site}"
    if extras:
        options = " ".join(f"--extra {extra}" for extra in extras)
        note += (
            " In Colab, the first cell installs its Python packages. Anywhere else, run"
            f' `pip install ".[{",".join(extras)}]"` in the project\'s folder,'
            f" or start with `uv run {options} reactkit start`."
        )
    return note
