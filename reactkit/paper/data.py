"""Public data that the project may not hold: read from REACTKIT_DATA, or downloaded once."""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from reactkit.errors import CourseError
from reactkit.host import cache_folder


class PaperError(CourseError):
    """The data cannot be had, or cannot be used in this way. The message says what to do."""


@dataclass(frozen=True, slots=True)
class Source:
    """A file at a pinned address, and the text that we take from it."""

    url: str
    sha256: str  # of the file
    path: str  # of the text, under REACTKIT_DATA
    text_sha256: str
    extract: Callable[[str], str] = str

    @property
    def download_path(self) -> Path:
        """Where the file goes if it is fetched by hand: beside the text, under its own name."""
        return Path(self.path).with_name(self.url.rpartition("/")[2])

    @property
    def advice(self) -> str:
        return (
            f"Fetch {self.url} and save it as {self.download_path.as_posix()} in a folder of your "
            "choice. Then set the environment variable REACTKIT_DATA to that folder."
        )


def printed_by(notebook: str) -> str:
    """Everything that a saved notebook printed."""
    cells = json.loads(notebook)["cells"]
    outputs = (output for cell in cells for output in cell.get("outputs", ()))
    return "".join("".join(out["text"]) for out in outputs if out.get("name") == "stdout")


FEVER = Source(
    "https://raw.githubusercontent.com/ysymyth/ReAct/"
    "6bdb3a1fd38b8188fc7ba4102969fe483df8fdc9/FEVER.ipynb",
    "c526674c187775f05238695258d02710422349a6dcc1abe49d07632103493c37",
    "react-fever/fever-log.txt",
    "fe4c02fc8ccb32559ba79d8e98d8e76dd9c705dbb7fabfd9a416ff9c2e5edc48",
    printed_by,
)
HOTPOT = Source(
    "https://raw.githubusercontent.com/fuzi233/MASArena/"
    "2a6f29d73c785b3a16e697f9be94b000c6934ec1/data/hotpotqa_validate.jsonl",
    "a2fcafe6cb44c705b48e404ab4e9a2726874cfdecffed5ddfef06e46b6c78639",
    "hotpotqa/dev200.jsonl",
    "a2fcafe6cb44c705b48e404ab4e9a2726874cfdecffed5ddfef06e46b6c78639",
)


def read(source: Source) -> str:
    """The source's text, checked against its hash. With REACTKIT_DATA set, nothing is fetched."""
    folder = os.environ.get("REACTKIT_DATA")
    path = local_copy(source) if folder else _download(source)
    if path is None:
        raise PaperError(f"REACTKIT_DATA is {folder}, which has no {source.path}. {source.advice}")
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.name != Path(source.path).name:
            text = source.extract(text)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise PaperError(f"Cannot read {path} ({error}). Remove it. {source.advice}") from None
    if hashlib.sha256(text.encode()).hexdigest() != source.text_sha256:
        raise PaperError(f"{path} has the wrong SHA-256 hash. Remove it. {source.advice}")
    return text


def local_copy(source: Source) -> Path | None:
    """The text, or else the file that it comes from, under REACTKIT_DATA."""
    if not (folder := os.environ.get("REACTKIT_DATA")):
        return None
    paths = (Path(folder, name).expanduser() for name in (source.path, source.download_path))
    return next((path for path in paths if path.is_file()), None)


def from_extra(module: str) -> ModuleType:
    """Import late from the `paper` extra, so that the exercises can be graded without it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise PaperError(
            f'This needs {error.name}. In the project\'s folder, run: pip install ".[paper]"'
        ) from None


def _download(source: Source) -> Path:
    pooch = from_extra("pooch")
    pooch.get_logger().setLevel("WARNING")  # a notebook shows its progress notes in red
    try:
        return Path(pooch.retrieve(source.url, f"sha256:{source.sha256}", path=cache_folder()))
    except OSError as error:  # the errors of `requests` are among these
        problem = f"The download failed: {error}"
    except ValueError:
        problem = "The download has the wrong SHA-256 hash, so it was not kept."
    raise PaperError(f"{problem}\n{source.advice}")
