# %% [markdown]
# # 04 · The loop
#
# "Who leads the firm that makes Jorion, and when was it founded?" No single page holds the answer,
# and you cannot know the second page until you have read the first. What is the least that a
# program needs to answer such a question?
#
# It needs five ingredients. You will put them together, and then take them away one at a time to
# see what each is for. At the end you will read reactkit's own loop, and find your code in it.
#
# *About 45 minutes, with two exercises, and 10 more for a stretch. You need lesson 01, but not 02
# or 03. Runs are on the ToyLLM or on a script, so they show a mechanism only. The firms and people
# are fictional.*

# %% tags=["setup"]
from collections import Counter
from collections.abc import Callable

from reactkit import NotAttempted, ToolRegistry, ToyLLM, check, hint, parse_reply
from reactkit.agent.observation import format_observation
from reactkit.agent.protocols.text import RULES
from reactkit.agent.reply import Reply
from reactkit.agent.trace import Result, Trace, Turn
from reactkit.views import knock_out, show_code, show_messages, table
from reactkit.worlds import Encyclopedia, KVStore

client = ToyLLM().client()


def ask(messages: list[dict], client=client) -> str:
    """Send the messages to the model, and return the text of its reply."""
    response = client.chat.completions.create(model="toy", messages=messages)
    return response.choices[0].message.content


# %% [markdown]
# ## One search is not enough
#
# Our tools read a small encyclopedia. We keep them in a `ToolRegistry`, which does the work of
# the dictionary in lesson 01. Its `describe` method writes the tool list, and `RULES` is the rest
# of the system prompt.

# %%
encyclopedia = Encyclopedia()
tools = ToolRegistry(encyclopedia.tools)
system = f"You have these tools:\n{tools.describe()}\n\n{RULES}"
print(system)

# %% [markdown]
# Many programs have a fixed plan: ask the model, run one tool, and ask again for the answer. The
# registry's `call` method finds a tool by name, checks the arguments and runs it. What will the
# second reply say?

# %%
question = "Who leads the firm that makes Jorion, and when was it founded?"
messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]

messages.append({"role": "assistant", "content": ask(messages)})
call = parse_reply(messages[-1]["content"]).calls[0]
value = tools.call(call.name, *call.args, **call.kwargs)
messages.append({"role": "user", "content": f"Observation: {value}"})
messages.append({"role": "assistant", "content": ask(messages)})
show_messages(messages[1:])

# %% [markdown]
# Our program has ended, and its "answer" is a request for another search.
#
# Each page that we must reach is a *hop*. This question has two: first the product, and from
# there the firm. We could add a second tool call to our plan, but the next question may need
# three. Only the model can tell when it has enough, so we need a loop.
#
# ## Five ingredients
#
# | Ingredient | Its job | In this lesson |
# |---|---|---|
# | **Message buffer** | Holds all that was said, to send again in each turn | `messages` |
# | **Tool registry** | Lists the tools, and runs the one that the model names | `tools` |
# | **Stop condition** | Ends the run when the work is done | The reply has an answer |
# | **Turn budget** | Ends the run when the work is *not* getting done | `max_turns` |
# | **Observation formatter** | Turns any result into text of a safe size | `format_observation` |
#
# The message buffer is also called the *history*. Your loop in lesson 01 had a simple form of all
# five. Two things are new. The formatter, which lesson 03 builds, writes data as JSON and cuts a
# long result. And a reply may hold several actions, each of which needs a result.

# %%
print(format_observation({"founded": 1924, "open": True}))
print(format_observation("A very long page. " * 1000, limit=35))
print(*parse_reply('Action: search("Jorion")\nAction: lookup("made")').calls, sep=" and ")

# %% [markdown]
# ### Exercise: A whole agent
#
# *(10 minutes)* Write `agent`, in under 30 lines. It receives a task and returns the answer.
#
# Start a new buffer with two messages. The `system` message holds `tools.describe()` and `RULES`,
# as above. The `user` message is the task. Then, on each turn:
#
# 1. Ask the model, and append its text as an `assistant` message.
# 2. Parse the text. If the reply's `answer` is not `None`, return that answer.
# 3. If not, run **every** call, in order. For each one, append a `user` message that holds
#    `Observation: ` and then the result, passed through `format_observation`.
#
# After `max_turns` turns with no answer, return `None`. You need not handle errors.
#
# ```python
# agent(ask, "Which firm makes Jorion?", tools)               # names the firm
# agent(ask, "Which firm makes Jorion?", tools, max_turns=1)  # None
# ```


# %%
# Exercise: whole-agent
def agent(ask: Callable, task: str, tools: ToolRegistry, max_turns: int = 10) -> str | None:
    """Work on a task. Return the model's answer, or None if the turns run out."""
    system = f"You have these tools:\n{tools.describe()}\n\n{RULES}"
    messages = [{"role": "system", "content": system}, {"role": "user", "content": task}]
    for _ in range(max_turns):
        text = ask(messages)
        messages.append({"role": "assistant", "content": text})
        reply = parse_reply(text)
        if reply.answer is not None:
            return reply.answer
        for call in reply.calls:
            value = tools.call(call.name, *call.args, **call.kwargs)
            observation = format_observation(value)
            messages.append({"role": "user", "content": f"Observation: {observation}"})
    return None


# %%
check("whole-agent", agent)

# %%
print("Your agent:", agent(ask, question, tools))
print("The page:", *encyclopedia.pages["Peltrix Instruments"])

# %% [markdown]
# The firm's page agrees with your agent.
#
# ## Take one away
#
# Do we really need all five? The loop below is like yours, but can run `without` any one of them.
# It has a budget of six turns. So that every experiment ends, we also stop it from outside after
# twelve requests, as you would with the Stop button.

# %%
from openai import BadRequestError


def experiment(without: str, client, functions: dict) -> tuple[str, list[dict]]:
    """Run the question with one ingredient removed. Return how it ended, and all that was said."""
    tools = ToolRegistry({} if without == "Tool registry" else functions)
    system = f"You have these tools:\n{tools.describe()}\n\n{RULES}"
    said = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    for turn in range(1, 13):
        try:
            text = ask(said[:2] if without == "Message buffer" else said, client)
        except BadRequestError as error:
            return f"Request {turn} was refused: {error.body['message']}", said
        said.append({"role": "assistant", "content": text})
        reply = parse_reply(text)
        if without != "Stop condition" and reply.answer is not None:
            return f"Answered in turn {turn}: {reply.answer}", said
        for call in reply.calls[:1]:
            value = tools.call(call.name, *call.args, **call.kwargs)
            if without != "Observation formatter":
                value = f"Observation: {format_observation(value)}"
            said.append({"role": "user", "content": value})
        if without != "Turn budget" and turn == 6:
            return "The budget ended the run after 6 turns.", said
    return "Still running after 12 turns, so we stopped it.", said


# %% [markdown]
# Two of the ingredients have nothing to do on an easy run. So we test the budget on a model that
# repeats itself. (Such a built-in fault of the toy is a *quirk*.) And we test the formatter on a
# `search` that returns a list, because many real tools return data and not text.
#
# Before you press each button, say what you expect. Which failure looks like a success?

# %%
from reactkit.toy.quirks import going_in_circles


def search(entity: str) -> list[str]:
    """Search the encyclopedia for the page with this title."""
    return encyclopedia.pages[entity]


TESTS = {  # ingredient: (the model's client, the tools)
    "Message buffer": (client, encyclopedia.tools),
    "Tool registry": (client, encyclopedia.tools),
    "Stop condition": (client, encyclopedia.tools),
    "Turn budget": (ToyLLM(quirks=[going_in_circles()]).client(), encyclopedia.tools),
    "Observation formatter": (client, {"search": search}),
}
choices = {}
for ingredient, setting in {"Nothing": (client, encyclopedia.tools), **TESTS}.items():
    ending, said = experiment(ingredient, *setting)
    choices[ingredient] = (ending, said[1:])
knock_out(choices)

# %% [markdown]
# A fair experiment changes only one thing, so here is each test with and without its ingredient.

# %%
rows = []
for name, setting in TESTS.items():
    with_it = experiment("Nothing", *setting)[0].split(":")[0]  # how it ended, without the answer
    rows.append({"Ingredient": name, "With it": with_it, "Without": choices[name][0]})
table(rows)

# %% [markdown]
# - With no **buffer**, the model is sent only the system prompt and the question. Every turn is
#   the first turn, so it makes the same search six times.
# - With no **registry**, it invents a firm, a leader and a year. This is the dangerous failure,
#   because the run ends normally.
# - With no **stop condition**, it gives the right answer three times, and nobody receives it.
# - With no **budget**, a model that repeats itself keeps spending. A budget does not repair that
#   model. It only limits the cost.
# - With no **formatter**, a Python list goes where text belongs. The service takes it for a list of
#   message parts, such as pictures, and refuses it.
#
# ## A list, or one long string?
#
# The buffer does not have to be a list. The ReAct paper used models that simply continue a text.
# Its buffer was one string, and each turn added to the end. Join our first turn into one string,
# and the model takes the next step.
#
# > **Python you need: comprehensions.** `[f(x) for x in items]` makes a list, with `f(x)` for each
# > item. Inside a call such as `join(...)` or `sum(...)`, you can leave out the square brackets.


# %%
def as_one_string(messages: list[dict]) -> str:
    return "\n".join(message["content"] for message in messages)


print(ask([{"role": "user", "content": as_one_string(messages[:4])}]))

# %% [markdown]
# So both forms work. But the string has lost something. In one of the two conversations below, a
# tool returned a fact. In the other, the model wrote the `Observation:` line itself. No tool ran.

# %%
action, fact = 'Action: search("Jorion")', "Observation: It is made by Acme."
found = [{"role": "assistant", "content": action}, {"role": "user", "content": fact}]
invented = [{"role": "assistant", "content": f"{action}\n{fact}"}]

print("The same as lists:  ", found == invented)
print("The same as strings:", as_one_string(found) == as_one_string(invented))

# %% [markdown]
# **A list remembers who said what.** It also lets you count, shorten or remove one message without
# parsing everything again. So we keep the list.
#
# ## Keep a record
#
# Your `agent` returns a sentence or `None`. You cannot ask what it searched for, or why it stopped.
# For that we need a trace.
#
# You have written the opening messages and step 3 once, so here they are as three helpers. A
# `Result` is a small record that holds a `call` and the `text` of its observation.


# %% tags=["setup"]
def opening(task: str, tools: ToolRegistry) -> list[dict]:
    """A new buffer: the system prompt and the task."""
    system = f"You have these tools:\n{tools.describe()}\n\n{RULES}"
    return [{"role": "system", "content": system}, {"role": "user", "content": task}]


def run_calls(reply: Reply, tools: ToolRegistry) -> list[Result]:
    """Run every call in a reply. A final answer has no calls, so it gives an empty list."""
    values = [(call, tools.call(call.name, *call.args, **call.kwargs)) for call in reply.calls]
    return [Result(call, format_observation(value)) for call, value in values]


def report(results: list[Result]) -> list[dict]:
    """The messages that tell the model these results."""
    return [{"role": "user", "content": f"Observation: {result.text}"} for result in results]


# %% [markdown]
# reactkit has a `Trace` that can draw itself. Here is one that we fill by hand, with one `Turn`.

# %%
trace = Trace("Which firm makes Jorion?")
reply = parse_reply('Thought: I will search.\nAction: search("Jorion")')
trace.turns.append(Turn(reply, run_calls(reply, tools)))
trace.stop_reason = "max_turns"
trace

# %% [markdown]
# `trace.calls` and `trace.results` list the calls and results of all its turns, and `trace.answer`
# gives the answer of a finished run. The trace must be kept where we can reach it after an error.
# An object is such a place.
#
# > **Python you need: classes.** A class keeps data together with the functions that use it, which
# > are called *methods*. Each method receives the object as `self`. `__init__` runs when the object
# > is made. What one method stores in `self.trace`, every other method can read, and so can you.
#
# ### Exercise: A loop with a trace
#
# *(12 minutes)* Complete `MyAgentLoop`. Its `run` method takes the same turns as `agent`, and:
#
# 1. starts with a new buffer, and a new `Trace(task)` in `self.trace`;
# 2. adds a `Turn(reply, results)` to the trace in every turn, including the one with the answer;
# 3. sets the trace's `stop_reason` to `"finished"` or `"max_turns"`, and returns the trace.
#
# If `ask` raises an error, let the error pass. The earlier turns must still be in `self.trace`.
#
# `summary` describes the latest run, and counts the calls to each tool that was used.
# `Counter(["a", "b", "a"])` counts for you.
#
# ```python
# loop = MyAgentLoop(ask, tools)
# loop.run(question)  # a Trace
# loop.summary()
# # {"stop_reason": "finished", "turns": 4, "calls": {"search": 2, "lookup": 1}}
# ```


# %%
# Exercise: traced-loop
class MyAgentLoop:
    """An agent that keeps a trace of its latest run."""

    def __init__(self, ask: Callable, tools: ToolRegistry, max_turns: int = 10) -> None:  # given
        self.ask = ask
        self.tools = tools
        self.max_turns = max_turns
        self.trace = Trace("")

    def run(self, task: str) -> Trace:
        """Work on a new task, and return its trace."""
        messages = opening(task, self.tools)
        self.trace = Trace(task)
        for _ in range(self.max_turns):
            text = self.ask(messages)
            reply = parse_reply(text)
            results = run_calls(reply, self.tools)
            self.trace.turns.append(Turn(reply, results))
            messages += [{"role": "assistant", "content": text}, *report(results)]
            if reply.answer is not None:
                self.trace.stop_reason = "finished"
                return self.trace
        self.trace.stop_reason = "max_turns"
        return self.trace

    def summary(self) -> dict:
        """Why the latest run stopped, its number of turns, and its calls to each tool."""
        return {
            "stop_reason": self.trace.stop_reason,
            "turns": len(self.trace.turns),
            "calls": dict(Counter(call.name for call in self.trace.calls)),
        }


# %%
check("traced-loop", MyAgentLoop)

# %%
loop = MyAgentLoop(ask, tools)
loop.run(question)
print(loop.summary())
loop.trace

# %% [markdown]
# Two hops took three tool calls. A search shows only the first five sentences of a page, and the
# year is in the sixth. The model noticed, and used `lookup`. Nothing in your loop told it to.
# (This trace counts no tokens, because our `ask` returns only the text.)
#
# ## Everything else is scaffolding
#
# You will read about agents that remember, plan, debate and work in teams. These need no new kind
# of loop. They are **scaffolding**: code that goes around the loop, or behind one of its tools.
#
# | Name | What it is |
# |---|---|
# | Memory | Tools that write to, and read from, a store that outlives the run |
# | Planning | A first request for a list of steps, which then goes into the buffer |
# | Subagent | A tool whose body runs another loop, with a buffer of its own |
# | Debate | Several loops on one task, each shown the answers of the others |
# | Evaluation, or *eval* | A loop that runs the agent on tasks with known answers, and scores it |
#
# Let us run an eval on reactkit's `AgentLoop`, which takes a client where yours takes `ask`. The
# encyclopedia comes with seven questions and their answers. How large a turn budget do they need?

# %%
from reactkit import AgentLoop

rows = []
for budget in range(1, 6):
    runner = AgentLoop(client, tools, max_turns=budget)
    right = sum(task.judge(runner.run(task.question).answer) for task in encyclopedia.tasks())
    rows.append({"Turn budget": budget, "Right, of 7": right})
table(rows)

# %% [markdown]
# A budget that is too small also stops good runs. An eval lets you choose one by measuring.
#
# Now let us try memory. A `KVStore` keeps values under names, and offers tools to set and get them.
# These two agents share no messages. They share only that store.

# %%
store = KVStore()
AgentLoop(client, store.tools).run("Remember that my city is Wynmouth.")
AgentLoop(client, store.tools).run("What is my city?")

# %% [markdown]
# The second agent remembered nothing. It used a tool, in the same loop as always.
#
# ## Read the real one
#
# `AgentLoop` runs the rest of this course. Here are the three methods that do its work. Before you
# read on, find the five ingredients in them.

# %%
from inspect import getsource

methods = AgentLoop.run, AgentLoop._loop, AgentLoop._take_turn
show_code("\n".join(getsource(method) for method in methods))

# %% [markdown]
# `run` calls `resume`, which calls `_loop` and keeps its result as the `stop_reason`. You have
# written the rest already:
#
# | You wrote | reactkit has |
# |---|---|
# | `opening(task, tools)` | `self.messages`, new in each run: the **buffer** |
# | `self.trace = Trace(task)` | The same line |
# | `for _ in range(self.max_turns)` | The same line: the **turn budget** |
# | `ask` and `parse_reply` | `self._ask`, which also adds the system prompt |
# | `run_calls` | `self.dispatcher.run`, which uses the **registry** and the **formatter** |
# | `report` | `self.protocol.report` |
# | `if reply.answer is not None` | The same line: the **stop condition** |
#
# Four things are new. `reply.halt` ends the run if a reply was cut off or refused. `stop_when`
# holds more stop conditions. `context` can shorten a long buffer, and by default keeps all of it.
# And `finally` records the turn even if you press Stop in the middle.
#
# ## Stretch: a function that calls itself
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# Here is another way to describe an agent: *take one turn, and then be an agent with a longer
# buffer and a smaller budget.* That description is recursive.
#
# > **Python you need: recursion.** A *recursive* function calls itself on a smaller problem. It
# > needs a *base case*, in which it returns without calling itself.
# >
# > ```python
# > def total(numbers):
# >     if not numbers:  # the base case
# >         return 0
# >     return numbers[0] + total(numbers[1:])
# > ```
#
# ### ✦ Exercise: The recursive agent
#
# *(8 minutes)* Write `take_turns`. It takes one turn, as `agent` did, and calls itself for the
# rest. It returns the answer, or `None` when no turns are left. `run_calls` and `report` will help.
#
# Do not change the list that you are given. Pass a new, longer list to the next call: `a + b` makes
# a new list from two others.
#
# ```python
# start = opening("Which firm makes Jorion?", tools)
# take_turns(ask, start, tools, 5)  # a sentence that names the firm
# take_turns(ask, start, tools, 0)  # None, and the model is not asked
# len(start)                        # still 2
# ```


# %%
# Exercise: recursive-agent
def take_turns(
    ask: Callable, messages: list[dict], tools: ToolRegistry, turns_left: int
) -> str | None:
    """Take one turn, and then call yourself for the rest."""
    if turns_left == 0:
        return None
    text = ask(messages)
    reply = parse_reply(text)
    if reply.answer is not None:
        return reply.answer
    longer = [*messages, {"role": "assistant", "content": text}, *report(run_calls(reply, tools))]
    return take_turns(ask, longer, tools, turns_left - 1)


# %%
check("recursive-agent", take_turns)

# %% [markdown]
# The two base cases are the stop condition and the turn budget. It is the same agent. Now give
# both versions a long job. Our model here is a script that makes 4,000 calls and then answers.


# %%
def long_job(messages: list[dict]) -> str:
    return 'Action: lookup("firm")' if len(messages) <= 8_000 else "Final Answer: Done."


print("Loop:     ", agent(long_job, "Work.", tools, 5_000))
try:
    print("Recursion:", take_turns(long_job, opening("Work.", tools), tools, 5_000))
except RecursionError:
    print("Recursion: RecursionError")

# %% [markdown]
# Python keeps every unfinished call in memory, and allows only a limited number of them. So the
# recursive agent has a second turn budget, which you did not choose.
#
# It has a worse fault, even on short runs. Its history lives inside those calls, so after an error
# you have no list to read or to continue from. A `while` or `for` loop has one buffer, which you
# can keep where you like. We use `for`, because it is a `while` with the budget built in.
#
# ## Optional: a real model
#
# `connect()` gives the toy until you name another model, as in lesson 01. No model can know these
# firms, so a right answer must come from the tools. Does a real model take the same four turns?

# %%
from reactkit import connect

llm = connect()
AgentLoop(llm.client, tools, model=llm.model, settings=llm.settings).run(question).summary()

# %% [markdown]
# ## Recap
#
# Who leads the firm that makes Jorion? Your agent found out in four turns, and can show you how.
#
# - An agent needs a message buffer, a tool registry, a stop condition, a turn budget and an
#   observation formatter. Without each one, it fails in a different way.
# - A list of messages records who said what. One long string does not.
# - Keep the trace where an error cannot take it away.
# - Memory, planning, subagents, debate and evals are scaffolding around that same loop.
#
# One thing is still wrong. The model that repeated itself learned nothing after its first search,
# and we paid for all six turns. In lesson 05 your loop learns when to stop. The engineer's route
# goes on at lesson 06.

# %% [markdown] tags=["quiz"]
# 1. An agent makes the same first search in every turn, and its thought never changes. Which
#    ingredient do you examine first?
#    - [x] The message buffer :: If the result is not sent back, every turn looks like the first.
#    - [ ] The stop condition :: It acts only on an answer, and this model has not given one.
#    - [ ] The turn budget :: It limits how long the repeats go on. It does not cause them.
# 2. A loop already stops at a final answer. Why does it also need a turn budget?
#    - [x] The model may never give an answer :: The stop condition depends on the model. The
#      budget does not.
#    - [ ] It tells the model how many steps to plan :: The model never sees the budget. It is a
#      number in our code.
#    - [ ] It rejects wrong answers :: A budget only counts turns. A wrong answer in turn 1 passes.
# 3. What do you lose when you join the messages into one string?
#    - [x] The record of who wrote each line :: A real observation and an invented one then look
#      the same.
#    - [ ] The order in which things happened :: The string keeps the order. It loses the roles.
#    - [ ] The ability to use tools :: The ReAct paper used tools with one string, and so did we.
# 4. You want your agent to give part of a task to a subagent. What must you add?
#    - [x] A tool that runs a second loop :: To the first loop it is an ordinary call with an
#      ordinary result.
#    - [ ] A branch for subagents inside the loop :: The loop need not know what a tool does.
#    - [ ] A second stop condition :: Each loop still ends when its own model answers.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **message buffer**: the list of all the messages so far, which is sent again in every turn.
# - **scaffolding**: code around the loop or behind its tools, such as memory, subagents and evals.
# - **stop condition**: a test, made in each turn, that says whether the run should end.
# - **turn budget**: the largest number of turns that one run may take.
#
# ## Further reading
#
# - Yao et al., [ReAct: Synergizing Reasoning and Acting in Language
#   Models](https://arxiv.org/abs/2210.03629) (ICLR 2023). Our two tools copy two of its own.
# - Anthropic, [Building Effective
#   Agents](https://www.anthropic.com/engineering/building-effective-agents) (December 2024), on
#   fixed plans, loops, and the patterns that are built from them.
