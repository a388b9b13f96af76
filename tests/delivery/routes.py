"""Set the course up as each kind of learner would, away from this checkout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

ROOT = Path(__file__).parents[2]
COLAB_PACKAGES = Path(__file__).with_name("colab.txt")
UV = [sys.executable, "-m", "uv"]
FOLDERS = ["reactkit", "lessons", "solutions", "outputs"]
FILES = ["pyproject.toml", "README.md", "LICENSE", "environment.yml"]


def own_python(group):
    """Marks for tests that share an environment. One worker runs them all, so it is built once."""
    marks = [pytest.mark.slow, pytest.mark.own_python, pytest.mark.xdist_group(group)]
    return lambda test: reduce(lambda marked, mark: mark(marked), marks, test)


def need(program):
    return shutil.which(program) or pytest.skip(f"{program} is not on PATH.")


def run(*command, cwd=None, env=None):
    """The output of a command that must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=900,
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def copy_project(folder):
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(ROOT / name, folder)
    return folder


def publish(folder):
    """Make a git repository of the project as it is now, and give its URL."""
    git = [need("git"), "-C", copy_project(folder)]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run(*git, *author, "-c", "commit.gpgsign=false", "commit", "--message=The course")
    return folder.as_uri()


def build_wheel(folder):
    run(*UV, "build", "--wheel", f"--out-dir={folder}", cwd=ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def program(environment, name):
    return shutil.which(name, path=os.pathsep.join(map(str, _script_folders(environment))))


def create_conda(environment, *what, cwd=None):
    command = [need("micromamba"), "create", "--yes", "--quiet", f"--prefix={environment}", *what]
    run(*command, cwd=cwd, env={"PIP_COMPILE": "false"})
    return program(environment, "python")


def create_colab(environment):
    """A stand-in for Colab: its Python and its versions of our packages, but not its pages."""
    python = create_conda(environment, "--override-channels", "-c", "conda-forge", "python=3.13")
    run(*UV, "pip", "install", "--no-config", f"--python={python}", "-r", COLAB_PACKAGES)
    return python


def plain_notebooks(folder, extras=()):
    """By name, the code cells of each notebook that needs no process and no other extra."""
    found = {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("*.ipynb"))}
    return {
        name: {c["id"]: "".join(c["source"]) for c in book["cells"] if c["cell_type"] == "code"}
        for name, book in found.items()
        if set(book["metadata"].get("needs", ())) <= set(extras)
    }


@contextmanager
def kernel(python, cwd, env=None):
    """Yields a function that runs a cell in that Python, and gives its error (or "") and output."""
    with tempfile.TemporaryDirectory() as home:
        argv = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        Path(home, "other").mkdir()
        Path(home, "other", "kernel.json").write_text(json.dumps({"argv": argv}), encoding="utf-8")
        specs = KernelSpecManager(kernel_dirs=[home])
        manager = KernelManager(kernel_name="other", kernel_spec_manager=specs)
        environment = os.environ | {"IPYTHONDIR": home} | (env or {})
        manager.start_kernel(cwd=cwd, env=environment, stderr=subprocess.DEVNULL)
        client = manager.blocking_client()

        def run_cell(code):
            messages = []
            reply = client.execute_interactive(
                code, timeout=300, output_hook=messages.append, stop_on_error=False
            )["content"]
            error = "\n".join(reply["traceback"]) if reply["status"] == "error" else ""
            return error, "".join(message["content"].get("text", "") for message in messages)

        try:
            client.start_channels()
            client.wait_for_ready(120)
            yield run_cell
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def assert_solved(run_cell, cells):
    """Run a solution from an empty namespace. Lessons share a kernel, which is slow to start."""
    run_cell("%reset -f")
    for name, code in cells.items():
        error, output = run_cell(code)
        assert not error, f"{code}\n{error}"
        assert not name.startswith("check-") or "✓" in output, output


def _script_folders(environment):
    return [environment / "bin", environment / "Scripts", environment]
