"""Checks for lesson 11. The MCP server here is a stand-in, so that no check starts a process."""

import math
from functools import partial
from random import Random
from types import SimpleNamespace
from typing import Any

from reactkit.agent.errors import ToolError
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.tool import Tool
from reactkit.checks.compare import show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial

NOUNS = "mail news clock map photo music train hotel bank shop radio film"


def _nouns(rng: Random, count: int) -> list[str]:
    return rng.sample(NOUNS.split(), count)


@exercise(
    "top-k-tools",
    praise="Rare words now decide, and the model reads five definitions in place of 300.",
    nudge="The cell that makes `holders` finds n for every word. Do that for the texts you get.",
    outline="""Count, for each word, the texts that hold it.
        For each tool:
            find the words that its text shares with the question
            if there are any, its score is the sum of 1 / count over them
        Sort the names by score, highest first, and keep k.""",
)
def top_k_tools(trial: Trial, answer: Any) -> None:
    a, b, c, d, e = _nouns(trial.rng, 5)

    def case(question: str, texts: list[str], k: int, best: str, why: str) -> None:
        def explain(got: object) -> str:
            if not isinstance(got, list) or not all(isinstance(name, str) for name in got):
                return "Return a list of names, without their scores."
            if not set(got) <= named.keys():
                return "Return keys of the `texts` that you are given."
            if len(got) > k:
                return "Return at most `k` names."
            return why

        named = {f"tool_{letter}": text for letter, text in zip("pqrstu", texts, strict=False)}
        expected = [f"tool_{letter}" for letter in best]
        trial.returns(answer, question, named, k, expected=expected, why=explain, crash=_lookup)

    why = "Each shared word adds `1 / n` to the score, and the highest score comes first."
    case(f"{a} {b}", [a, f"{a} {b}", c], 1, "q", why)
    case(f"{a} {b}", [a, f"{a} {b}", c], 3, "qp", "Leave out a tool that shares no word.")
    case(f"{d} {e}", [a, b], 2, "", "No tool shares a word, so the list is empty.")
    why = "Split both the question and the texts with `words`, and compare whole words."
    case(f"{a.upper()}?", [f"{a}s", f"Get_{a.title()}."], 2, "q", why)
    why = "One rare word can be worth more than two common ones. A word is worth `1 / n`."
    case(f"{a} {b} {c}", [*[f"{a} {b}"] * 3, c], 1, "s", why)
    why = "Add up the worth of all the shared words. A word that is not shared changes nothing."
    case(f"{a} {b} {c}", [f"{a} {b}", f"{a} {b} {c} {d} {e} and more", c], 3, "qpr", why)
    case(f"{a} {b} {c}", [f"{a} {c}", f"{a} {b} {d} {e} and more", c], 3, "qpr", why)
    why = "`n` is a number of texts. A word that one text repeats counts once."
    case(f"{a} {b}", [f"{b} {b} {b}", b, f"{a} {a} {a} {a}; {a}, {a}. {a}!"], 1, "r", why)
    # The lesson's figures depend on how ties fall. These names are in no alphabetical order.
    tied = {"tool_r": a, "tool_p": b, "tool_s": a, "tool_q": b}
    why = "Equal scores keep their order in `texts`. Start from that order, and sort by score only."
    trial.returns(answer, f"{a} {b}", tied, 4, expected=list(tied), why=why, crash=_lookup)


def _lookup(error: Exception) -> str:
    if isinstance(error, ZeroDivisionError | KeyError):
        return (
            "A word has no count. Count in the `texts` that you are given, split every text "
            "with `words`, and score only the words that are shared."
        )
    return ""


@exercise(
    "recall-at-k",
    praise="Now a change to the router is something that you can measure.",
    nudge="For one question, the test is `name in search(question, k)`.",
    outline="""For each (question, name) pair:
            call search with the question and k
            count a success if the name is in the list
        Divide the successes by the number of questions.""",
)
def recall_at_k(trial: Trial, answer: Any) -> None:
    names = _nouns(trial.rng, 8)

    def search(question: str, k: int) -> list[str]:
        return [] if question == "Hello?" else names[:k]

    many = trial.rng.choices(range(8), k=5)
    for places, k, unanswered, why in [
        ([0], 1, 0, "Return a share from 0 to 1, not a percentage."),
        ([0, 0, 5, 5], 1, 0, "Divide the successes by the number of questions, after the loop."),
        ([2], 3, 0, "The right tool may be anywhere in the top k. Each such question counts as 1."),
        ([6, 7], 7, 0, "Pass `k` on to `search`."),
        ([0], 2, 1, "A search that returns nothing is a miss. It still counts as a question."),
        ([*many, 0, 7], 4, 0, "Count each pair once, and do not round the result."),
    ]:
        questions = [(f"Any {names[place]}?", names[place]) for place in places]
        questions += [("Hello?", names[0])] * unanswered
        expected = sum(place < k for place in places) / len(questions)
        finds = f"search finds {names[:k]}" + ", but nothing for 'Hello?'" * unanswered
        with trial.case(f"recall(search, {questions}, {k}), where {finds}", crash=_searching):
            got = answer(search, questions, k)
            close = isinstance(got, int | float) and math.isclose(got, expected)
            why = NO_RETURN if got is None else why
            trial.require(close, expected=show(expected), got=show(got), why=why)


def _searching(error: Exception) -> str:
    return "`search` takes two values: one question, and `k`." if "search()" in str(error) else ""


@exercise(
    "find-tools",
    praise="The model can now ask for what it lacks, and the loop has not changed.",
    nudge="The line `agent.tools.add(catalogue[...])` above does step 2 for one tool.",
    outline="""Search, and keep the list of names.
        If it is empty, return a sentence that says so.
        For each name that is not in offered, add catalogue[name] to offered.
        Return a sentence with all the names in it.""",
)
def find_tools(trial: Trial, answer: Any) -> None:
    a, b, c, d = names = [f"get_{noun}" for noun in _nouns(trial.rng, 4)]
    tools = {name: Tool(name, f"About {name}.", {}, str) for name in names}
    replies = []
    for had, finds in [([], [a]), ([], [b, c]), ([d], [a]), ([a], [a, b]), ([a], [a]), ([d], [])]:
        offered = ToolRegistry(tools[name] for name in had)
        given = f"offered holds {had}, and search('my query') returns {finds}"
        with trial.case(given, crash=_registering):
            got = answer("my query", offered, ToolRegistry(tools), partial(_search, trial, finds))
            why = "Add every tool that was found, and no other, to the registry that you are given."
            trial.equal(sorted(t.name for t in offered), sorted({*had, *finds}), why, what="tools")
            trial.require(
                all(tool == tools[tool.name] for tool in offered),
                expected="the catalogue's own tools",
                got="tools with another description or schema",
                why="Add `catalogue[name]` itself, so that the model can read what it does.",
            )
            why = "The model reads what you return. Give it a string, also when nothing is found."
            is_text = isinstance(got, str) and got.strip()
            trial.require(is_text, expected="a sentence", got=show(got), why=why)
            why = "Name every tool that was found, even one that the model already had."
            has_all = all(name in got for name in finds)
            trial.require(has_all, expected=f"text with {', '.join(finds)}", got=show(got), why=why)
            replies.append(got)
            trial.require(
                finds or got != replies[0].replace(a, ""),
                expected="a sentence that says that nothing was found",
                got=show(got),
                why="An empty list of names does not tell the model that its search failed.",
            )


def _search(trial: Trial, finds: list[str], query: str, k: int = 5) -> list[str]:
    trial.equal(query, "my query", "Search for the model's own words.", what="query")
    return list(finds)


def _registering(error: Exception) -> str:
    if "already a tool" in str(error):
        return "A second search may find a tool again. Skip a name that is already offered."
    if "must be a function" in str(error):
        return "`search` gives names. The registry needs the tool, which is in the catalogue."
    return ""


class _Server:
    """What `bridge` uses of a server. The cursors mean nothing, as a real server's may not."""

    def __init__(self, trial: Trial, pages: list[list[str]]) -> None:
        self.trial, self.pages = trial, pages
        self.cursors = [None, *(f"c{n}" for n in trial.rng.sample(range(999), len(pages) - 1))]
        self.requests = 0
        self.calls: list[tuple[str, object]] = []
        self.blocks, self.fails = ["Done."], False

    def list_tools(self, cursor: str | None = None) -> SimpleNamespace:
        self.requests += 1
        self.trial.require(
            cursor in self.cursors and self.requests <= 3 * len(self.pages),
            expected="one request for each page",
            got=f"list_tools({cursor!r}) as request {self.requests}",
            why="Pass each page's `next_cursor` to the next request, and stop when it is None.",
        )
        place = self.cursors.index(cursor)
        tools = [
            SimpleNamespace(name=name, description=f"About {name}.", input_schema=_schema(name))
            for name in self.pages[place]
        ]
        return SimpleNamespace(tools=tools, next_cursor=[*self.cursors, None][place + 1])

    def call_tool(self, name: str, arguments: object) -> SimpleNamespace:
        self.calls.append((name, arguments))
        content = [SimpleNamespace(type="text", text=text) for text in self.blocks]
        return SimpleNamespace(content=content, is_error=self.fails)


def _schema(name: str) -> dict[str, Any]:
    return {"type": "object", "title": name, "properties": {"id": {"type": "integer"}}}


@exercise(
    "mcp-bridge",
    praise="Another program's tools now run in your loop.",
    nudge="Write two parts: a loop over the pages, and a helper that makes one tool's function.",
    outline="""helper(server, name):
            define call(**arguments):
                call the tool, and join the text of its blocks
                if is_error, raise ToolError with the text; if not, return the text
            return call
        bridge(server):
            start with the cursor None, and repeat:
                get the page, and make a Tool for each of its tools
                take its next_cursor; if that is None, return the tools""",
)
def mcp_bridge(trial: Trial, answer: Any) -> None:
    a, b, c, d, e, f = (f"{noun}.get" for noun in _nouns(trial.rng, 6))
    number = trial.rng.randrange(10, 99)
    for pages in [[[a]], [[a, b]], [[a], [b]], [[a, b], [], [c, d, e], [f]]]:
        with trial.case(f"a server with the pages {pages}", crash=_bridging):
            server = _Server(trial, pages)
            for tool in _listed(trial, answer, server):
                server.calls.clear()
                got = tool.function(id=number)
                why = "Call the server once, with the arguments in a dict."
                if server.calls and server.calls[0][0] != tool.name:
                    why = (
                        "This function called another tool. A function made in a loop sees the "
                        "loop variable's last value. Make it in a helper that takes the name."
                    )
                trial.equal(server.calls, [(tool.name, {"id": number})], why, what="calls")
                trial.equal(got, "Done.", "Return the `text` of the blocks in `content`.")

    for blocks in [["First.", f"Then {number}."], []]:
        with trial.case(f"a result with the text blocks {blocks}"):
            server = _Server(trial, [[a]])
            server.blocks = blocks
            got = _listed(trial, answer, server)[0].function()
            trial.equal(got, "\n".join(blocks), "A result may have any number of blocks. Join all.")

    with trial.case(f"a result with is_error=True and the text 'No item {number}.'"):
        server = _Server(trial, [[a]])
        server.blocks, server.fails = [f"No item {number}."], True
        [tool] = _listed(trial, answer, server)
        try:
            got = tool.function(id=number)
        except ToolError as error:
            why = "Put the server's text in the error. The model needs it to repair its call."
            expected = server.blocks[0]
            trial.require(expected in str(error), expected=expected, got=str(error), why=why)
        else:
            why = "The loop will take this failure for a success. Read `is_error`, and raise."
            if isinstance(got, ToolError):
                why = "You made the error and returned it. Use `raise`, not `return`."
            trial.require(False, expected="ToolError raised", got=f"{show(got)} returned", why=why)


def _listed(trial: Trial, answer: Any, server: _Server) -> list[Tool]:
    tools = answer(server)
    are_tools = isinstance(tools, list) and all(isinstance(tool, Tool) for tool in tools)
    why = NO_RETURN if tools is None else "Make a `Tool` of each thing that the server lists."
    trial.require(are_tools, expected="a list of Tool", got=show(tools), why=why)
    names = sorted(name for page in server.pages for name in page)
    why = "Keep each name as it is. Read every page, even after an empty one, and the last one too."
    trial.equal(sorted(tool.name for tool in tools), names, why, what="names")
    for tool in tools:
        why = "The model needs the server's `description` and `input_schema`, in that order."
        wanted = f"About {tool.name}.", _schema(tool.name)
        trial.equal((tool.description, tool.parameters), wanted, why, what="description and schema")
    return list(tools)


def _bridging(error: Exception) -> str:
    if "no attribute 'tools'" in str(error):
        return "Build the list yourself, from the pages that `server.list_tools` returns."
    if "Tool.__init__" in str(error):
        return "A `Tool` takes four values: `name`, `description`, `parameters` and `function`."
    if "SimpleNamespace' object is not" in str(error):
        return "Use a dot: a page has `.tools`, a result has `.content`, and a block has `.text`."
    if "'NoneType' object is not callable" in str(error):
        return "The tool's function is None. Does your helper return the function that it makes?"
    if "keyword argument" in str(error):
        return "The loop passes arguments by name. `call_tool` takes them as one dict."
    return ""
