"""Time the cells of a notebook in a real kernel, their output included."""

import subprocess
import tempfile
import time

from nbclient import NotebookClient
from nbformat import NotebookNode, v4


def seconds_by_cell(notebook: NotebookNode) -> dict[str, float]:
    """Run it in a new kernel and an empty folder. The keys are the ids of the code cells."""
    began, taken = {}, {}

    def before(cell: NotebookNode, **_: object) -> None:
        began[cell.id] = time.perf_counter()

    def after(cell: NotebookNode, **_: object) -> None:
        taken[cell.id] = time.perf_counter() - began[cell.id]

    # Nobody waits for a kernel to end, and a tidy exit with both SDKs loaded takes seconds.
    client = NotebookClient(
        notebook, on_cell_execute=before, on_cell_executed=after, shutdown_kernel="immediate"
    )
    with tempfile.TemporaryDirectory() as folder:
        client.execute(cwd=folder, stderr=subprocess.DEVNULL)
    return taken


def seconds_of_cells(*sources: str) -> list[float]:
    cells = [v4.new_code_cell(source) for source in sources]
    return list(seconds_by_cell(v4.new_notebook(cells=cells)).values())
