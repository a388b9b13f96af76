"""What the build reads from pyproject.toml: the public address, and what each extra installs."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from reactkit.errors import CourseError

ADDRESS = re.compile(r"(https|file)://[\w./:%~+-]+", re.ASCII)  # safe in a link and in a command
GITHUB = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?")


@dataclass(frozen=True, slots=True)
class Project:
    address: str | None  # of the git repository, once it has one
    extras: Mapping[str, Sequence[str]]

    def colab_link(self, lesson: str) -> str | None:
        """Colab opens notebooks from GitHub only."""
        if found := GITHUB.fullmatch(self.address or ""):
            return f"https://colab.research.google.com/github/{found[1]}/blob/main/{_path(lesson)}"
        return None

    def file_link(self, path: str) -> str | None:
        found = GITHUB.fullmatch(self.address or "")
        return f"https://github.com/{found[1]}/blob/main/{path}" if found else None

    def binder_link(self, lesson: str) -> str | None:
        if not (self.address and self.address.startswith("https:")):
            return None
        found = GITHUB.fullmatch(self.address)
        repository = f"gh/{found[1]}" if found else f"git/{quote(self.address, safe='')}"
        page = quote(f"lab/tree/{_path(lesson)}", safe="")
        return f"https://mybinder.org/v2/{repository}/main?urlpath={page}"


def read_project(root: Path) -> Project:
    try:
        project = tomllib.loads((root / "pyproject.toml").read_text("utf-8-sig"))["project"]
    except (OSError, ValueError, KeyError) as error:
        raise CourseError(f"Cannot read the project in pyproject.toml: {error}") from None
    address = project.get("urls", {}).get("Repository", "").rstrip("/")
    if address and not ADDRESS.fullmatch(address):
        raise CourseError(
            f"Repository in pyproject.toml is {address!r}. "
            "Write it as https://github.com/OWNER/NAME, with no user name or password."
        )
    return Project(address or None, project.get("optional-dependencies", {}))


def _path(lesson: str) -> str:
    return f"lessons/{lesson}.ipynb"
