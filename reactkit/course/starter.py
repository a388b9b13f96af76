"""Copy out the starter project, with a wheel of the parts of reactkit that an agent runs on."""

import base64
import hashlib
import re
import sys
from importlib.metadata import distribution
from pathlib import Path

from reactkit.course.material import material
from reactkit.course.packing import files_under, library_files, zipped
from reactkit.errors import CourseError
from reactkit.files import ANOTHER_FOLDER, explained

WHEEL = "Wheel-Version: 1.0\nGenerator: reactkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
LEFT_OUT = "__main__.py browser checks cli coding course frameworks grading paper sandbox"
LIBRARIES = ("anthropic", "httpx2", "jinja2", "openai", "pydantic")  # what the other parts import
EXTRAS = ("otel", "tools")


def copy_starter(folder: Path) -> None:
    """The folder must be new or empty: two projects mixed together would both be broken."""
    with explained("write to", folder, ANOTHER_FOLDER):
        if folder.exists() and any(folder.iterdir()):
            raise CourseError(f"{folder} is not empty, so nothing was copied. Choose a new folder.")
        version = distribution("reactkit").version
        files = files_under(material("outputs") / "starter")
        files["pyproject.toml"] = files["pyproject.toml"].replace(b"VERSION", version.encode())
        files[f"vendor/reactkit-{version}-py3-none-any.whl"] = _wheel(version)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(content)


def use_starter() -> None:
    """Let a notebook import `stockroom`, the starter project's package, with no copy made."""
    if (folder := str(material("outputs") / "starter")) not in sys.path:
        sys.path.insert(0, folder)


def _wheel(version: str) -> bytes:
    """Packed by hand, because an installed package has no source tree for a build tool to read."""
    info = f"reactkit-{version}.dist-info"
    licence = distribution("reactkit").read_text("licenses/LICENSE") or ""
    about = {"WHEEL": WHEEL, "METADATA": _metadata(), "licenses/LICENSE": licence}
    files = library_files(without=LEFT_OUT.split())
    files |= {f"{info}/{name}": text.encode() for name, text in about.items()}
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()
    return zipped(files)


def _metadata() -> str:
    """The course's own, with only the requirements of the parts that are packed."""
    course = distribution("reactkit")
    fields = ("Metadata-Version", "Name", "Version", "License-Expression", "Requires-Python")
    wanted = re.compile(rf"({'|'.join(LIBRARIES)})[<>=]|.*extra == .({'|'.join(EXTRAS)}).$")
    lines = [
        *(f"{field}: {course.metadata[field]}" for field in fields),
        *(f"Provides-Extra: {extra}" for extra in EXTRAS),
        *(f"Requires-Dist: {line}" for line in course.requires or () if wanted.match(line)),
    ]
    return "\n".join(lines) + "\n"


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
