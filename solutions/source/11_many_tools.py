# %% [markdown]
# <!-- Needs: processes, tools -->
# # 11 · Many tools
#
# A firm connects its agent to all of its office software, and now the agent has 300 tools. Someone
# asks one short question. The request is refused before the model reads a word. Why?
#
# In this lesson you will show the model only the tools that it needs, and measure how often you
# choose well. Then you will let it search for more. In the stretch, you bring in tools from another
# program.
#
# *About 45 minutes, with three exercises, and 20 more for two stretch sections. The firm is
# fictional. Every run is on the ToyLLM, so it shows a mechanism only.*

# %% tags=["setup"]
import re
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from reactkit import AgentLoop, NotAttempted, ToolError, ToolRegistry, ToyLLM, check, hint
from reactkit.agent.tool import Tool
from reactkit.views import plot_bars, table
from reactkit.worlds import Catalogue


@cache  # remembers each result, so that a text is split only once
def words(text: str) -> frozenset[str]:
    """The set of words in a text, in lower case. Digits and `_` only separate words."""
    return frozenset(re.findall("[a-z]+", text.lower()))


# %% [markdown]
# ## One question, 300 tools
#
# Nobody writes 300 tools for one agent. They come from other people's programs, often through the
# Model Context Protocol, or **MCP**: a standard way for a program to offer tools.
#
# All the tools that an agent could use are its **catalogue**. Here are some of ours.

# %%
firm = Catalogue()
catalogue = ToolRegistry(firm.tools)
some = [tool for tool in catalogue if "invoice_supplier" in tool.name or "permit_risk" in tool.name]
table([{"Name": t.name, "Description": t.description} for t in some], f"6 of {len(catalogue)}")

# %% [markdown]
# Many of them differ by one word. We offer them all to a model with a window of 8,000 tokens.

# %%
import openai


def agent_for(tools, window: int = 8000) -> AgentLoop:
    return AgentLoop(ToyLLM(window=window).client(), tools, protocol="chat")


question = "Who is the supplier of invoice 12?"
try:
    agent_for(catalogue).run(question)
except openai.BadRequestError as error:
    print(error.body["message"])

# %% [markdown]
# The history is one sentence, so lesson 10's policies have nothing to cut. The tool definitions
# fill the window by themselves. A larger window would take them, but see what that costs.

# %%
offers = {"All 300": catalogue, "Only the right one": [catalogue["get_invoice_supplier"]]}
runs = {name: agent_for(tools, 200_000).run(question) for name, tools in offers.items()}
table([{"Tools": n, "Tokens": r.usage.input_tokens, "Answer": r.answer} for n, r in runs.items()])

# %% [markdown]
# The answer is the same. Almost every token in the first run described a tool that was never used,
# and did so again on each turn.
#
# ## Choose before you ask
#
# We chose the right tool by hand. A **router** does it in code: it gives each tool a score for the
# question, and keeps the best *k*. These are called the *top k*.
#
# The simplest score is the number of words that the question shares with the tool. Our question
# holds both *supplier* and *invoice*. Will `get_invoice_supplier` come first?
#
# > **Python you need: sets and sorting.** A set holds each item once, in no order. For two sets,
# > `a & b` holds what is in both. `sorted(names, key=score, reverse=True)` puts the highest score
# > first, and equal scores stay in their old order.

# %%
texts = {tool.name: f"{tool.name} {tool.description}" for tool in catalogue}


def by_count(question: str, texts: dict[str, str], k: int) -> list[str]:
    shared = {name: len(words(question) & words(text)) for name, text in texts.items()}
    return sorted(shared, key=shared.get, reverse=True)[:k]


by_count(question, texts, 5)

# %% [markdown]
# It is not in the top five. To see why, we look at the words that a tool shares with the question.
# Beside each word is the number of tools that hold it, from a `Counter`.

# %%
holders = Counter(word for text in texts.values() for word in words(text))
for name in ("get_invoice_owner", "get_invoice_supplier"):
    print(name, {word: holders[word] for word in sorted(words(question) & words(texts[name]))})

# %% [markdown]
# The wrong tool won with *who* and *is*. Each of them counted as much as *supplier*, although
# *supplier* is in fewer tools. A word that is in every tool, such as *the*, says nothing about
# which one we want. **A rare word should count for more.**
#
# ### Exercise: A top-k router
#
# *(10 minutes)* Write `route`. `texts` maps each tool's name to the text to search. Use `words` to
# split the question and the texts.
#
# - A word is worth `1 / n`, where `n` is the number of texts that hold it.
# - A tool's score is the total worth of the words that its text shares with the question.
# - Return the names of the best `k` tools, best first. Equal scores keep their order in `texts`.
# - Leave out a tool that shares no word, even if you then have fewer than `k`.
#
# ```python
# small = {"mail": "send the mail", "news": "read the news", "clock": "tell time"}
# route("Read the paper", small, 3)  # ["news", "mail"], with scores of 1 + 1/2 and 1/2
# ```


# %%
# Exercise: top-k-tools
def route(question: str, texts: dict[str, str], k: int) -> list[str]:
    """The names of the `k` tools that best match the question, where rare words count most."""
    holders = Counter(word for text in texts.values() for word in words(text))
    scores = {}
    for name, text in texts.items():
        if shared := words(question) & words(text):
            scores[name] = sum(1 / holders[word] for word in shared)
    return sorted(scores, key=scores.get, reverse=True)[:k]


# %%
check("top-k-tools", route)

# %%
chosen = route(question, texts, 5)
print(*chosen, sep="\n")
agent_for([catalogue[name] for name in chosen]).run(question)

# %% [markdown]
# The request fits, and the loop did not change. It was only given a smaller registry.
#
# ## How often is it right?
#
# One question proves little. The firm has a list of 100, each with the tool that answers it. Half
# of them use other words than the tool does, as people often do.

# %%
practice = firm.questions()
table([{"Question": text, "Right tool": name} for text, name in practice[:6]])

# %% [markdown]
# The router does not have to put the right tool first, because the model makes the last choice.
# But the model cannot choose a tool that it never sees. So we measure **recall** at *k*: the share
# of questions for which the right tool is anywhere in the top *k*.
#
# ### Exercise: Measure recall
#
# *(5 minutes)* Write `recall`. `search(question, k)` returns a list of names. `questions` is a list
# of `(question, right_name)` pairs, with at least one pair. Return a number from 0 to 1, and do not
# round it.
#
# ```python
# def search(question, k):
#     return ["mail", "news", "clock"][:k]
#
# recall(search, [("Any news?", "news"), ("What time is it?", "clock")], 2)  # 0.5
# ```


# %%
# Exercise: recall-at-k
def recall(search: Callable, questions: list[tuple[str, str]], k: int) -> float:
    """The share of questions whose right tool is among the `k` that `search` returns."""
    found = [name in search(question, k) for question, name in questions]
    return sum(found) / len(found)


# %%
check("recall-at-k", recall)


# %%
def search(question: str, k: int = 5) -> list[str]:
    """Your router, on the firm's catalogue."""
    return route(question, texts, k)


found = {str(k): round(100 * recall(search, practice, k)) for k in (1, 5, 10, 30)}
title = "More tools, fewer misses"
plot_bars({"Your router": found}, xlabel="Tools offered (k)", ylabel="Recall (%)", title=title)

# %% [markdown]
# A larger *k* misses less, and costs more tokens on every turn. At five tools, about one question
# in five still fails. Let us read some of those.

# %%
missed = [(text, name) for text, name in practice if name not in search(text)]
table([{"Question": text, "Missed tool": name} for text, name in missed[:6]])

# %% [markdown]
# The person says *signature*, and the tool says *approver*. Our router compares spelling, not
# meaning. That looks easy to repair: we read all the misses, and write a table of words.

# %%
MEANS = {
    "signature": "approver",
    "translator": "language",
    "long": "deadline",
    "spend": "budget",
    "company": "supplier",
    "vendor": "supplier",
    "team": "department",
    "belong": "department",
}


def tuned(question: str, k: int) -> list[str]:
    return search(" ".join(MEANS.get(word, word) for word in words(question)), k)


recall(tuned, practice, 5)

# %% [markdown]
# That is a perfect score. But we wrote the table while we looked at these very questions. The firm
# has a second list, with other wordings, that we have not read. Questions that are kept apart in
# this way are **held out**. What recall do you expect on them?
#
# We also try reactkit's `Router`. It favours rare words too, with a standard formula called BM25.
# It also removes word endings, so that *approval* matches *approver*.

# %%
from reactkit.toolbox.router import Router

held_out = firm.questions(held_out=True)
routers = {
    "Count words": lambda text, k: by_count(text, texts, k),
    "Yours": search,
    "Yours, with the table": tuned,
    "reactkit's Router": Router(catalogue),
}

# %%
rows = []
for name, router in routers.items():
    seen, unseen = recall(router, practice, 5), recall(router, held_out, 5)
    rows.append({"Router": name, "Practice": f"{seen:.0%}", "Held out": f"{unseen:.0%}"})
table(rows, "Recall at 5")

# %% [markdown]
# The table of words gained about twenty points on the questions that it was made from, and nothing
# on the others. **Measure on questions that you did not tune on.**
#
# Notice also that your router is only a little ahead of counting words. The weights repaired our
# first question, but no weight can help when the word that matters is not shared.
#
# Small differences mean little with 100 questions, and the two lists are not equally hard. Both
# were written by a model for this lesson. For your own agent, collect real questions.
#
# ## The question that comes later
#
# Even a perfect router chooses only once, before the run. Here is a follow-up question.

# %%
follow_up = "What is the deadline of permit 40?"
agent = agent_for([catalogue[name] for name in Router(catalogue)(question, 5)])
print(agent.run(question).answer)
print(agent.resume(follow_up).answer)

# %% [markdown]
# The toy cannot answer, because none of its five tools is about permits. (It understands a question
# like this only with a tool that fits.) The same happens when an observation shows that a task
# needs some other tool.
#
# But the loop reads its registry again on every turn. So we can register a tool in the middle of a
# conversation, and the next request will offer it.

# %%
agent.tools.add(catalogue["get_permit_deadline"])
print(agent.resume(follow_up).answer)

# %% [markdown]
# The model is the first to know that it lacks a tool. So let it ask. We give it a tool whose work
# is to run the router, and to register what the router finds.
#
# ### Exercise: A tool that finds tools
#
# *(8 minutes)* Write `find_tools`. The model gives only `query`, and we supply the rest. Keep
# the docstring: it is the description that the model reads.
#
# 1. `search(query)` returns names from `catalogue`, and `catalogue[name]` is the tool.
# 2. Add each of those tools to `offered`, the agent's registry. Remove nothing. A registry raises
#    an error for a name that it already has, so test `name in offered` first.
# 3. Return a string that holds every name that the search returned, new or not.
# 4. If the search returns nothing, return a sentence that says so.
#
# ```python
# find_tools("deadline of a permit", offered, catalogue, lambda query: ["get_permit_deadline"])
# # "You can now call: get_permit_deadline."    (your words may differ)
# "get_permit_deadline" in offered  # True
# ```


# %%
# Exercise: find-tools
def find_tools(query: str, offered: ToolRegistry, catalogue: ToolRegistry, search: Callable) -> str:
    """Find more tools, when none of yours fits. Say in a few words what you need to do."""
    names = search(query)
    if not names:
        return "No tool matches. Try other words."
    for name in names:
        if name not in offered:
            offered.add(catalogue[name])
    return f"You can now call: {', '.join(names)}."


# %%
check("find-tools", find_tools)

# %% [markdown]
# `partial` fills in our three arguments, so the model sees only `query`. This agent starts with no
# other tool.

# %%
offered = ToolRegistry()
offered.add(partial(find_tools, offered=offered, catalogue=catalogue, search=search))
finder = agent_for(offered)
finder.run(question)
finder.resume(follow_up)

# %% [markdown]
# It answered both questions, and it saw only a few of the 300 tools. Each search cost one more
# turn. The toy searches with the user's own words, so it misses what the router misses. A real
# model is free to try other words.
#
# A new tool has one more cost. The definitions are at the very start of a request, so after a
# change the prompt cache of lesson 10 no longer matches. **Change the tools rarely.**
#
# reactkit's `with_catalogue` does all that we have built. It routes once, at the start of a run,
# and it adds `find_tools` for the rest. This time the first question needs no search.

# %%
from reactkit.toolbox.offer import with_catalogue

agent = with_catalogue(agent_for([]), catalogue, k=5)
agent.run(question)
print(*agent.resume(follow_up).calls, sep="\n")

# %% [markdown]
# ## Stretch: new tools and old thinking
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# In lesson 09, the signature of a thinking block covered everything that came before it. What
# happens to it when we add a tool?

# %%
import anthropic


def thinker(tools=()) -> AgentLoop:
    client = ToyLLM().client("messages")
    return AgentLoop(client, tools, protocol="messages", model="toy-reasoning")


# %%
agent = thinker([catalogue["get_invoice_supplier"]])
agent.run(question)
agent.tools.add(catalogue["get_permit_deadline"])
try:
    agent.resume(follow_up)
except anthropic.BadRequestError as error:
    print(error.body["error"]["message"])

# %% [markdown]
# The tool definitions came before it too. So when you change the tools, remove the old thinking
# blocks. `with_catalogue` does that, and only when the tools have changed.

# %%
agent = with_catalogue(thinker(), catalogue, k=5)
agent.run(question)
print(agent.resume(follow_up).answer)

# %% [markdown]
# ## Stretch: tools from another program
#
# A program that offers tools through MCP is an *MCP server*. We need only two requests from it:
# list your tools, and call this tool.
#
# The next cell starts a real one, for a fictional post office. It runs on your computer, and the
# official `mcp` library talks to it through its standard input and output. (We have tried this only
# on Linux, and not in Colab or Binder.)
#
# > **Python you need: `with`.** `with start() as thing:` runs the indented lines, and then cleans
# > up, even after an error or an interrupt. Here it shuts the server down.

# %%
from reactkit.toolbox.bridge import mcp_server

POST_OFFICE = sys.executable, "-m", "reactkit.worlds.post_office"
with mcp_server(*POST_OFFICE) as server:
    first = server.list_tools(None)
    second = server.list_tools(first.next_cursor)
    third = server.list_tools(second.next_cursor)
    results = [server.call_tool("parcel.track", {"parcel": number}) for number in (71, 99)]

# %%
for page in (first, second, third):
    print([tool.name for tool in page.tools], "next_cursor:", repr(page.next_cursor))
print(first.tools[1].description, first.tools[1].input_schema, sep="\n")

# %% [markdown]
# A name, a description and a schema: this is the tool definition of lesson 07. The names hold dots,
# so `AgentLoop` will offer legal ones in their place.
#
# The list comes in pages. A *cursor* marks your place: you hand it back unchanged to get the next
# page. A program that read only the first page would never learn of `parcel.track`. Now the two
# calls.

# %%
for result in results:
    print(f"is_error={result.is_error}", [(block.type, block.text) for block in result.content])

# %% [markdown]
# The second call failed, and nothing was raised. Only `is_error` says so. If we ignore that flag,
# the trace will record a failure as a success.
#
# ### ✦ Exercise: An MCP bridge
#
# *(15 minutes)* Write `bridge`, which connects a server to our loop. It returns a list with one
# `Tool(name, description, parameters, function)` for each tool of the server.
#
# 1. Read every page. Start with `server.list_tools(None)`, and stop when `next_cursor` is `None`.
# 2. Keep each tool's `name` and `description`. Its `input_schema` becomes `parameters`.
# 3. The function takes its arguments by name, and runs `server.call_tool(name, arguments)` with
#    them in a dictionary. It returns the text of the result's blocks, joined with `"\n"`. Here,
#    every block is text.
# 4. If the result has `is_error`, raise `ToolError` with that text. The loop makes it an
#    observation.
#
# Each tool needs a function of its own. Make it in a helper that takes the name, as in lesson 03.
# `def call(**arguments):` collects named arguments in a dictionary.
#
# ```python
# with mcp_server(*POST_OFFICE) as server:
#     tools = bridge(server)
#     print(tools[-1].name)                 # parcel.track
#     print(tools[-1].function(parcel=71))  # Parcel 71 is in Velmouth.
# ```


# %%
# Exercise: mcp-bridge
def bridge(server: Any) -> list[Tool]:
    """Every tool of an MCP server, as a tool for the loop."""
    tools, cursor = [], None
    while True:
        page = server.list_tools(cursor)
        for tool in page.tools:
            function = _caller(server, tool.name)
            tools.append(Tool(tool.name, tool.description, tool.input_schema, function))
        cursor = page.next_cursor
        if cursor is None:
            return tools


def _caller(server: Any, name: str) -> Callable:
    def call(**arguments: Any) -> str:
        result = server.call_tool(name, arguments)
        text = "\n".join(block.text for block in result.content)
        if result.is_error:
            raise ToolError(text)
        return text

    return call


# %%
check("mcp-bridge", bridge)

# %% [markdown]
# Now the post office joins the catalogue. The agent cannot tell which tools run in another program.

# %%
with mcp_server(*POST_OFFICE) as server:
    agent = with_catalogue(agent_for([]), [*catalogue, *bridge(server)])
    agent.run(question)
    agent.resume("Track parcel 71.")
    agent.resume("Track parcel 99.")
agent.trace

# %% [markdown]
# The server's error became an observation, and the model reported it. reactkit's own bridge is
# `server.tools()`. It also deals with pictures, with names that clash, and with a server that dies.
#
# A server can do anything that you can do on your computer, so start only one that you trust.
# `mcp_server` does not pass on your keys for paid models, but the server can still read your files.
#
# ## Optional: a real model
#
# Our router cannot get from *signature* to *approver*, and nor can the toy. Can a real model, when
# it chooses the words of the search? Name one in `connect()`, as in lesson 07.

# %%
from reactkit import connect

agent = with_catalogue(connect(protocol="chat").agent(max_turns=6), catalogue)
run = agent.run("Whose signature does campaign 440 need?")
print(*run.calls, run.answer, sep="\n")

# %% [markdown]
# ## Recap
#
# Why was the request refused? Because every tool that we offer is text in every request.
#
# - A router offers the top *k* tools. Rare words tell tools apart, and common words do not.
# - The model cannot use a tool that the router missed. Measure recall, on held-out questions.
# - A registry can grow during a run, and `find_tools` lets the model ask for that.
# - A change of tools loses the prompt cache, so make few changes.
#
# With so many tools, an agent reads descriptions and results that strangers wrote. Ours believes
# all of them. Lesson 12 shows what a stranger can do with that.

# %% [markdown] tags=["quiz"]
# 1. The right tool is fourth in the router's list, and *k* is 5. How does recall count this?
#    - [x] As a success :: The model sees all five tools, and makes the last choice itself.
#    - [ ] As a miss :: That would be so for recall at 1, 2 or 3.
#    - [ ] As a quarter of a success :: Recall asks only whether the tool was offered.
# 2. You change a router until it finds the tool for all of your 50 questions. What do you know
#    about new questions?
#    - [x] Little, until you try some :: Your changes may fit only those 50, as our table of words
#      did.
#    - [ ] It will find nearly all of their tools :: The score was measured on the questions that
#      you tuned on.
#    - [ ] It has become worse :: It may be better or worse. Only held-out questions can say.
# 3. Why not run the router again, and replace the tools, on every turn?
#    - [x] Each change loses the prompt cache :: The definitions start the request, so all that
#      follows them is new again.
#    - [ ] A registry cannot change during a run :: It can. The loop reads it on every turn.
#    - [ ] Each routing is one more request to the model :: Our router only compares words.
# 4. In turn 3, an observation shows that the task needs a tool that was not offered. What helps?
#    - [x] A tool that finds tools :: The model can search, and the next request offers what it
#      found.
#    - [ ] A better score for the first question :: That question did not show the need.
#    - [ ] More turns :: The model still cannot call a tool that it is not offered.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **catalogue**: all the tools that an agent could use, of which the model sees only some.
# - **held out**: kept apart while you tune, so that it can measure the result fairly.
# - **MCP**: the Model Context Protocol, a standard way for one program to offer tools to another.
# - **recall**: the share of questions for which the right tool is among those offered.
# - **router**: code that chooses, for a question, which tools to offer to the model.
#
# ## Further reading
#
# - The [Model Context Protocol](https://modelcontextprotocol.io), and its Python library, `mcp`.
# - The project's page `docs/many-tools.md`, on the router, the bridge and their limits.
