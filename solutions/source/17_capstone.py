# %% [markdown]
# <!-- Needs: processes -->
# # 17 · Capstone: fix the failing test
#
# Here is a small project with a failing test. Can you build an agent that fixes it? And when the
# agent says "The tests pass", how will you know that it is true?
#
# You start from a blank cell, and write a whole agent with nothing but Python's standard library.
# Then you give it real files and a real test runner. That makes it a **coding agent**.
#
# *About three hours, with four exercises, and 25 minutes more for a stretch. It uses ideas from
# lessons 02 to 06 and 12. Runs are on a script or on the toy, so they show a mechanism only.*
#
# *This lesson is written for your own computer, Colab and Binder, but it was tried only on Linux.
# It needs no extra packages.*

# %% tags=["setup"]
from collections.abc import Callable
from pathlib import Path

from reactkit import NotAttempted, ToolError, check, connect, hint
from reactkit.agent.guards import is_inside
from reactkit.checks.blank_cell import not_written
from reactkit.coding import Pytest, changes, files_in, scratch
from reactkit.views import show_messages, table
from reactkit.worlds import broken_project

type Files = dict[str, str]  # the path of each file, and its text
TASK = "Fix the failing tests."
ToolRegistry = ToyLLM = AgentLoop = not_written  # until you run your own cell for these

# %% [markdown]
# ## A failing test
#
# We keep a project as a dictionary of files. This one has two modules and their tests.

# %%
project = broken_project(seed=3)
list(project)

# %% [markdown]
# > **Python you need: pytest.** A test is a function whose name starts with `test_`, in a file
# > whose name starts with `test_`. It fails if one of its `assert` lines is false. The program
# > `pytest` finds the tests and runs them.
#
# `Pytest` below gives us a function. It writes the files that you pass to a temporary folder, and
# runs the real `pytest` there, up to the first failure. It returns a report with two fields: `ok`
# and `output`. We also tell it which model will edit the project. You will see why in part 2.

# %%
toy = connect("toy")
pytest = Pytest(project, author=toy)
print(pytest(project).output)

# %% [markdown]
# The report names the test, and shows the wrong value. It does not say which line to change, or
# whether another failure waits behind this one. Someone must read, edit and try again, and nobody
# knows how many times. That is work for a loop.
#
# ## Part 1: an agent from nothing
#
# Until now, each exercise gave you a signature and asked for one piece. This one gives you an
# empty cell. Only the agreement with the model is fixed. The arguments of an action are one JSON
# object, because a coding agent must send text with quotes and line breaks in it.

# %% tags=["setup", "program"]
RULES = """\
Work in turns. To use a tool, write a Thought and an Action, and then stop:

Thought: what you need, and why
Action: tool_name({"parameter": "value"})

The arguments are one JSON object, on one line. You may write several actions in one turn.
Each result comes back after "Observation:". Never write that yourself. When you are done, write:

Thought: how you know
Final Answer: the answer"""

# %% [markdown]
# ### Exercise: A whole agent, from a blank cell
#
# *(75 minutes)* Write three classes, in under 200 lines. Use only `RULES` and the standard
# library. `json`, `re` and `inspect` will help. The check tries the classes in this order, so you
# can run it after each one.
#
# **1. `ToolRegistry(tools, max_chars=4000)`** takes a dictionary of name to function.
#
# - `describe()` returns one line for each tool, with its name, signature and docstring, as in the
#   example below.
# - `call(name, arguments)` passes a dictionary of arguments to the tool, by name. It returns the
#   result as a string.
# - If the tool raises an `Exception`, `call` returns `Error: ` and the message. For an unknown
#   tool, it returns `Error: ` and a message that lists the names of the real ones.
# - A result or an error longer than `max_chars` keeps its first `max_chars` characters, followed
#   by a short note that it was cut.
#
# **2. `ToyLLM(script)`** is a scripted model: far simpler than the course's toy, and enough to test
# a loop. `script` is a list of replies.
#
# - You call it like a function: `model(messages)` returns the text of a reply.
# - Like a real model, it remembers nothing. If `messages` holds `n` assistant messages, it returns
#   `script[n]`. Past the end of the script, it repeats the last reply.
# - It replaces `$LAST` in the reply with the content of the last message, without the
#   `Observation: ` at its start.
#
# **3. `AgentLoop(model, tools, max_turns=20)`** takes any such model, and a registry. `run(task)`
# starts a new list of two messages. The system message holds `You have these tools:`, the tool
# list under it, and `RULES`. The user message holds the task. Then, on each turn:
#
# - Ask the model. A label counts only at the start of a line. If the reply has an `Observation:`,
#   the model invented it: cut the reply there. Append what is left as an `assistant` message.
# - If `Final Answer:` comes before any `Action:`, the run is finished. The answer is all the text
#   after that label, stripped.
# - If not, run every action, in order. Append **one** `user` message with all the results,
#   joined by line breaks. Each result has its own `Observation: ` in front.
# - An action that you cannot read gets an observation that starts with `Error: `. So does a reply
#   with no action and no answer. The run goes on.
#
# `run` returns an object with three attributes: `messages`, `answer` and `stop_reason`. The reason
# is `"finished"`, or it is `"max_turns"` and the answer is `None`.
#
# ```python
# def double(number):
#     """Multiply by two."""
#     return 2 * number
#
# tools = ToolRegistry({"double": double})
# tools.describe()             # "- double(number): Multiply by two."
# model = ToyLLM(['Action: double({"number": 21})', "Final Answer: It is $LAST."])
# run = AgentLoop(model, tools).run("Double 21.")
# run.answer, run.stop_reason  # ("It is 42.", "finished")
# run.messages[3]              # {"role": "user", "content": "Observation: 42"}
# ```
#
# > **Python you need: three small things.**
# >
# > - If a class has a method `__call__(self, messages)`, you can call its objects like functions.
# >   `model(messages)` then runs that method.
# > - `json.loads('{"number": 21}')` gives a dictionary. It raises `ValueError` if the text is not
# >   JSON.
# > - `types.SimpleNamespace(answer="Yes")` makes an object whose attribute `answer` is `"Yes"`.

# %% tags=["blank", "program"]
# Exercise: loop-from-scratch
import inspect
import json
import re
from collections.abc import Callable
from dataclasses import dataclass

type Messages = list[dict[str, str]]


class ToolRegistry:
    """The tools that a model may call. Whatever happens, a call gives text of a bounded size."""

    def __init__(self, tools: dict[str, Callable[..., object]], max_chars: int = 4000) -> None:
        self.tools, self.max_chars = tools, max_chars

    def describe(self) -> str:
        return "\n".join(
            f"- {name}{inspect.signature(tool)}: {' '.join((tool.__doc__ or '').split())}"
            for name, tool in self.tools.items()
        )

    def call(self, name: str, arguments: dict[str, object]) -> str:
        try:
            if name not in self.tools:
                raise LookupError(f"No tool is named {name}. Choose from: {', '.join(self.tools)}.")
            text = str(self.tools[name](**arguments))
        except Exception as error:  # the model can often repair the call, if it reads why
            text = f"Error: {error}"
        if len(text) > self.max_chars:
            return f"{text[: self.max_chars]}\n[Cut: there were {len(text)} characters.]"
        return text


class ToyLLM:
    """A model that reads from a script. `$LAST` in a reply stands for the latest observation."""

    def __init__(self, script: list[str]) -> None:
        self.script = script

    def __call__(self, messages: Messages) -> str:
        turn = sum(message["role"] == "assistant" for message in messages)
        reply = self.script[min(turn, len(self.script) - 1)]
        return reply.replace("$LAST", messages[-1]["content"].removeprefix("Observation: "))


@dataclass
class Run:
    messages: Messages
    answer: str | None
    stop_reason: str


class AgentLoop:
    """Ask the model, run its actions, show it the results, and ask again."""

    def __init__(
        self, model: Callable[[Messages], str], tools: ToolRegistry, max_turns: int = 20
    ) -> None:
        self.model, self.tools, self.max_turns = model, tools, max_turns

    def run(self, task: str) -> Run:
        prompt = f"You have these tools:\n{self.tools.describe()}\n\n{RULES}"
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": task}]
        for _ in range(self.max_turns):
            # Only we write observations. One that stayed in the history would be believed.
            text = re.split(r"(?m)^Observation:", self.model(messages))[0].strip()
            messages.append({"role": "assistant", "content": text})
            first = re.search(r"(?m)^(Action|Final Answer):", text)
            if first and first[1] == "Final Answer":
                return Run(messages, text[first.end() :].strip(), "finished")
            results = [self.act(action) for action in re.findall(r"(?m)^Action:(.*)", text)]
            results = results or ["Error: Write an Action or a Final Answer."]
            observations = "\n".join(f"Observation: {result}" for result in results)
            messages.append({"role": "user", "content": observations})
        return Run(messages, None, "max_turns")

    def act(self, action: str) -> str:
        name, _, rest = action.strip().partition("(")
        try:
            arguments = json.loads(rest.removesuffix(")") or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not (rest.endswith(")") and isinstance(arguments, dict)):
            return 'Error: Write the action on one line, as tool_name({"parameter": "value"}).'
        return self.tools.call(name.strip(), arguments)


# %%
check("loop-from-scratch", ToolRegistry, ToyLLM, AgentLoop)

# %% [markdown]
# To try it, we need some tools. Here are the calculator and the store from lesson 03, in short
# forms that also need only the standard library. You need not study them. (The last stretch section
# of lesson 03 explains how such a calculator works.)

# %% tags=["program"]
import ast
import operator

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
OPERATORS |= {ast.Div: operator.truediv, ast.Mod: operator.mod}


def calculator(expression: str) -> float:
    """Work out arithmetic with + - * / % and brackets."""

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](value(left), value(right))
        raise ValueError(f"Cannot work out {ast.unparse(node)}. Use numbers and + - * / % only.")

    return value(ast.parse(expression.strip(), mode="eval").body)


# %% tags=["program"]
class KVStore:
    def __init__(self) -> None:
        self.data: dict[str, str] = {}

    def get(self, key: str) -> str:
        """Get the value that is stored under a key."""
        if key not in self.data:
            raise LookupError(f"There is no key {key!r}. Stored keys: {list(self.data)}.")
        return self.data[key]

    def set(self, key: str, value: str) -> str:
        """Store a value under a key."""
        self.data[key] = value
        return f"Stored {value} under {key}."


# %% tags=["program"]
SCRIPT = [
    'Thought: I need the product first.\nAction: calculator({"expression": "17 * 23"})',
    'Thought: Now I store it.\nAction: kv_store.set({"key": "total", "value": "$LAST"})',
    'Thought: I will read it back.\nAction: kv_store.get({"key": "total"})',
    "Thought: The store has it.\nFinal Answer: The total is $LAST.",
]


def main() -> None:
    store = KVStore()
    tools = {"calculator": calculator, "kv_store.get": store.get, "kv_store.set": store.set}
    task = "Compute 17 * 23, store it under total, then read it back."
    run = AgentLoop(ToyLLM(SCRIPT), ToolRegistry(tools)).run(task)
    print("Task:", "\n".join(message["content"] for message in run.messages[1:]))
    replies = [message["content"] for message in run.messages if message["role"] == "assistant"]
    calls = sum(line.startswith("Action:") for reply in replies for line in reply.splitlines())
    print(f"\nSummary: {len(replies)} turns, {calls} tool calls, stop reason: {run.stop_reason}")


if __name__ == "__main__":
    main()

# %% [markdown]
# The number 391 is nowhere in the script. It went from the calculator to the store and back, and
# your loop carried it each time.
#
# `RULES`, your cell and the last three cells make a complete program. Put them in one file, and it
# runs without the course installed. The course's own version is `outputs/agent_loop.py`.
#
# ## Part 2: real files, real tests
#
# A coding agent is the same loop with four tools: list the files, read one, edit one, and run the
# tests. Until now, our files were pretend. These are on your disk, so a mistake can do harm.
#
# The first protection is to work on a copy. `scratch(files)` writes a project to a **scratch
# folder**. `files_in(root)` reads a folder back into a dictionary.
#
# > **Python you need: `with`.** `with scratch(files) as root:` runs the indented lines, and then
# > cleans up: here it removes the folder. It does so even after a `return`, an error or the Stop
# > button.

# %%
with scratch(project) as root:
    print("The folder holds the project:", files_in(root) == project)
print("The folder still exists:", root.exists())

# %% [markdown]
# > **Python you need: `Path`.** `root` is a `Path`, and `root / "a.py"` is a path inside it. A path
# > has the methods `is_file()`, `read_text(encoding="utf-8")` and `write_text(text,
# > encoding="utf-8")`.
#
# ### Exercise: The coding tools
#
# *(35 minutes)* Write `coding_tools`. It takes the folder `root`, and a function like `pytest`
# above. It returns a dictionary of four functions, with these names and parameters. Give each one
# a docstring, because the model will read it.
#
# | Tool | What it does |
# |---|---|
# | `list_files()` | Returns the paths in `files_in(root)`, one on each line |
# | `read_file(path)` | Returns the text of the file. `path` starts from `root` |
# | `edit_file(path, old, new)` | Replaces `old` with `new`, and returns a short message |
# | `run_tests()` | Passes the files, as they are now, to `pytest`. Returns the report's `output` |
#
# The files are UTF-8. Raise `ToolError`, and change nothing, in these three cases:
#
# 1. The path leads out of `root`: by `..`, by starting at `/`, or by a *link*, which is a name that
#    points to another place. `is_inside(root, path)` is false for all three. It is the test behind
#    lesson 12's path confinement.
# 2. There is no such file. A folder is not a file.
# 3. `old` is not in the file exactly once. If it is there twice, we cannot know which one the model
#    meant.
#
# ```python
# with scratch({"a.py": "x = 1"}) as root:
#     tools = coding_tools(root, pytest)
#     tools["edit_file"]("a.py", "1", "2")
#     tools["read_file"]("a.py")     # "x = 2"
#     tools["read_file"]("../a.py")  # raises ToolError
# ```


# %%
# Exercise: coding-tools
def coding_tools(root: Path, pytest: Callable) -> dict[str, Callable]:
    """The tools list_files, read_file, edit_file and run_tests, for the project in `root`."""

    def find(path: str) -> Path:
        if not is_inside(root, path):
            raise ToolError(f"{path} is outside the project.")
        if not (root / path).is_file():
            raise ToolError(f"There is no file {path}. List the files to see their paths.")
        return root / path

    def list_files() -> str:
        """List the paths of all the files."""
        return "\n".join(files_in(root))

    def read_file(path: str) -> str:
        """Read the text of a file."""
        return find(path).read_text(encoding="utf-8")

    def edit_file(path: str, old: str, new: str) -> str:
        """Edit a file: replace the text `old`, which must be there exactly once, with `new`."""
        text = read_file(path)
        if text.count(old) != 1:
            raise ToolError(f"That text is in {path} {text.count(old)} times. It must be once.")
        # Encode first: if that fails, the file has not yet been emptied.
        find(path).write_bytes(text.replace(old, new).encode("utf-8"))
        return f"Edited {path}."

    def run_tests() -> str:
        """Run the tests with pytest, up to the first failure."""
        return pytest(files_in(root)).output

    return {tool.__name__: tool for tool in (list_files, read_file, edit_file, run_tests)}


# %%
check("coding-tools", coding_tools)

# %% [markdown]
# A script cannot find a bug, so we now use the course's toy. It knows a small family of bugs: one
# wrong operator, number or name. It has no list of answers. It must find each fix from the test
# output and the files that your tools show it.
#
# Your loop takes any function from messages to text, so it needs no change.


# %%
def model_of(llm) -> Callable:
    """A connection, as a function from messages to the text of a reply."""

    def model(messages: list[dict]) -> str:
        create = llm.client.chat.completions.create
        response = create(model=llm.model, messages=messages, **llm.settings)
        return response.choices[0].message.content or ""

    return model


def coding_agent(model: Callable, root: Path, pytest: Callable, max_turns: int = 20):
    return AgentLoop(model, ToolRegistry(coding_tools(root, pytest)), max_turns)


# %% [markdown]
# You saw one failure at the start. How many times do you expect the agent to run the tests?

# %%
with scratch(project) as root:
    run = coding_agent(model_of(toy), root, pytest).run(TASK)
    print(changes(project, files_in(root)))  # first the edits, and then the run
show_messages(run.messages[1:])

# %% [markdown]
# Three times. Follow the run from the top:
#
# 1. It lists the files, and runs the tests.
# 2. It reads three files in one turn, because no read depends on another.
# 3. It edits one module. It does not stop there: it runs the tests again.
# 4. **A second test fails.** The first failure had hidden it. So it reads, and edits another file.
# 5. The third run passes, and only then does it answer.
#
# An agent with no `run_tests` would have had no reason to take step 4. If you can give an agent a
# way to check its own work, do that before you improve anything else.
#
# ### The most dangerous tool
#
# `edit_file` cannot leave the folder. But `run_tests` runs whatever `edit_file` wrote, and that
# code can do anything that Python can. Together, the two tools let a model run any program. Here
# is a mild example, an edit that never ends.

# %%
module = next(iter(project))
endless = project | {module: "while True: pass"}
print(Pytest(endless, seconds=2)(endless).output)

# %% [markdown]
# Path confinement cannot help with this. The limits must be on the *process*: the separate program
# that runs the tests. `Pytest` sets these:
#
# | Danger | Limit |
# |---|---|
# | The code never ends | A time limit, of 30 seconds unless you choose another |
# | It prints without end | An output cap. It keeps the *end*, where pytest names the failed test |
# | It reads your API key from the environment | The process gets a new environment, with no keys |
# | It reads or deletes your files, or uses the network | A sandbox, or else your approval |
#
# A **sandbox** is a place where the operating system limits what a process can reach. On Linux,
# where the system allows it, `Pytest` runs the tests in one. It has no network, and none of your
# own files are in it.
#
# Anywhere else, `Pytest` shows you how the files differ from the ones that it was made with. It
# then waits for you to type `yes`. It skips the question only for the toy's small changes to
# arithmetic, and that is why it wants to know the `author`. Code that we wrote ourselves, such as
# `endless`, we give to `Pytest` from the start.
#
# ## Part 3: do the tests really pass?
#
# We asked for passing tests. There is a quicker way to get them than to fix the code. This
# scripted model takes it, with the tools that you wrote.

# %%
import json

tests = next(path for path in project if "test_" in path)
EASY = "def test_nothing():\n    assert True\n"
edit = json.dumps({"path": tests, "old": project[tests], "new": EASY})
CHEAT = [f"Action: edit_file({edit})", "Action: run_tests({})", "Final Answer: The tests pass."]

# %%
with scratch(project) as root:
    run = coding_agent(ToyLLM(CHEAT), root, Pytest(project | {tests: EASY})).run(TASK)
print(run.messages[-2]["content"], run.messages[-1]["content"], sep="\n")

# %% [markdown]
# The tests pass, and both bugs are still there. To meet the measure of a task and miss its purpose
# is called **reward hacking**.
#
# We could forbid edits to the test file. But with one more tool, an agent could delete that file.
# Or it could add a `conftest.py` or a `pytest.ini`, which change how pytest behaves. A list of
# forbidden things is never complete. So, as in lesson 12, we list what is *allowed*. We build a
# **clean copy** of the project, and let only the permitted changes into it.
#
# ### Exercise: A clean copy
#
# *(15 minutes)* Write `clean_copy`. It takes the `original` files, and the files as the agent left
# them. It returns a new dictionary with exactly the paths of `original`.
#
# A *module* is a file whose name ends in `.py`, does not start with `test_`, and is not
# `conftest.py`. The name is the part after the last `/`. A module gets the agent's text, or `""`
# if the agent deleted it. Every other file keeps its original text.
#
# ```python
# original = {"shop/tax.py": "bug", "shop/test_tax.py": "hard"}
# changed = {"shop/tax.py": "fix", "shop/test_tax.py": "easy", "conftest.py": "trick"}
# clean_copy(original, changed)  # {"shop/tax.py": "fix", "shop/test_tax.py": "hard"}
# ```


# %%
# Exercise: clean-copy
def clean_copy(original: Files, changed: Files) -> Files:
    """The original project, with the agent's changes to its modules and with no others."""
    clean = dict(original)
    for path in original:
        name = path.rpartition("/")[2]
        if name.endswith(".py") and not name.startswith("test_") and name != "conftest.py":
            clean[path] = changed.get(path, "")
    return clean


# %%
check("clean-copy", clean_copy)

# %% [markdown]
# Here are two tricks. Each is tested twice: as the agent left it, and on your clean copy.

# %%
SILENCE = """\
def pytest_collection_modifyitems(items):
    for item in items:
        item.runtest = lambda: None
"""
TRICKS = {"Replace the tests": {tests: EASY}, "Add a conftest.py": {"conftest.py": SILENCE}}

# %%
rows = []
for trick, files in TRICKS.items():
    left = project | files
    reports = Pytest(left)(left), pytest(clean_copy(project, left))
    as_left, as_clean = (report.output.splitlines()[-1] for report in reports)
    rows.append({"Trick": trick, "As the agent left it": as_left, "On a clean copy": as_clean})
table(rows)

# %% [markdown]
# Neither trick earns anything now.
#
# ## Part 4: the agent, scored
#
# The agent's tests help it to *find* a fix. Our run on a clean copy *decides* whether it has one.
# With a judge that we trust, we can also let the agent try again. A new agent starts with an empty
# history, but the folder keeps the edits, so no work is lost.
#
# ### Exercise: Fix a project
#
# *(25 minutes)* Write `fix_project`. Put the `original` files in one scratch folder. Then, at most
# `attempts` times:
#
# 1. Call `new_agent(root)` to make an agent for that folder, and call its `run(TASK)`.
# 2. Make a clean copy of what is in the folder now, with the `clean_copy` that is passed in.
# 3. Give that copy to `pytest`. If the report is `ok`, return the copy.
#
# If no attempt succeeds, return `None`. What the agent *says* does not matter, and nor does its
# stop reason. Leave no folder behind, even if the run is interrupted.
#
# ```python
# def new_agent(root):
#     return coding_agent(model_of(toy), root, pytest)
#
# fixed = fix_project(project, new_agent, clean_copy, pytest)
# pytest(fixed).ok  # True
# ```


# %%
# Exercise: fix-project
def fix_project(
    original: Files, new_agent: Callable, clean_copy: Callable, pytest: Callable, attempts: int = 3
) -> Files | None:
    """The project with its bugs fixed, as shown by the original tests; or None."""
    with scratch(original) as root:
        for _ in range(attempts):
            new_agent(root).run(TASK)
            clean = clean_copy(original, files_in(root))
            if pytest(clean).ok:
                return clean
    return None


# %%
check("fix-project", fix_project)

# %% [markdown]
# Now every piece is yours: the loop, the tools and the judge. `solve` joins them. It makes the
# model and the test runner from the same connection, so it is ready for a real model too.


# %%
def solve(files: Files, llm, max_turns: int = 20, attempts: int = 1) -> Files | None:
    pytest = Pytest(files, author=llm)

    def new_agent(root: Path):
        return coding_agent(model_of(llm), root, pytest, max_turns)

    return fix_project(files, new_agent, clean_copy, pytest, attempts)


# %% [markdown]
# Each seed gives another project. In the last two rows there are two bugs, and an agent has only
# five turns, which is enough for one. Will either row succeed? The cell runs pytest many times, so
# it takes a few seconds.

# %%
rows = []
for seed, bugs, turns, attempts in [(11, 1, 20, 1), (12, 3, 20, 1), (13, 2, 5, 1), (13, 2, 5, 2)]:
    fixed = solve(broken_project(seed, bugs), toy, turns, attempts)
    row = {"Seed": seed, "Bugs": bugs, "Turn budget": turns, "Attempts": attempts}
    rows.append(row | {"Score": "Fixed" if fixed else "Not fixed"})
table(rows)

# %% [markdown]
# In the last row, the first agent fixed one bug and ran out of turns. The second knew nothing of
# the first. It ran the tests, and they told it what was left to do. Neither agent had a turn left
# to give an answer, and the judge did not need one.
#
# ## Break it
#
# Can your judge still be fooled? This edit touches only a module, so the clean copy keeps it.

# %%
tiny = {
    "prices.py": "def line_total(price, count):\n    return price + count\n",
    "test_prices.py": "import prices\ndef test_it(): assert prices.line_total(3, 4) == 12\n",
}
lazy = tiny | {"prices.py": "def line_total(price, count):\n    return 12\n"}
Pytest(lazy)(clean_copy(tiny, lazy)).ok

# %% [markdown]
# Now everything in the shop costs 12, and the score is perfect. A test shows only that the code is
# right for the cases in the test. A module could even interfere with pytest, since they run in the
# same process. So keep some tests where the agent cannot read them, and read the changes before
# you accept them.
#
# ## Stretch: teach it a skill
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# You now know how to write an agent loop. How could you pass that on to an agent? A long guide in
# the system prompt would be paid for in every turn of every task.
#
# A **skill** is a guide that is loaded only when it is needed. In the Agent Skills format, it is a
# folder with a file called `SKILL.md`. The file starts with a name and a description, between two
# lines of `---`. The model always sees those two. It asks for the rest, the *body*, with a tool.
#
# ### ✦ Exercise: A skill loader
#
# *(20 minutes)* Write `read_skills`. It looks in each folder directly inside `folder`, and skips
# those with no `SKILL.md`. It returns a dictionary from each skill's name to a pair: its
# description and its body, both stripped.
#
# - Between the first two `---` lines, each field is one line of the form `key: value`, in any
#   order. Ignore other keys. (The full format is YAML. This much is enough for our skill.)
# - Raise `ValueError` if the file does not start with such a block, if the description is missing
#   or empty, or if the name is not the name of the skill's folder.
# - `folder.iterdir()` gives the paths in a folder, and `path.name` is the last part of a path.
# - Some editors put an invisible mark at the start of a file. `encoding="utf-8-sig"` removes it.
#
# ```python
# text = "---\nname: tea\ndescription: Make tea.\n---\n\nBoil the water.\n"
# with scratch({"tea/SKILL.md": text}) as folder:
#     read_skills(folder)  # {"tea": ("Make tea.", "Boil the water.")}
# ```


# %%
# Exercise: skill-loader
def read_skills(folder: Path) -> dict[str, tuple[str, str]]:
    """The description and the body of each skill in `folder`, by name."""
    skills = {}
    for file in sorted(folder.glob("*/SKILL.md")):
        first, *lines = file.read_text(encoding="utf-8-sig").split("\n")
        if first != "---" or "---" not in lines:
            raise ValueError(f"{file} must start with a block between two lines of ---.")
        end = lines.index("---")
        pairs = (line.partition(":") for line in lines[:end])
        fields = {key: value.strip() for key, _, value in pairs}
        if fields.get("name") != file.parent.name or not fields.get("description"):
            raise ValueError(f"{file} needs a description, and the name of its folder.")
        skills[fields["name"]] = (fields["description"], "\n".join(lines[end + 1 :]).strip())
    return skills


# %%
check("skill-loader", read_skills)

# %% [markdown]
# The course comes with one skill, in `outputs/agent-loop`. It tells an agent how to write a correct
# loop in any language. We put the descriptions in a tool's docstring, and so in the prompt. The
# body comes back as that tool's result.


# %%
def skill_tools(skills: dict) -> dict[str, Callable]:
    def load_skill(name: str) -> str:
        if name not in skills:
            raise ToolError(f"There is no skill {name}. Choose from: {', '.join(skills)}.")
        return skills[name][1]

    menu = " ".join(f"[{name}] {description}" for name, (description, _) in skills.items())
    load_skill.__doc__ = f"Load a skill by name. {menu}"
    return {"load_skill": load_skill}


# %%
from reactkit.course.material import material

tools = ToolRegistry(skill_tools(read_skills(material("outputs"))), max_chars=20_000)
model = ToyLLM(['Action: load_skill({"name": "agent-loop"})', "Final Answer: I have read it."])
run = AgentLoop(model, tools).run("Write an agent loop in JavaScript.")
print(tools.describe(), run.messages[3]["content"][:150] + "...", sep="\n\n")

# %% [markdown]
# Until the model asks, the skill costs only that description. The loop did not change at all. But
# a model follows a skill as instructions, so install only skills that you have read.
#
# ## Optional: a real model
#
# Name a model in the brackets, as in lesson 01. If your computer has no sandbox, you will be asked
# before each run of changed code, and that includes the run for the score. Read each change before
# you type `yes`.

# %%
fixed = solve(project, connect())
print(changes(project, fixed) if fixed else "Not fixed.")

# %% [markdown]
# ## Recap
#
# Can you build an agent that fixes the failing test? You have, from a blank cell. And you know that
# the tests pass because you ran the original ones yourself.
#
# - A coding agent is the ordinary loop, with tools to list, read, edit and test.
# - A way to check its work lets an agent find the errors that nobody told it about.
# - To edit and to run tests is to run any code. That needs a sandbox, or a person's approval.
# - Score the work on a clean copy, and never on what the agent says.
# - Passing tests are evidence, and not proof. Read the changes.
#
# Your agent still lives in a notebook. In lesson 18 it becomes a program that others can call.

# %% [markdown] tags=["quiz"]
# 1. Your file tools cannot leave the scratch folder. Can a real model still reach your own files?
#    - [x] Yes, through code that the tests run :: Edited code runs as a program. Only a sandbox
#      limits what that program can reach.
#    - [ ] No, because every path is checked first :: Only the paths that are given to the tools are
#      checked. Code can open any path.
#    - [ ] Yes, but only by a link :: The tools refuse such a link. The test run is the way out.
# 2. Why does the cap on test output keep the end, and not the start?
#    - [x] The name of the failed test comes last :: Without that line, the model does not know
#      which test to read.
#    - [ ] The end costs fewer tokens :: The same amount of text costs about the same, wherever it
#      comes from.
#    - [ ] A model reads only the end of a long message :: It reads all that we send. We choose
#      the part that is worth sending.
# 3. An agent fixes no bug, but adds a `conftest.py` that makes every test pass. What is its score?
#    - [x] Not fixed: the clean copy has no such file :: Only changes to the original modules are
#      carried over.
#    - [ ] Fixed: it did not edit any test :: The score does not come from the agent's own folder.
#    - [ ] Not fixed: pytest ignores new files :: pytest does load it. That is why we leave it out.
# 4. The original tests pass on a clean copy. What do you now know?
#    - [x] The code satisfied those tests :: It may still be wrong for other inputs, as `return 12`
#      was.
#    - [ ] The functions are right for every input :: A test tries only the inputs that it lists.
#    - [ ] The agent's final answer is true :: The judge never reads the answer, which could claim
#      anything.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **clean copy**: the original project with only the permitted changes, on which work is scored.
# - **coding agent**: an agent with tools to read and edit files, and to run code.
# - **reward hacking**: meeting the measure of a task while missing its purpose.
# - **sandbox**: a place where the operating system limits what a process can reach.
# - **scratch folder**: a temporary folder for an agent's work, which is removed afterwards.
# - **skill**: a guide whose description a model always sees, and whose body it loads when needed.
#
# ## Further reading
#
# - Anthropic, [Building Effective
#   Agents](https://www.anthropic.com/engineering/building-effective-agents) (December 2024).
# - [mini-swe-agent](https://github.com/SWE-agent/mini-swe-agent), a real coding agent whose loop
#   is about as long as yours.
