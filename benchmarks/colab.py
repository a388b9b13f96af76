"""The first cell of a lesson, on Colab's Python and package versions. It needs micromamba."""

import tempfile
from pathlib import Path

from benchmarks.measure import seconds
from benchmarks.report import figure
from reactkit.course.launch import NOT_IN_COLAB, install_cell
from reactkit.course.project import Project
from tests.delivery.routes import UV, build_wheel, create_colab, kernel, publish, run


def timed(python: str, folder: Path, cell: str) -> float:
    # A new Colab has downloaded nothing yet.
    with kernel(python, folder, {"PIP_NO_CACHE_DIR": "1"}) as run_cell:

        def succeed(code: str) -> None:
            if error := run_cell(code)[0]:
                raise RuntimeError(error)

        taken = seconds(lambda: succeed(cell))
        succeed("import reactkit")
    return taken


def main(quick: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        python = create_colab(folder / "python")
        build_wheel(folder)
        sources: dict[str, str | None] = {"an uploaded wheel": None}
        if not quick:
            sources["a local git URL"] = publish(folder / "project")
        for source, address in sources.items():
            run(*UV, "pip", "uninstall", f"--python={python}", "reactkit", *NOT_IN_COLAB)
            cell = install_cell((), Project(address, {}))
            figure(f"The first cell, from {source}", timed(python, folder, cell), "s", at_most=15)
        figure("The first cell, once installed", timed(python, folder, cell), "s")
