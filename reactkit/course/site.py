"""Build the JupyterLite site: the lessons as static files, with Python running in the browser."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib import metadata
from pathlib import Path

from reactkit.course.launch import ON_SITE, runs_on_site
from reactkit.errors import CourseError
from reactkit.files import explained

# These move together: each kernel release is made for one Pyodide, and that for one micropip.
LITE, PYODIDE, MICROPIP = "0.9.0", "314.0.8", "0.11.1"
BROWSER = ["--python-version=3.14", "--python-platform=wasm32-pyemscripten_2026_0"]
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
BUILDER = [
    f"jupyterlite-core[contents]=={LITE}",
    f"jupyterlite-pyodide-kernel=={LITE}",
    "jupyterlab-widgets",
]
SIGN = "jupyter-lite.json"  # a folder that holds this is an earlier build


def build_site(root: Path, out: Path) -> list[str]:
    """Write the site to `out`, and give the names of the lessons in it."""
    lessons = _browser_lessons(root)
    if out.is_file() or (any(out.glob("*")) and not (out / SIGN).exists()):
        raise CourseError(f"{out} holds other files. Choose a new or empty folder.")
    npm = shutil.which("npm")
    if npm is None:
        raise CourseError("Building the site needs npm, which comes with Node.js.")
    with explained("write to", out):
        out.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for name, notebook in lessons.items():
            _write_json(work / "files" / name, notebook)
        _write_json(work / SIGN, _settings())
        _add_python(root, work, npm)
        builder = [f"--with={requirement}" for requirement in BUILDER]
        options = [f"--lite-dir={work}", f"--output-dir={work / 'site'}", "--no-sourcemaps"]
        _uv(work, "run", "--isolated", "--no-project", *builder, "jupyter-lite", "build", *options)
        _open_on(min(lessons), work / "site" / "index.html")
        shutil.copytree(work / "site", out, dirs_exist_ok=True)
    return list(lessons)


def _browser_lessons(root: Path) -> dict[str, object]:
    """The student notebooks that can run there, without the cell that is there for Colab."""
    lessons: dict[str, object] = {}
    for path in sorted(root.glob("lessons/[0-9][0-9]_*.ipynb")):
        notebook = json.loads(path.read_bytes())
        if runs_on_site(notebook["metadata"].get("needs", ())):
            notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] != "install"]
            notebook["metadata"]["kernelspec"] |= {"name": "python"}
            lessons[path.name] = notebook
    if not lessons:
        raise CourseError("There are no lessons here. Build the site in a clone of the project.")
    return lessons


def _settings() -> object:
    kernel = {
        "pyodideUrl": "./static/pyodide/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": ["reactkit"]},
    }
    return {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": {
            "appName": "reactkit",
            "exposeAppInBrowser": True,
            "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        },
    }


def _open_on(lesson: str, front_page: Path) -> None:
    """Send a visitor to the first lesson, where JupyterLite would show an empty launcher."""
    html = front_page.read_text(encoding="utf-8")
    go = f"location.replace({json.dumps(f'lab/index.html?path={lesson}')})"
    front_page.write_text(html.replace("await import('./config-utils.js')", go), encoding="utf-8")


def _add_python(root: Path, work: Path, npm: str) -> None:
    """Pyodide and every package go into the site, so that it asks no other server for anything."""
    _run(work, npm, "pack", "--silent", f"pyodide@{PYODIDE}")
    with tarfile.open(work / f"pyodide-{PYODIDE}.tgz") as archive:
        archive.extractall(work, filter="data")
    folder = work / "static" / "pyodide"
    folder.mkdir(parents=True)
    for name in RUNTIME:
        shutil.copy(work / "package" / name, folder)

    (work / "excluded.txt").write_text("markupsafe", encoding="utf-8")
    install = ["pip", "install", *BROWSER, f"--excludes={work / 'excluded.txt'}"]
    _uv(root, *install, f"--target={work / 'micropip'}", f"micropip=={MICROPIP}")
    course = ["--refresh-package=reactkit", f".[{','.join(ON_SITE)}]"]
    _uv(root, *install, f"--target={work / 'reactkit'}", *course)
    # A kernel unpacks every file as it starts. These thousands describe packages that are absent.
    shutil.rmtree(work / "reactkit" / "jedi" / "third_party" / "typeshed" / "stubs")
    # PyPI has no MarkupSafe for the browser, but it works without its one compiled file.
    for file in metadata.files("markupsafe") or ():
        if file.suffix not in (".so", ".pyd", ".pyc"):
            (work / "reactkit" / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), work / "reactkit" / file)

    lock = json.loads((work / "package" / "pyodide-lock.json").read_bytes())
    lock["packages"] = {name: _pack(work / name, folder) for name in ("micropip", "reactkit")}
    _write_json(folder / "pyodide-lock.json", lock)


def _pack(installed: Path, folder: Path) -> dict[str, object]:
    """Zip a folder of installed packages, and describe it as Pyodide's list of packages does."""
    name = installed.name
    archive = Path(shutil.make_archive(str(folder / name), "zip", installed))
    return {
        "name": name,
        "version": metadata.version("reactkit") if name == "reactkit" else MICROPIP,
        "file_name": archive.name,
        "sha256": hashlib.sha256(archive.read_bytes()).hexdigest(),
        "package_type": "package",
        "install_dir": "site",
        "imports": [name],
        "depends": [],
    }


def _uv(folder: Path, *arguments: str) -> None:
    _run(folder, sys.executable, "-m", "uv", *arguments)


def _run(folder: Path, *command: str) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise CourseError(f"This step failed: {' '.join(command)}\n{done.stdout}{done.stderr}")


def _write_json(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")
