import re
from functools import partial

from reactkit import ToolError
from reactkit.agent.tool import Tool
from tests.checks.answers import right, slip


@right("top-k-tools")
def _(question, texts, k):
    totals = {}
    for word in set(re.findall("[a-z]+", question.lower())):
        having = [name for name in texts if word in re.findall("[a-z]+", texts[name].lower())]
        for name in having:
            totals[name] = totals.get(name, 0) + 1 / len(having)
    return sorted((name for name in texts if name in totals), key=lambda name: -totals[name])[:k]


slip("top-k-tools", ", reverse=True", "", "highest score comes first")
slip("top-k-tools", "[:k]", "", "at most `k`")
slip("top-k-tools", "1 / holders[word]", "1", "One rare word")
slip("top-k-tools", "sum(1", "max(1", "Add up the worth")
slip("top-k-tools", "in shared)", "in shared) / len(words(text))", "Add up the worth")
slip("top-k-tools", "in words(text))", "in re.findall('[a-z]+', text.lower()))", "counts once")
slip("top-k-tools", "words(question) &", "set(question.split()) &", "with `words`")
slip("top-k-tools", "scores = {}", "scores = dict.fromkeys(texts, 0)", "shares no word")
slip("top-k-tools", "sorted(scores, key=scores.get", "sorted(scores.items()", "without their")
slip("top-k-tools", "sum(1 / holders[word]", "1 / sum(holders[word]", "adds `1 / n`")
slip("top-k-tools", "in words(text))", "in text.split())", "split every text")
slip("top-k-tools", "key=scores.get", "key=lambda name: (scores[name], name)", "by score only")
slip("top-k-tools", ", reverse=True)", ")[::-1]", "keep their order")


@right("recall-at-k")
def _(search, questions, k):
    misses = sum(1 for text, name in questions if name not in search(text, k=k))
    return 1 - misses / len(questions)


slip("recall-at-k", "sum(found) /", "100 * sum(found) /", "not a percentage")
slip("recall-at-k", " / len(found)", "", "Divide the successes")
slip("recall-at-k", "search(question, k)", "search(question, k)[:1]", "anywhere in the top k")
slip("recall-at-k", "search(question, k)", "search(question, min(k, 5))", "Pass `k` on")
slip("recall-at-k", "sum(found) / len(found)", "round(sum(found) / len(found), 2)", "do not round")
slip("recall-at-k", "search(question, k)", "search(question)", "takes two values")


@right("find-tools")
def _(query, offered, catalogue, search):
    found = search(query)
    for tool in catalogue:
        if tool.name in found and tool.name not in offered:
            offered.add(tool, tool.name)
    return "\n".join(found) or "Nothing."


slip("find-tools", "name not in offered", "True", "already offered")
slip("find-tools", "add(catalogue[name])", "add(name)", "needs the tool")
slip("find-tools", "offered.add(catalogue[name])", "pass", "Add every tool")
slip("find-tools", "if not names", "if False", "its search failed")
slip("find-tools", "search(query)", "[n for n in search(query) if n not in offered]", "already had")
slip("find-tools", '"No tool matches. Try other words."', "None", "Give it a string")


@right("mcp-bridge")
def _(server):
    def run(name, /, **arguments):
        result = server.call_tool(name=name, arguments=arguments)
        lines = [block.text for block in result.content if block.type == "text"]
        if result.is_error:
            raise ToolError("The server said: " + "\n".join(lines))
        return "\n".join(lines)

    pages = [server.list_tools()]
    while pages[-1].next_cursor:
        pages.append(server.list_tools(cursor=pages[-1].next_cursor))
    listed = [tool for page in pages for tool in page.tools]
    return [Tool(t.name, t.description, t.input_schema, partial(run, t.name)) for t in listed]


slip("mcp-bridge", "if cursor is None", "if cursor is None or len(tools) == 5", "Read every page")
slip("mcp-bridge", "if cursor is None", "if True", "Read every page")
slip("mcp-bridge", "if cursor is None", "if cursor is None or not page.tools", "after an empty one")
slip("mcp-bridge", "list_tools(cursor)", "list_tools(None)", "Pass each page's")
slip("mcp-bridge", "if result.is_error", "if False", "for a success")
slip("mcp-bridge", "ToolError(text)", "ToolError('Failed')", "server's text")
slip("mcp-bridge", "in result.content)", "in result.content[:1])", "any number of blocks")
slip("mcp-bridge", "call(**arguments", "call(arguments", "by name")
slip("mcp-bridge", "raise ToolError", "return ToolError", "not `return`")
slip("mcp-bridge", "in page.tools", "in page", "a page has `.tools`")
slip("mcp-bridge", "return call", "pass", "Does your helper return")
slip(
    "mcp-bridge",
    "tool.input_schema, function",
    "schema=tool.input_schema, function=function",
    "four values",
)
slip(
    "mcp-bridge",
    "function = _caller(server, tool.name)",
    "function = lambda **given: _caller(server, tool.name)(**given)",
    "last value",
)
