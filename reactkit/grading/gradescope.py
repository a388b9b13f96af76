"""Gradescope: the autograder zip that it builds from, and the results.json that it reads."""

import json
from collections.abc import Sequence
from importlib.metadata import distributions, requires
from pathlib import Path
from sysconfig import get_python_version

from reactkit.course.material import notebooks
from reactkit.course.packing import library_files, zipped
from reactkit.files import explained, write_whole
from reactkit.grading.gradebook import Record
from reactkit.grading.job import draw_seed
from reactkit.grading.lessons import lessons_named
from reactkit.grading.weights import read_weights

SETUP = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
python3 -m pip install --quiet --target .uv uv
.uv/bin/uv venv --python {python} .venv
.uv/bin/uv pip install --python .venv --compile-bytecode -r requirements.txt -c versions.txt
.venv/bin/python -m compileall -q reactkit
"""
RUN = """#!/usr/bin/env bash
set -euo pipefail
cd "${{AUTOGRADER:-/autograder}}/source"
.venv/bin/python -m reactkit grade ../submission --out "$(mktemp -d)" {options} \\
  --gradescope ../results/results.json
"""


def write_autograder(
    target: Path, lessons: Sequence[str], seed: int | None, weights: Path | None
) -> None:
    """It carries this very reactkit and the blank lessons, but no solution."""
    read_weights(weights)  # a slip in them should show now, not on Gradescope
    options = [f"--seed {draw_seed() if seed is None else seed}"]
    options += [f"--lesson {lesson.name}" for lesson in lessons_named(lessons)]
    files = library_files()
    files |= {f"reactkit/material/lessons/{p.name}": p.read_bytes() for p in notebooks("lessons")}
    if weights:
        files["weights.toml"] = weights.read_bytes()
        options.append("--weights weights.toml")
    versions = {found.name: found.version.partition("+")[0] for found in distributions()}
    files["requirements.txt"] = "\n".join(_requirements(lessons)).encode()
    files["versions.txt"] = "\n".join(
        f"{name}=={versions[name]}" for name in sorted(versions)
    ).encode()
    scripts = {
        "setup.sh": SETUP.format(python=get_python_version()),
        "run_autograder": RUN.format(options=" ".join(options)),
    }
    files |= {name: script.encode() for name, script in scripts.items()}
    with explained("write", target):
        write_whole(target, zipped(files, programs=scripts))


def _requirements(lessons: Sequence[str]) -> list[str]:
    """What reactkit needs, and the extras of these lessons; with none named, of every lesson."""
    names = {lesson.name for lesson in lessons_named(lessons)}
    paths = [path for path in notebooks("lessons") if path.stem in names or not names]
    needs = {
        n for path in paths for n in json.loads(path.read_bytes())["metadata"].get("needs", ())
    }
    lines = (line.partition("; extra == ") for line in requires("reactkit") or ())
    return [wanted for wanted, _, extra in lines if not extra or extra.strip("'\"") in needs]


def write_results(record: Record, target: Path) -> None:
    """With no score at all, Gradescope shows a failed run. That suits a grader fault: no zero."""
    results: dict[str, object] = {"output_format": "text", "stdout_visibility": "hidden"}
    if record.total is None:
        faults = [mark.result.message for mark in record.marks if mark.points is None]
        results["output"] = "\n\n".join(dict.fromkeys(faults))
    else:
        results["score"] = record.total
        results["extra_data"] = {"flags": {m.exercise: m.flag for m in record.marks if m.flag}}
        results["tests"] = [
            {
                "name": f"{mark.lesson}: {mark.exercise}",
                "score": mark.points,
                "max_score": mark.max_points,
                "status": "passed" if mark.result.status == "passed" else "failed",
                "output": mark.result.message,
                "output_format": "text",
                # The inputs in a message come from the seed, which must stay unseen until then.
                "visibility": "after_published",
            }
            for mark in record.marks
        ]
    with explained("write", target):
        write_whole(target, json.dumps(results, indent=1).encode())
