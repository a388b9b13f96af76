"""Gather files and zip them, to hand reactkit to another project or machine."""

import io
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from reactkit.host import PACKAGE


def files_under(folder: Path) -> dict[str, bytes]:
    """Without what a run there leaves behind: caches, an environment, a database or a key."""
    found = {}
    for parent, folders, names in folder.walk():
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        for name in sorted(names):
            if name == ".gitignore" or not (name.startswith(".") or name.endswith(".db")):
                found[(parent / name).relative_to(folder).as_posix()] = (parent / name).read_bytes()
    return found


def library_files(without: Collection[str] = ()) -> dict[str, bytes]:
    """This very reactkit, with no lesson or solution, and `without` these of its packages."""
    return {
        f"reactkit/{name}": content
        for name, content in files_under(PACKAGE).items()
        if name.partition("/")[0] not in ("material", *without)
    }


def zipped(files: Mapping[str, bytes], programs: Collection[str] = ()) -> bytes:
    """Once unpacked, the files that are named in `programs` can be run."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
