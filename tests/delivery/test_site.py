"""The JupyterLite site, served as plain files on loopback and used in Chromium."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reactkit.course.site import build_site
from reactkit.errors import CourseError
from tests.course.test_browser import first_minutes
from tests.delivery.routes import ROOT, assert_solved, need, own_python, plain_notebooks
from tests.lab import PANEL, browser_page

SOLUTIONS = plain_notebooks(ROOT / "solutions", extras=["otel"])
RUN = f"""async code => {{
    const kernel = {PANEL}.sessionContext.session.kernel
    const future = kernel.requestExecute({{code, stop_on_error: false}})
    let output = ""
    future.onIOPub = ({{content}}) => output += content.text ?? content.data?.["text/plain"] ?? ""
    const late = new Promise((_, fail) => setTimeout(fail, 240_000, "The kernel did not reply."))
    const reply = (await Promise.race([future.done, late])).content
    return [reply.status === "ok" ? "" : reply.traceback.join("\\n"), output]
}}"""
in_browser = own_python("site")


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """The site's front page, in a folder as on GitHub Pages. It may ask no other server."""
    need("npm")
    folder, outside = tmp_path_factory.mktemp("pages"), []
    handler = partial(Files, directory=folder)
    with browser_page(width=1300) as page, ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        build_site(ROOT, folder / "course")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/course/"
        elsewhere = re.compile(f"^(?!{re.escape(home)})http")
        page.context.route(elsewhere, lambda route: outside.append(route.request) or route.abort())
        page.goto(home)
        wait_for_kernel(page, min(SOLUTIONS))
        yield page
        server.shutdown()
    assert outside == []


@pytest.fixture
def run_cell(page):
    return partial(page.evaluate, RUN)


def wait_for_kernel(page, lesson):
    is_open = f"window.jupyterapp && {PANEL}?.context?.path === '{lesson}.ipynb'"
    page.wait_for_function(f"{is_open} && !!{PANEL}.sessionContext.session?.kernel", polling=200)
    assert page.evaluate(RUN, "print(6 * 7)") == ["", "42\n"]


@in_browser
def test_it_holds_the_lessons_that_can_run_there_and_all_of_parts_one_and_two(page):
    listing = page.evaluate("jupyterapp.serviceManager.contents.get('')")
    held = {item["name"].removesuffix(".ipynb") for item in listing["content"]}
    assert held == set(SOLUTIONS) >= {path.stem for path in ROOT.glob("lessons/0*.ipynb")}


@in_browser
@pytest.mark.parametrize("lesson", SOLUTIONS)
def test_a_solution_runs(run_cell, lesson):
    assert_solved(run_cell, {id: code for id, code in SOLUTIONS[lesson].items() if id != "install"})


@in_browser
@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("while True: pass", "line 3, in answer:  while True: pass"),
        ("return json.loads('{')", "line 3, in answer:  return json.loads('{')"),
    ],
)
def test_a_check_stops_a_loop_and_points_at_the_students_own_line(run_cell, body, says):
    run_cell(f"import json\ndef answer(*args, **kwargs):\n    {body}")
    error, _ = run_cell("from reactkit import check\ncheck('one-turn', answer)")
    assert says in error
    assert "Traceback" not in error


@in_browser
def test_a_plot_becomes_a_table_and_a_solution_can_be_read(run_cell):
    error, output = run_cell("""
from reactkit import solution
from reactkit.views import plot_bars, plot_timeline, plot_turns
plot_bars({"A": {"x": 1, "y": 2}}, xlabel="Agent", ylabel="Tokens", title="Cost")
plot_turns({"A": list(range(1, 401)), "B": [7]}, ylabel="Tokens")
plot_timeline({"In order": [("a", 0, 1), ("b", 1, 2)]})
solution("one-turn")""")
    assert not error
    assert "Cost (a table, because plots cannot be drawn here)" in output
    assert re.search(r"x +A +1 +█{12}\ny +A +2 +█{24}", output)
    assert re.search(r"\n1 +1 +7\n(.*\n){11}400 +400", output)
    assert re.search(r"b +1 +2 +░{12}█{12}", output)
    assert "# Exercise: one-turn" in output


@in_browser
def test_a_wrong_answer_is_refused_a_right_one_accepted_and_a_widget_works(page):
    (lesson,) = [name for name in SOLUTIONS if name.startswith("01")]
    page.evaluate(
        f"void jupyterapp.commands.execute('docmanager:open', {{path: '{lesson}.ipynb'}})"
    )
    wait_for_kernel(page, lesson)
    first_minutes(page)


def test_it_never_builds_over_other_files(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    for out in (tmp_path, tmp_path / "index.html"):
        with pytest.raises(CourseError, match="Choose a new or empty folder"):
            build_site(ROOT, out)
    assert (tmp_path / "index.html").read_bytes() == b"mine"
