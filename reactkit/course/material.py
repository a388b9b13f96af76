"""Find the lessons, solutions and outputs, in an installed package or in a checkout."""

from pathlib import Path
from typing import Literal

from reactkit.host import PACKAGE


def material(name: Literal["lessons", "solutions", "outputs"]) -> Path:
    packed = PACKAGE / "material"
    return (packed if packed.is_dir() else PACKAGE.parent) / name


def notebooks(name: Literal["lessons", "solutions"]) -> list[Path]:
    """The notebooks in course order."""
    return sorted(material(name).glob("[0-9][0-9]_*.ipynb"))
