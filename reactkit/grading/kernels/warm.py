"""The warm parent: it imports everything once, then forks a contained IPython for each notebook."""

import ast
import asyncio
import gc
import inspect
import json
import os
import socket
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import reactkit
from reactkit.checks.compare import shorten
from reactkit.checks.exercise import find
from reactkit.grading.kernels import inside
from reactkit.sandbox.namespaces import contain
from reactkit.sandbox.root import SCRATCH
from reactkit.sandbox.view import View


class Shell(InteractiveShell):
    """IPython, with each cell's outputs kept as Jupyter messages."""

    def __init__(self) -> None:
        super().__init__(config=Config(HistoryManager={"enabled": False}))
        self.outputs: list[tuple[str, object]] = []
        self.display_pub.publish = self._publish  # type: ignore[method-assign,assignment]

    def _publish(self, data: object) -> None:
        self.outputs.append(("display_data", {"data": data, "metadata": {}}))

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """An error is read from the cell's result."""

    showsyntaxerror = showindentationerror = showtraceback

    def ask_exit(self) -> None:
        os._exit(0)

    async def execute(self, source: str) -> bytes:
        self.outputs = []
        cell = self.transform_cell(source)
        result = await self.run_cell_async(source, transformed_cell=cell)
        if error := result.error_before_exec or result.error_in_exec:
            said = {"ename": type(error).__name__, "evalue": shorten(str(error)), "traceback": []}
            self.outputs.append(("error", said))
        return json.dumps(self.outputs).encode() + b"\n"


async def serve(shell: Shell, line: socket.socket) -> None:
    """Cells run inside an event loop, as they do in Jupyter."""
    for request in line.makefile("rb"):
        line.sendall(await shell.execute(json.loads(request)))


@cache
def warm_up(lesson: bytes) -> None:
    """Import what the lesson's checks and setup cells will. A fault shows in the kernel."""
    wanted = json.loads(lesson)
    for exercise in wanted["exercises"]:
        with suppress(Exception):
            if "anthropic" in inspect.getsource(find(exercise).run):
                rehearse("messages")
    for cell in wanted["setup"]:
        with suppress(Exception):
            for node in ast.parse(cell).body:
                if isinstance(node, ast.Import | ast.ImportFrom):
                    exec(ast.unparse(node), {})
    gc.freeze()  # or each kernel's collector would touch, and so copy, all that it shares


@cache
def rehearse(protocol: str) -> None:
    """An SDK imports and builds much on first use."""
    with suppress(Exception):
        tools, client = (
            reactkit.ToolRegistry([reactkit.calculator]),
            reactkit.ToyLLM().client(protocol),
        )
        reactkit.AgentLoop(client, tools, protocol=protocol, model="toy").run("What is 2 * 3?")


def main() -> None:
    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    view = View.of_python(hide=map(Path, json.loads(requests.recv(1 << 20))))
    gc.disable()
    shell = Shell.instance()
    inside.prepare().home = tempfile.tempdir = str(SCRATCH)
    asyncio.run(shell.execute("def rehearsal(): pass"))
    for protocol in ("text", "chat", "responses"):
        rehearse(protocol)
    while (request := socket.recv_fds(requests, 1 << 20, 1))[0]:
        lesson, (line,), *_ = request
        warm_up(lesson)
        if os.fork() == 0:
            try:
                requests.close()
                os.set_inheritable(line, False)
                contain(view, lifeline=line)
                gc.enable()
                asyncio.new_event_loop().run_until_complete(
                    serve(shell, socket.socket(fileno=line))
                )
            finally:
                os._exit(0)
        os.close(line)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os._exit(0)  # tidying up would only keep the grader waiting


if __name__ == "__main__":
    main()
