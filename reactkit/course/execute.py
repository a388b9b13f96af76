"""Run a solved notebook, and keep only the output that is the same on every run."""

import os
import re
import tempfile

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from reactkit.errors import CourseError

COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in a kernel's traceback
WIDGET = "application/vnd.jupyter.widget-view+json"
QUOTES_DATA = "quotes-data"  # the tag of a cell that prints text which the project may not hold


def execute(notebook: NotebookNode, name: str) -> None:
    metadata = notebook.metadata.copy()
    # A build always uses the toy, whatever model the author has chosen for themselves.
    environment = os.environ | {"REACTKIT_TOY_ONLY": "1"}
    client = NotebookClient(
        notebook,
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            client.execute(cwd=folder, env=environment)
        except CellExecutionError as error:
            raise CourseError(f"{name} does not run.\n{COLOUR.sub('', str(error))}") from None
    notebook.metadata = metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if output.get("name") == "stderr":  # warnings carry paths of the author's machine
                raise CourseError(f"{name} writes to stderr:\n{output.text}")
            output.get("data", {}).pop(WIDGET, None)  # its static form stays
        if QUOTES_DATA in cell.metadata.get("tags", ()):
            cell.outputs = []
