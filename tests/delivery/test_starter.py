"""The starter project, copied out and used away from this checkout."""

import json
import sys

import pytest
from typer.testing import CliRunner

from reactkit import ToyLLM
from reactkit.cli import app
from reactkit.toy.server import serving
from tests.delivery.routes import ROOT, UV, program, run

SHOW_A_RUN = """
from reactkit import calculator, connect, read_log, save_trace
save_trace(connect(protocol="messages").agent([calculator]).run("What is 17 * 23?"), "run.json")
print(ascii(read_log("run.json")._repr_html_()))"""


@pytest.mark.parametrize(("name", "says"), [(".", "not empty"), ("README.md", "It is a file")])
def test_nothing_is_written_over(name, says, tmp_path):
    (tmp_path / "README.md").write_bytes(b"Mine")
    result = CliRunner().invoke(app, ["starter", str(tmp_path / name)])
    assert result.exit_code == 1
    assert says in result.output
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"Mine"]


@pytest.mark.slow
def test_it_is_typed():
    options = ["--strict", "--cache-dir=.mypy_cache/starter", "--follow-imports=silent"]
    assert "Success" in run(
        sys.executable, "-m", "mypy", *options, "outputs/starter/stockroom", cwd=ROOT
    )


@pytest.mark.slow
@pytest.mark.own_python
def test_it_installs_passes_its_tests_and_changes_model_by_one_setting(tmp_path):
    environment, first = tmp_path / "environment", tmp_path / "first"
    run(*UV, "venv", f"--python={sys.executable}", environment)
    python = program(environment, "python")
    install = [*UV, "pip", "install", f"--python={python}", "--reinstall-package=reactkit"]

    run(sys.executable, "-m", "reactkit", "starter", first)
    moved = first.rename(tmp_path / "my agent")
    run(*install, "-e", f"{moved}[test]", cwd=ROOT)  # here, uv reads our pins
    [source] = environment.rglob("reactkit-*.dist-info/direct_url.json")
    assert json.loads(source.read_bytes())["url"].startswith((moved / "vendor").as_uri())
    assert not [*environment.glob("**/site-packages/jupyter*"), *environment.rglob("*.ipynb")]
    assert " passed" in run(python, "-m", "pytest", cwd=moved)
    assert "391" in run(python, "-c", SHOW_A_RUN, cwd=moved)

    command = program(environment, "stockroom")
    assert "100%  follow-up" in run(command, "eval", "--runs=1", cwd=moved)
    elsewhere = ToyLLM()
    with serving(elsewhere) as url:
        # The address stands in for a vendor's, which a name such as "openai" would imply.
        settings = {"REACTKIT_MODEL": "big", "REACTKIT_BASE_URL": f"{url}/v1"}
        settings["REACTKIT_TOY_ONLY"] = "0"
        said = run(command, "ask", "What is the price of the mug?", cwd=moved, env=settings)
    assert json.loads(said)["number"] == 6
    assert {request["model"] for request in elsewhere.requests} == {"big"}
