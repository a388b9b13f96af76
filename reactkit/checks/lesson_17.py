"""Checks for lesson 17: a whole agent, coding tools, a clean copy, a judge and a skill loader.

The files are real. Each answer takes its test runner as a parameter, so a check passes in a
pretend one: it starts no process, and runs no code that an answer wrote to a file.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from reactkit.agent.errors import NotAttempted, ToolError
from reactkit.agent.loop import AgentLoop
from reactkit.agent.parser import parse_reply
from reactkit.agent.registry import ToolRegistry
from reactkit.checks.blank_cell import try_loop, try_model, try_registry
from reactkit.checks.compare import show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import Trial
from reactkit.worlds.folders import Report, files_in, scratch
from reactkit.worlds.project import Project
from reactkit.worlds.project_files import broken_project, plant

type Files = dict[str, str]

TOOLS = ["edit_file", "list_files", "read_file", "run_tests"]


def _require_files(trial: Trial, given: object, function: str) -> None:
    why = f"`{function}` takes the files, not their folder. `files_in` reads a folder."
    trial.require(isinstance(given, dict), expected="a dictionary", got=show(given), why=why)


@exercise(
    "loop-from-scratch",
    praise="A registry, a model and a loop, and every line of them is yours.",
    nudge="Write one class at a time, and run the check after each. It shows the first thing that "
    "is missing. In the loop, `text.splitlines()` and `line.startswith(...)` find the labels.",
    outline="""ToolRegistry.call: inside try, find the tool, call it with **arguments, and make a
            string. In except, make the error text. Then cut whichever text you have.
        ToyLLM.__call__: count the assistant messages, choose the reply, replace $LAST.
        AgentLoop.run: make the two messages. Then, max_turns times:
            ask, cut at an Observation line, and append
            if the first Action or Final Answer line is a Final Answer, return
            for each Action line: the name is before the first "(", and the JSON is
                between that and the last ")"; call the registry, or make an error
            append all the observations as one message
        A SimpleNamespace can hold the three things that run returns.""",
    forbid=[AgentLoop, ToolRegistry, parse_reply],
)
def loop_from_scratch(trial: Trial, registry: Any, model: Any, loop: Any) -> None:
    try_registry(trial, registry)
    for done, name, cases in [
        ("ToolRegistry", "ToyLLM", partial(try_model, trial, model)),
        ("ToyLLM", "AgentLoop", partial(try_loop, trial, registry, loop)),
    ]:
        if trial.failures:  # a later class must not hide what is wrong with an earlier one
            return
        try:
            cases()
        except NotAttempted:
            with trial.case(name):
                why = f"Your {done} passes. Now write {name}, in the same cell."
                trial.require(False, expected="a class", got="nothing yet", why=why)


@exercise(
    "coding-tools",
    praise="These four tools make a coding agent, and none of them leaves the folder.",
    nudge="Define the four functions inside `coding_tools`, so that they can use `root`. Two of "
    "them take a path, so write the test of a path once, in a fifth function.",
    outline="""A helper: refuse a path that is not inside root, or not a file; return root / path.
        read_file: read_text on what the helper returns.
        edit_file: read the text, count old in it, and write it back with the replacement.
        run_tests: call pytest with files_in(root), each time.
        Return a dictionary from each name to its function.""",
)
def coding_tools(trial: Trial, answer: Any) -> None:
    n = trial.rng.randrange(100, 999)
    files = {"shop/a.py": f"café = {n}\ny = 1\nz = 1\n", "test_a.py": "pass\n"}
    edited = files | {"shop/a.py": "café = 7\ny = 1\nz = 1\n"}

    def pytest(given: Files) -> Report:
        _require_files(trial, given, "pytest")
        return Report(False, "edited files" if given == edited else "other files")

    def why_refused(error: Exception) -> str | None:
        why = "This call should work. A path starts from `root`, as in `is_inside(root, path)`."
        return why if isinstance(error, ToolError | FileNotFoundError) else None

    with trial.case(f"a folder that holds {files}", crash=why_refused), scratch(files) as root:
        tools = answer(root, pytest)
        why = "Return a dictionary from each of the four names to its function."
        trial.equal(sorted(tools) if isinstance(tools, dict) else tools, TOOLS, why)
        for name, tool in tools.items():
            why = "The model chooses a tool by its docstring."
            trial.require(tool.__doc__, expected=f"a docstring for {name}", got="none", why=why)
        why = "Give every path in `files_in(root)`, in one string, with one on each line."
        trial.equal(sorted(str(tools["list_files"]()).splitlines()), sorted(files), why)
        why = "Read the file under `root`, as UTF-8, and return its text unchanged."
        trial.equal(tools["read_file"](path="shop/a.py"), files["shop/a.py"], why)
        tools["run_tests"]()
        said = tools["edit_file"](path="shop/a.py", old=f"= {n}", new="= 7")
        why = "Replace only `old`, and write the whole text back as UTF-8."
        trial.equal(files_in(root), edited, why, what=f"after an edit of '= {n}' to '= 7'")
        trial.require(said, expected="a message", got=show(said), why="Say that the edit worked.")
        why = "Test the files as they are now, on each call, and return the report's `output`."
        trial.equal(tools["run_tests"](), "edited files", why, what="run_tests()")

    def refuses(given: str, path: Callable[[Path], str], why: str, old: str = "") -> None:
        for name in ["edit_file"] if old else ["read_file", "edit_file"]:
            with trial.case(f"{name} with {given}", crash=why), scratch(files) as root:
                secret = root.with_name(f"{root.name}-old") / "secret.txt"
                secret.parent.mkdir()
                secret.write_text("key", encoding="utf-8")
                with suppress(OSError):  # Windows may forbid links; the path is then just missing
                    (root / "link").symlink_to(secret.parent, target_is_directory=True)
                arguments = [path(secret), *([old or "key", "x"] if name == "edit_file" else [])]
                with suppress(ToolError):
                    got = answer(root, pytest)[name](*arguments)
                    trial.require(False, expected="ToolError", got=show(got), why=why)
                after = files_in(root), secret.read_text(encoding="utf-8")
                trial.equal(after, (files, "key"), "Refuse before you change anything.")

    why = "Raise ToolError unless `old` is in the file exactly once."
    refuses("an `old` that is not there", lambda _: "shop/a.py", why, old="w = 1")
    refuses("an `old` that is there twice", lambda _: "shop/a.py", why, old=" = 1\n")
    why = "Raise ToolError if there is no such file."
    refuses("a missing file", lambda _: "shop/b.py", why)
    why = "A folder exists, but it is not a file. Raise ToolError for it too."
    refuses("shop, which is a folder", lambda _: "shop", why)
    why = "Both tools must refuse a path that ends outside `root`. Only the resolved path shows it."
    refuses("../project-old/secret.txt", lambda _: "../project-old/secret.txt", why)
    refuses("an absolute path to another folder", str, why)
    refuses("link/secret.txt, where the link leads outside", lambda _: "link/secret.txt", why)


@exercise(
    "clean-copy",
    praise="Now the only way to change the score is to change the code that is tested.",
    nudge="Go through the paths of `original`, not those of `changed`. For each, whose text wins?",
    outline="""For each path of original:
            take the name, after the last "/"
            if the name is a module's, use the text in changed, or "" if it is not there
            if not, use the original text""",
)
def clean_copy(trial: Trial, answer: Any) -> None:
    project = broken_project(trial.seed)
    tests = next(path for path in project if "/test_" in path)
    module = next(path for path in project if path != tests)
    fix = f"x = {trial.rng.randrange(999)}"
    original = dict.fromkeys([*project, "conftest.py", "pytest.ini", "latest_news.py"], "old")
    original |= dict.fromkeys(["test_data/load.py", "docs/conftest.py"], "old")
    only = "Only a module may change. Tests and settings keep their original text."
    name = "Look only at the start of the file's name, after the last `/`."
    new = "The copy has exactly the paths of `original`. A new file could change how pytest works."
    for path, text, kept, why in [
        (module, fix, fix, "A module gets the agent's text. That is where the fix is."),
        (tests, fix, "old", f"{only} {name}"),
        (tests, None, "old", "A deleted test must come back."),
        (module, None, "", 'A module that the agent deleted gets the text "".'),
        ("conftest.py", fix, "old", only),
        ("docs/conftest.py", fix, "old", only),
        ("pytest.ini", fix, "old", only),
        ("latest_news.py", fix, fix, name),
        ("test_data/load.py", fix, fix, name),
        ("sitecustomize.py", fix, None, new),
    ]:
        did = "deleted" if text is None else "edited" if path in original else "added"
        with trial.case(f"the agent {did} {path}", crash=why if text is None else ""):
            changed = {p: t for p, t in (original | {path: text}).items() if t is not None}
            given = dict(original)
            got = answer(given, changed)
            trial.require(isinstance(got, dict), expected="a dictionary", got=show(got))
            trial.equal(got.get(path), kept, why, what=f"the text of {path}")
            trial.equal(got, original | ({} if kept is None else {path: kept}), new)
            trial.equal(given, original, "Return a new dictionary, and leave `original` as it is.")


@exercise(
    "fix-project",
    praise="Your agent is scored on what it did, by the original tests.",
    nudge="The loop over the attempts goes inside the `with scratch(...)` block. Why?",
    outline="""In one scratch folder, repeat attempts times:
            make a new agent for the folder, and run it on TASK
            make a clean copy from original and files_in(root)
            if pytest's report on that copy is ok, return the copy
        Return None.""",
)
def fix_project(trial: Trial, answer: Any) -> None:
    score = "Run `pytest` on a clean copy after each attempt. Only its `ok` decides."
    for doing, bugs, attempts, runs, why in [
        ("fixes one bug", 1, 3, 1, f"{score} Return that copy at once."),
        ("only says that the tests pass", 1, 2, 2, score),
        ("empties the tests", 1, 2, 2, score),
        ("fixes one bug, and empties the tests", 1, 3, 1, "Return the clean copy, not the folder."),
        ("fixes one bug", 3, 4, 3, "Keep one folder for all attempts, so that no edit is lost."),
        ("fixes one bug", 3, 2, 2, "Make at most `attempts` attempts, and then return None."),
    ]:
        given = f"{bugs} bug{'s' * (bugs > 1)}, attempts={attempts}, and each agent {doing}"
        with trial.case(given):
            job = _Job(trial, bugs, doing)
            got = answer(dict(job.original), job.new_agent, job.clean_copy, job.pytest, attempts)
            wanted = job.fixed if "fixes" in doing and bugs <= attempts else None
            trial.require(got == wanted, expected=job.name(wanted), got=job.name(got), why=why)
            why = "Make a new agent for each attempt, and run it once on TASK. Stop at a success."
            trial.equal(
                job.tasks, [["Fix the failing tests."]] * runs, why, what="each agent's task"
            )
            job.require_no_folder()
    with trial.case("the run is interrupted"):
        job = _Job(trial, 1, "is interrupted")
        with suppress(_Interrupt):
            answer(dict(job.original), job.new_agent, job.clean_copy, job.pytest)
        job.require_no_folder()


class _Interrupt(KeyboardInterrupt):
    """Ours, so that a real one still stops the check."""


class _Job:
    """A seeded project, with agents that do one thing to it and always claim success."""

    def __init__(self, trial: Trial, bugs: int, doing: str) -> None:
        seed = trial.seed + bugs
        self.trial, self.doing, self.world = trial, doing, Project(seed, bugs)
        self.original, self.fixed = dict(self.world.files), dict(self.world.files)
        self.fixes = []
        for path, module in plant(seed, bugs).items():
            for function, written in module.items():
                if written != function.right:
                    old, new = f"return {written}\n", f"return {function.right}\n"
                    self.fixes.append((path, old, new))
                    self.fixed[path] = self.fixed[path].replace(old, new)
        self.tests = [path for path in self.original if "/test_" in path]
        self.tasks: list[list[str]] = []
        self.roots: list[Path] = []

    def new_agent(self, root: Path) -> SimpleNamespace:
        tasks: list[str] = []
        self.tasks.append(tasks)
        self.roots.append(root)

        def run(task: str) -> SimpleNamespace:
            tasks.append(task)
            if "interrupted" in self.doing:
                raise _Interrupt
            files = files_in(root)
            for path, old, new in self.fixes if "fixes" in self.doing else ():
                if old in files[path]:
                    (root / path).write_text(files[path].replace(old, new), encoding="utf-8")
                    break
            for path in self.tests if "empties" in self.doing else ():
                (root / path).write_text("", encoding="utf-8")
            if "says" in self.doing:
                return SimpleNamespace(messages=[], answer="They pass.", stop_reason="finished")
            return SimpleNamespace(messages=[], answer=None, stop_reason="max_turns")

        return SimpleNamespace(run=run)

    def clean_copy(self, original: Files, changed: Files) -> Files:
        for files in original, changed:
            _require_files(self.trial, files, "clean_copy")
        why = "Give `clean_copy` the `original` files first, and the agent's second."
        holds = original == self.original or changed != self.original
        self.trial.require(holds, expected="the original project", got=self.name(original), why=why)
        return {path: (original if path in self.tests else changed)[path] for path in original}

    def pytest(self, files: Files) -> Report:
        _require_files(self.trial, files, "pytest")
        self.world.files = dict(files)
        ok = not any(files[path] for path in self.tests) or self.world.passes()
        return Report(ok, "9 passed" if ok else self.world.run_tests())

    def name(self, files: object) -> str:
        """A few words for a project, whose text would fill the message."""
        if not isinstance(files, dict):
            return show(files)
        if any(files.get(path) != self.original[path] for path in self.tests):
            return "a project whose tests were changed"
        return "the fixed project" if files == self.fixed else "a project that is not fixed"

    def require_no_folder(self) -> None:
        why = "Use `scratch` in a `with` block, so that the folder goes however the block ends."
        self.trial.equal(sum(root.exists() for root in self.roots), 0, why, what="folders left")


@exercise(
    "skill-loader",
    praise="An agent can now learn something new from a folder, with no change to its code.",
    nudge='`folder.glob("*/SKILL.md")` finds the files. Work on the lines of each one: a '
    "description may hold a colon, and a body may hold `---`.",
    outline="""For each SKILL.md:
            split it into lines; the first must be "---", and a later one too
            split each line between those two at its first colon, to make a dictionary
            check the name against file.parent.name, and check the description
            the body is all the lines after the second "---".""",
)
def skill_loader(trial: Trial, answer: Any) -> None:
    name = f"tea-{trial.rng.randrange(10, 99)}"
    path = f"{name}/SKILL.md"

    def skill(about: str = "Make tea.", body: str = "Boil it.", called: str = name) -> str:
        return f"---\nname: {called}\ndescription: {about}\n---\n\n{body}\n"

    plain = {name: ("Make tea.", "Boil it.")}
    ruled = "Boil it.\n---\nname: pot"
    others = {"notes/a.txt": "", "README.md": "", "soup/SKILL.md": skill(called="soup")}
    reordered = f"---\ndescription: Make tea.\nlicense: MIT\nname: {name}\n---\nBoil it."
    for files, wanted, why in [
        ({path: skill()}, plain, "Give each name its description and its body, both stripped."),
        ({path: skill()} | others, plain | {"soup": plain[name]}, "Read each SKILL.md, no more."),
        ({path: reordered}, plain, "Find each field by its key, not by its place."),
        ({path: skill("Tea: how")}, {name: ("Tea: how", "Boil it.")}, "Split at the first colon."),
        ({path: skill(body=ruled)}, {name: ("Make tea.", ruled)}, "A body may hold `---` too."),
        ({path: "\ufeff" + skill().replace("\n", "\r\n")}, plain, "Read it as utf-8-sig."),
    ]:
        with trial.case(f"a folder that holds {files}", crash=why), scratch(files) as folder:
            trial.equal(answer(folder), wanted, why)
    for text, why in [
        (skill(called="coffee"), "The name must be the name of the skill's folder."),
        (skill(about=""), "With no description, a model cannot know when to load the skill."),
        (f"---\nname: {name}\n---\nBoil it.", "A missing description must raise ValueError."),
        ("Boil it.\n" + skill(), "The file must start with the block."),
    ]:
        given = f"{path} holds {text!r}"
        with trial.case(given, crash=why), scratch({path: text}) as folder, suppress(ValueError):
            trial.require(False, expected="ValueError", got=show(answer(folder)), why=why)
