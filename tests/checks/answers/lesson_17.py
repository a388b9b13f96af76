import inspect
import json
import re
from pathlib import PurePosixPath
from types import SimpleNamespace

from reactkit import ToolError
from reactkit.worlds.folders import files_in, scratch
from tests.checks.answers import from_lesson, right, slip, wrong


class Registry:
    def __init__(self, tools, max_chars=4000):
        self.all, self.most = tools, max_chars

    def describe(self):
        return "".join(f"- {n}{inspect.signature(f)}: {f.__doc__}\n" for n, f in self.all.items())

    def call(self, name, arguments):
        if name not in self.all:
            return f"Error: use one of {list(self.all)}"
        try:
            text = f"{self.all[name](**arguments)}"
        except Exception as error:
            text = f"Error: {error!r}"
        return text if len(text) <= self.most else text[: self.most] + " (cut)"


def scripted(script):
    def model(messages):
        said = [m for m in messages if m["role"] == "assistant"]
        reply = (script[len(said) :] or script[-1:])[0]
        return reply.replace("$LAST", messages[-1]["content"].replace("Observation: ", "", 1))

    return model


class Loop:
    def __init__(self, model, tools, max_turns=20):
        self.model, self.tools, self.max_turns = model, tools, max_turns

    def run(self, task):
        rules = from_lesson("loop-from-scratch")[2].run.__globals__["RULES"]
        system = "You have these tools:\n" + self.tools.describe() + rules
        log = [{"role": "system", "content": system}, {"role": "user", "content": task}]
        while len(log) < 2 + 2 * self.max_turns:
            lines = f"\n{self.model(log)}".split("\nObservation:")[0].splitlines()[1:]
            log.append({"role": "assistant", "content": "\n".join(lines)})
            seen = []
            for place, line in enumerate(lines):
                if line.startswith("Final Answer:") and not seen:
                    answer = "\n".join(lines[place:])[13:].strip()
                    return SimpleNamespace(messages=log, answer=answer, stop_reason="finished")
                if line.startswith("Action:"):
                    try:
                        name, given = re.match(r"Action: (\S+?)\((.*)\)", line).groups()
                        seen.append(self.tools.call(name, json.loads(given)))
                    except (AttributeError, ValueError):
                        seen.append("Error: unreadable")
            text = "Observation: " + "\nObservation: ".join(seen or ["Error: no action"])
            log.append({"role": "user", "content": text})
        return SimpleNamespace(messages=log, answer=None, stop_reason="max_turns")


right("loop-from-scratch")((Registry, scripted, Loop))
for old, new, says in [
    ("str(self.tools[name](**arguments))", "str(self.tools[name](*arguments.values()))", "by name"),
    ("(**arguments)", "(arguments)", "with `**`"),
    ("{inspect.signature(tool)}", "({inspect.signature(tool)})", "its own brackets"),
    ('.removeprefix("Observation: ")', '.lstrip("Observation: ")', "Try `removeprefix`"),
    ("@dataclass\nclass Run:", "def Run(*values): return values\nclass Unused:", "with attributes"),
    ("import json\n", "", "'json' is not defined"),
    ("name.strip(), arguments", "' ' + name, arguments", "no spaces round it"),
    ('rest.removesuffix(")")', 'rest.partition(")")[0]', "ends at the last"),
    (
        '"\\n".join(f"Observation: {result}" for result in results)',
        '"Observation: " + "\\n".join(results)',
        "its own label",
    ),
    ("except Exception as", "except LookupError as", "must get it as text"),
    ('text = f"Error: {error}"', 'return f"Error: {error}"', "Cut a long result or error"),
    ("len(text) > self", "len(text) >= self", "fits must not be cut"),
    ("self.script[min(turn, len(self.script) - 1)]", "self.script.pop(0)", "remembers nothing"),
    ('.removeprefix("Observation: ")', "", "without its label"),
    ("(?m)^Observation:", "Observation:", "only at the start of a line"),
    ("(?m)^Observation:", "(?m)^Nothing:", "invented observation"),
    ('r"(?m)^(Action|Final Answer):"', 'r"(?m)^(Final Answer):"', "only a guess"),
    ('(.*)", text)]', '(.*)", text)[:1]]', "Run every action"),
    ("(ValueError, RecursionError)", "RecursionError", "run must go on"),
    ("range(self.max_turns)", "range(99)", "Stop after `max_turns`"),
    ("class ToyLLM:", "class Later:", "Now write ToyLLM"),
    ("\\n\\n{RULES}", "", "and RULES"),
]:
    slip("loop-from-scratch", old, new, says)


@right("coding-tools")
def _(root, pytest):
    def read_file(path):
        """Read."""
        file = (root / path).resolve()
        if root not in file.parents or not file.is_file():
            raise ToolError("No.")
        return file.read_bytes().decode()

    def edit_file(path, old, new):
        """Edit."""
        parts = read_file(path).split(old)
        if len(parts) != 2:
            raise ToolError("Not once.")
        (root / path).write_text(new.join(parts), encoding="utf-8")
        return "ok"

    def list_files():
        """List."""
        return "".join(f"{path}\n" for path in reversed(files_in(root)))

    def run_tests():
        """Test."""
        return pytest(files_in(root)).output

    tools = {"read_file": read_file, "edit_file": edit_file}
    return tools | {"list_files": list_files, "run_tests": run_tests}


for guard in ['".." in path', '".." in path or Path(path).is_absolute()']:
    slip("coding-tools", "not is_inside(root, path)", guard, "ends outside `root`")
PREFIX = "not str((root / path).resolve()).startswith(str(root))"
slip("coding-tools", "not is_inside(root, path)", PREFIX, "ends outside `root`")
slip("coding-tools", "text.count(old) != 1", "old not in text", "exactly once")
slip("coding-tools", "files_in(root)).output", "files_in(root))", "report's `output`")
slip("coding-tools", '"""Read the text of a file."""', "", "by its docstring")
slip("coding-tools", "not (root / path).is_file()", "False", "no such file")
slip("coding-tools", ".is_file()", ".exists()", "it is not a file")
slip("coding-tools", "is_inside(root, path)", "is_inside(path, root)", "This call should work")
slip("coding-tools", "pytest(files_in(root))", "pytest(root)", "not their folder")


@right("clean-copy")
def _(original, changed):
    def is_module(path):
        return path.suffix == ".py" and not path.match("test_*") and path.stem != "conftest"

    return {
        path: changed.get(path, "") if is_module(PurePosixPath(path)) else text
        for path, text in original.items()
    }


slip("clean-copy", 'path.rpartition("/")[2]', "path", "after the last `/`")
slip("clean-copy", 'not name.startswith("test_")', '"test_" not in name', "start of the file's")
slip("clean-copy", ' and name != "conftest.py"', "", "Only a module may change")
slip("clean-copy", "for path in original", "for path in original | changed", "A new file")
slip("clean-copy", 'get(path, "")', "get(path, original[path])", "agent deleted")
slip("clean-copy", 'changed.get(path, "")', "changed[path]", 'gets the text ""')
slip("clean-copy", "dict(original)", "original", "new dictionary")


@right("fix-project")
def _(original, new_agent, clean_copy, pytest, attempts=3):
    result = None
    with scratch(original) as folder:
        while attempts and result is None:
            attempts -= 1
            new_agent(folder).run("Fix the failing tests.")
            copy = clean_copy(original, files_in(folder))
            result = copy if pytest(copy).ok else None
    return result


@right("fix-project")
def _(original, new_agent, clean_copy, pytest, attempts=3):
    clean = original
    with scratch(original) as root:
        for _ in range(attempts):
            new_agent(root=root).run(task="Fix the failing tests.")
            if pytest(clean := clean_copy(original=clean, changed=files_in(root))).ok:
                return clean


@wrong("fix-project", "Keep one folder")
def _(original, new_agent, clean_copy, pytest, attempts=3):
    for _ in range(attempts):
        with scratch(original) as root:
            new_agent(root).run("Fix the failing tests.")
            if pytest(clean := clean_copy(original, files_in(root))).ok:
                return clean


slip("fix-project", "pytest(clean).ok", "pytest(files_in(root)).ok", "on a clean copy")
slip("fix-project", "pytest(clean).ok", "pytest(clean)", "Only its `ok` decides")
slip("fix-project", "original, files_in(root)", "original, root", "not their folder")
slip("fix-project", "original, files_in(root)", "files_in(root), original", "files first")
slip("fix-project", "return clean", "return files_in(root)", "not the folder")
slip("fix-project", "range(attempts)", "range(attempts + 1)", "new agent for each attempt")


@right("skill-loader")
def _(folder):
    found = {}
    for each in folder.iterdir():
        if (each / "SKILL.md").exists():
            text = (each / "SKILL.md").read_text(encoding="utf-8-sig")
            block = re.match(r"---\n(.*?)\n---\n(.*)", text, re.S)
            fields = dict(re.findall(r"(?m)^(\w+): *(.*)", block[1])) if block else {}
            if fields.get("name") != each.name or not fields.get("description"):
                raise ValueError(each)
            found[each.name] = fields["description"], block[2].strip()
    return found


slip("skill-loader", "line.partition", "line.rpartition", "first colon")
slip("skill-loader", '"utf-8-sig"', '"utf-8"', "utf-8-sig")
slip("skill-loader", 'fields.get("name") != file.parent.name or ', "", "skill's folder")
slip("skill-loader", 'not fields.get("description")', '"description" not in fields', "when to load")
