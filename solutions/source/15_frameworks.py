# %% [markdown]
# <!-- Needs: processes, frameworks -->
# # 15 · Frameworks
#
# A **framework** is a library that runs the agent loop for you. There are many, and each has its
# own words: runners, graphs, crews, actors. Must you learn agents again for each one?
#
# In this lesson you give one task to seven real frameworks, and read what they send to the model.
# Then you tell each of them to stop after four turns. One of them will make 21 requests.
#
# *About 45 minutes, with two exercises, and 30 more for two stretch sections. The frameworks are
# real. The model is the ToyLLM, so these runs show how each loop works, and not which one gives
# better answers.*
#
# *The exercises use two frameworks, LangChain and the OpenAI Agents SDK. **In Colab, the first cell
# installs them, which takes about 150 MB of disk.** To run all seven takes about 1.5 GB more, and
# the lesson asks you first.*
#
# *This lesson is written for your own computer, Colab and Binder, but it was tried only on Linux.
# On Binder, first install its packages, as the note above says.*

# %% tags=["setup"]
import json
from collections.abc import Callable

from reactkit import AgentLoop, NotAttempted, ToolError, ToyLLM, check, hint
from reactkit.frameworks.privacy import switch_off_telemetry
from reactkit.views import show_messages, side_by_side, table

switch_off_telemetry()

# %% [markdown]
# ## One task
#
# The task is the dinner question from lesson 01. Here is our own loop on it, to compare with.

# %%
from reactkit.frameworks.scripts.desk import INSTRUCTIONS, TOOLS

dinner = "The guest in room 214 would like dinner. What can the kitchen make for them?"
toy = ToyLLM()
AgentLoop(toy.client(), TOOLS, protocol="chat", instructions=INSTRUCTIONS).run(dinner)

# %% [markdown]
# Three requests, two tool calls, one answer. Now the frameworks. (Two are called an *SDK*, which is
# another word for a library.) Each has a short script that you can copy, in which `sys.argv[1]` is
# the task and `desk` is our file of hotel tools. Read two or three. Can you find the model, the
# tools and the turn budget? Can you find the loop?

# %%
from reactkit.frameworks import FRAMEWORKS, pick, run, run_all, source
from reactkit.views import knock_out

scripts = {each.title: (each.script, source(each.script)) for each in FRAMEWORKS.values()}
knock_out(scripts, prompt="Script:")

# %% [markdown]
# No script shows a loop. It is hidden inside one call, such as `Runner.run_sync` or `invoke`.
# To see it, we must run them.
#
# ## Before you download
#
# Some of these frameworks cannot be installed together, so each is downloaded once, into a folder
# of its own. Mastra is written in TypeScript, a relative of JavaScript, and also needs Node.js 26.

# %%
table(
    [
        {"Name": name, "Framework": each.title, "Version": each.version, "MB": each.megabytes}
        for name, each in FRAMEWORKS.items()
    ],
    caption="Sizes on disk. The downloads are compressed, and so are smaller.",
)

# %% [markdown]
# Several frameworks send **telemetry**, which is data about your use, to their makers. We switch
# that off. Each script also runs in a separate process, with an empty home folder and a dummy key,
# so your own keys and settings are not passed to it.
#
# If a framework is missing, **the next cell waits for your answer**. Type `all`, `none` or some
# names, and press Enter. A good small choice is `openai_agents langchain agno`. The lesson runs
# with any choice, but its text describes all seven. To add more later, run it again from here.

# %%
picked = pick()

# %% [markdown]
# ## The same requests
#
# Each script talks to the toy through a small server on this computer, which keeps every request.
# We give each framework a second task too, for later. The first time, the next cell downloads what
# you picked, which can take a few minutes.

# %%
waiting = "Wait until order 79 is ready."
dinners, waits = run_all(dinner, waiting, picked=picked)
table([{"Framework": title, "It printed": str(result)} for title, result in dinners.items()])

# %% [markdown]
# The same answer could come from very different work. So let us look at what the model saw. The
# last request of a run holds the whole history. Here is ours, beside that of CrewAI. If you did not
# pick CrewAI, you see one that you did pick.

# %%
ours = toy.requests[-1]
shown = [title for title in ["CrewAI", *dinners] if dinners[title].requests]
theirs = {title: dinners[title].requests[-1]["messages"] for title in shown[:1]}
side_by_side({"Ours": ours["messages"], **theirs})

# %% [markdown]
# The two histories have the same calls and the same results. CrewAI asks you for a *role*, a *goal*
# and a *backstory*, and they turn out to be three pieces of one system prompt. It also adds its own
# words to the task.
#
# Do all seven make those calls? The next cell builds a table from their requests, and you need not
# study it. The *prompt size* is the characters of JSON in the first request. (We leave out a
# message in which the Claude Agent SDK describes your computer: about 900 characters on Linux.)


# %%
def calls_in(request: dict) -> str:
    names = []
    for message in request["messages"]:
        names += [call["function"]["name"] for call in message.get("tool_calls", [])]
        if isinstance(message["content"], list):
            names += [block["name"] for block in message["content"] if block["type"] == "tool_use"]
    return ", then ".join(names)


def prompt_size(request: dict) -> int:
    messages = [each for each in request["messages"] if "# Environment" not in str(each)]
    return len(json.dumps([request.get("system", ""), messages, request["tools"]]))


def row(title: str, requests: list[dict], problem: str = "") -> dict:
    if not requests:
        return {"Loop": title, "Calls": problem}
    counts = {"Requests": len(requests), "Prompt size": prompt_size(requests[0])}
    return {"Loop": title, "Calls": calls_in(requests[-1]), **counts}


# %%
rows = [row(title, result.requests, str(result)) for title, result in dinners.items()]
table([row("Ours", toy.requests), *rows])

# %% [markdown]
# Eight programs make the same two calls, in the same three requests. Each one asks the model, runs
# its calls, appends the results and asks again. **You have already written the centre of every one
# of them.** The prompts differ a little, because each describes the tools in its own way. The
# Claude Agent SDK has longer tool names, because it gets our tools through MCP (lesson 11).
#
# ## Four turns
#
# They differ more when a run goes wrong. The second task was to wait for order 79, and our kitchen
# never finishes it. Each script sets its framework's limit to four: four turns, or four tool calls
# where that is what it counts.
#
# Your own loop stops and gives the reason `max_turns`. What do you expect from the others?


# %%
def at_the_limit(result) -> str:
    if result.problem:
        return str(result)
    if result.raised:
        return f"Raised {result.raised}"
    return f"Returned {result.printed.splitlines()[0]!r}" if result.printed else "Returned no text"


table(
    [
        {"Framework": title, "Requests": len(result.requests), "At the limit": at_the_limit(result)}
        for title, result in waits.items()
    ]
)

# %% [markdown]
# There are four different behaviours here.
#
# - **An exception.** Three frameworks raise one. You cannot miss it, but you must catch it.
# - **A quiet stop.** AutoGen returns the last tool result in place of an answer, and Mastra returns
#   empty text. A program that only prints the result will not notice that the run failed.
# - **A forced answer.** CrewAI makes a fifth request, with no tools, and demands an answer. The toy
#   admits that it failed. Another model might guess.
# - **No stop.** Agno's `tool_call_limit` limits tool calls, as its name says. It refuses the fifth
#   call, and then asks the model again. This run ended only because the toy gave up.
#
# None of these is a bug. But each is a decision that someone else made for you. Before you trust a
# framework, point it at the toy, give it a task that never ends, and count the requests.
#
# ### Exercise: Your agent in LangChain
#
# *(8 minutes)* Write `ask_langchain`. It gets a LangChain `model`, a list of plain functions and a
# task. It returns the text of the answer. The model may be asked at most `max_turns` times. If it
# has not answered by then, return `None`, as your loop did in lesson 01.
#
# Start from LangChain's script above. LangChain runs its loop on LangGraph, which counts *steps*
# and not turns. Asking the model is one step. Running the tools is another, and so is finishing.
# When the steps run out, it raises `GraphRecursionError`. You will need these lines:
#
# ```python
# from langchain.agents import create_agent
# from langgraph.errors import GraphRecursionError
# ```
#
# ```python
# from reactkit.frameworks.models import langchain_model
#
# model = langchain_model(ToyLLM())
# ask_langchain(model, TOOLS, "Is room 108 free?", max_turns=2)  # "Yes, room 108 is free."
# ask_langchain(model, TOOLS, "Is room 108 free?", max_turns=1)  # None
# ```


# %%
# Exercise: langchain-agent
def ask_langchain(model, tools: list[Callable], task: str, max_turns: int) -> str | None:
    """The answer of a LangChain agent, or None if it has none after `max_turns` requests."""
    from langchain.agents import create_agent
    from langgraph.errors import GraphRecursionError

    agent = create_agent(model, tools)
    start = {"messages": [{"role": "user", "content": task}]}
    try:
        state = agent.invoke(start, {"recursion_limit": 2 * max_turns})
    except GraphRecursionError:
        return None
    return state["messages"][-1].content


# %%
check("langchain-agent", ask_langchain)

# %%
from reactkit.frameworks.models import langchain_model

[ask_langchain(langchain_model(ToyLLM()), TOOLS, task, 4) for task in (dinner, waiting)]

# %% [markdown]
# ## What they add: checkpoints
#
# If the loop is the same, why use a framework? For the scaffolding around it. `demonstrate` shows a
# script, runs it in its framework, and shows the result.
#
# A long run may be stopped by a crash, or may wait hours for a person's approval. A **checkpoint**
# is a saved copy of its state, from which it can go on. LangGraph saves one after each step. Here
# one agent stops after the first tool, and a new agent finishes the run.


# %%
from IPython.display import display


def demonstrate(name: str, script: str, task: str = dinner):
    [result] = run(name, task, script=script, picked=picked)
    display(source(script))
    if result.problem:
        return side_by_side({"Output": str(result)})
    calls = calls_in(result.requests[-1]) if result.requests else "none"
    sent = f"Requests: {len(result.requests)}\nCalls: {calls}"
    return side_by_side({"Output": str(result), "At the model": sent})


demonstrate("langchain", "langgraph_checkpoint.py")

# %% [markdown]
# There were still only three requests, so no work was done twice. You can give your own loop the
# same ability, because its whole state is the list of messages.
#
# ### Exercise: Checkpoint and resume
#
# *(14 minutes)* Write `carry_on`. It gets the `messages` of one task, in the Chat format of lesson
# 07. The run may be new, or it may have stopped after *any* message. Take it to its end.
#
# - `ask(messages)` returns the model's next message. A reply with no `"tool_calls"` is the answer.
#   Return its `"content"`.
# - `run(call)` takes one call from a reply, and returns the message with its result. That message's
#   `"tool_call_id"` is the call's `"id"`. Run every call once, in order, and never twice.
# - Call `save(messages)` each time that you have appended a message.
# - Replies from before the stop count as turns too. After `max_turns` replies, run the calls that
#   are left, and return `None`.
#
# For example, the messages end with a reply that has the calls `a` and `b`, and the result of `a`.
# Then you run `b`, save, and ask the model.


# %%
# Exercise: checkpoint-resume
def carry_on(
    messages: list[dict], ask: Callable, run: Callable, save: Callable, max_turns: int = 10
) -> str | None:
    """Go on from wherever the messages end. Return the answer, or None if the turns run out."""
    while True:
        replies = [message for message in messages if message["role"] == "assistant"]
        if replies and not replies[-1].get("tool_calls"):
            return replies[-1]["content"]
        done = {message["tool_call_id"] for message in messages if message["role"] == "tool"}
        calls = replies[-1]["tool_calls"] if replies else []
        left = [call for call in calls if call["id"] not in done]
        if left:
            messages.append(run(left[0]))
        elif len(replies) < max_turns:
            messages.append(ask(messages))
        else:
            return None
        save(messages)


# %%
check("checkpoint-resume", carry_on)

# %% [markdown]
# Let us pretend that the power fails while the kitchen is being asked. Only the saved text
# survives.

# %%
client, disk, ran = ToyLLM().client(), [], []


def ask(messages: list[dict]) -> dict:
    response = client.chat.completions.create(model="toy", messages=messages, tools=ours["tools"])
    return response.choices[0].message.to_dict()


def run_call(call: dict) -> dict:
    name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
    result = {tool.__name__: tool for tool in TOOLS}[name](**arguments)
    ran.append(name)
    if len(ran) == 2:
        raise ConnectionError("The power failed.")
    return {"role": "tool", "tool_call_id": call["id"], "content": result}


def save(messages: list[dict]) -> None:
    disk.append(json.dumps(messages))


# %%
try:
    carry_on([{"role": "user", "content": dinner}], ask, run_call, save)
except ConnectionError as error:
    print(error)
print(carry_on(json.loads(disk[-1]), ask, run_call, save))
print("Tools that ran:", ran)

# %% [markdown]
# The run went on, and the room was not checked again. But `ask_kitchen` ran twice. The power failed
# after the tool had run, and before its result was saved. No checkpoint can close that gap, in your
# loop or in a framework. A tool that changes something must be safe to repeat. Lesson 18 shows how.
#
# ## When you need no agent
#
# CrewAI offers two ways to work. A *Crew* is a group of agents with roles, and the model decides
# each agent's steps. The first script was a Crew of one. In a *Flow*, your code decides the steps.
# Here is dinner as a Flow. How many requests will it make?

# %%
demonstrate("crewai", "crewai_flow.py")

# %% [markdown]
# It finds the same dish with **no requests at all**.
#
# A program whose steps are fixed in code is a **workflow**. It may still call a model for one step,
# such as reading a guest's note. But the model does not choose what happens next.
#
# A workflow needs no framework. It costs no tokens, it cannot repeat itself, and you can test it
# like any function. But here is a case that we did not plan for: room 108 has no guest.

# %%
from reactkit.frameworks.scripts.desk import ask_kitchen, check_room


def dinner_for(room: int) -> str:
    diet = check_room(room).split()[-1].rstrip(".")
    return ask_kitchen(diet)


empty = dinner.replace("214", "108")
print("Workflow, room 214:", dinner_for(214))
print("Workflow, room 108:", dinner_for(108))
print("Agent, room 108:   ", AgentLoop(client, TOOLS, protocol="chat").run(empty).answer)

# %% [markdown]
# The workflow took the word "free" for a diet. The agent read the observation and changed its plan.
#
# One `if` would fix this workflow, and that is often enough. If you can list the steps and
# the cases before you start, write a workflow. Use an agent when you cannot: when each step depends
# on what the last one found, in more ways than you could write down.
#
# ## Stretch: more scaffolding
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# Each framework has features of its own, with names of their own. As you read, look for the message
# or the tool behind each name.
#
# ### OpenAI Agents SDK: handoffs, guardrails, sessions and tracing
#
# In a **handoff**, one agent passes the conversation to another, which keeps it. A *session* stores
# the messages between runs. An *input guardrail* looks at the task, where our guards looked at a
# call, and it can stop the run.

# %%
demonstrate("openai_agents", "openai_handoff.py", "Is room 214 free?")

# %% [markdown]
# You know all three. The handoff is a tool, `transfer_to_rooms`. When the model calls it, the loop
# goes on with another agent's prompt and tools. That cost one request of the five. The session is
# a message buffer in a database, and it let the toy understand "What about room 108?". The
# guardrail stopped the third task before any request, with the exception in the last line.
#
# The SDK also records *spans*, one for each piece of work, as in the last stretch section of lesson
# 13. By default it uploads them to OpenAI. This script prints them instead.

# %%
demonstrate("openai_agents", "openai_tracing.py")

# %% [markdown]
# A *generation* is one request, and a *function* is one tool call. So here is the loop again:
# model, tool, model, tool, model.
#
# The SDK's *voice pipeline* is more scaffolding around the same loop. It turns speech into text
# before the run, and text into speech after it.
#
# ### Claude Agent SDK: built-in tools, hooks and subagents
#
# This SDK starts the Claude Code program, and the loop runs there. It comes with tools that read
# and edit files and run commands. Our script switches them off with `tools=[]`. As in lesson 12, a
# hook is a function that the loop calls at a fixed moment. This one works as a guard: it refuses a
# call before it runs.

# %%
demonstrate("claude_agent", "claude_hook.py")

# %% [markdown]
# The refusal reached the model as an observation, and the model reported it.
#
# The SDK also has **subagents**. You describe one with `AgentDefinition(description, prompt)`, and
# the model starts it through a built-in tool. Unlike a handoff, a subagent comes back. It works in
# a message buffer of its own, and returns only its answer. That is short enough to write yourself.
# You will need a function that makes a function, as in lessons 03 and 12.
#
# ### ✦ Exercise: A subagent
#
# *(8 minutes)* Write `make_helper`. It returns a tool, `ask_helper(task: str) -> str`, which needs
# a docstring like any other tool. Each call of that tool runs the task from a fresh start, on an
# `AgentLoop` with `protocol="chat"` and the given `client`, `tools` and `max_turns`.
#
# The tool returns the trace's `answer`. If there is none, it raises a `ToolError` whose message
# holds the trace's `stop_reason`.
#
# ```python
# ask_helper = make_helper(client, TOOLS, max_turns=4)
# ask_helper("Is room 108 free?")  # "Yes, room 108 is free."
# ask_helper(waiting)              # ToolError: The helper did not finish: max_turns.
# ```


# %%
# Exercise: subagent-tool
def make_helper(client, tools: list[Callable], max_turns: int) -> Callable[[str], str]:
    """A tool that gives a task to another agent, and returns only its answer."""

    def ask_helper(task: str) -> str:
        """Give a whole task to a helper, and get its answer."""
        trace = AgentLoop(client, tools, protocol="chat", max_turns=max_turns).run(task)
        if trace.answer is None:
            raise ToolError(f"The helper did not finish: {trace.stop_reason}.")
        return trace.answer

    return ask_helper


# %%
check("subagent-tool", make_helper)

# %%
both = ToyLLM()
manager = AgentLoop(both.client(), [make_helper(both.client(), TOOLS, 4)], protocol="chat")
manager.run(dinner)
print("Requests by both agents:", len(both.requests))
show_messages(manager.messages)

# %% [markdown]
# The manager saw only the answer. Its context stays small, however many steps the helper takes.
# The price is five requests in place of three, and a helper that knows only what the task says.
#
# ### AutoGen: actors
#
# Under its agents, AutoGen has a layer of **actors**. An actor is an object with private state and
# an address. Others can reach it only by sending it a message. This script has two kitchens, each
# made when the first message for it arrives.

# %%
demonstrate("autogen", "autogen_actors.py")

# %% [markdown]
# No model was asked. Actors are a way to arrange a program, and an agent loop is one thing that an
# actor can do with a message. This helps when many agents must work at the same time.
#
# ### Agno, Mastra and Letta
#
# Agno adds stored sessions, memory and teams of agents. Mastra adds memory and workflows, for
# programs in TypeScript. You saw both loops above.
#
# Letta, from the last stretch section of lesson 09, is built around memory that the agent edits
# with tools, as in lesson 10. We do not run it here. Its `letta` package, at version 0.34, is a
# whole agent for the terminal, with a shell among its tools, and not a library to call from a short
# script.
#
# ## Stretch: a second framework
#
# To move your agent to another framework, look for the same things again: the model, the tools and
# the turn budget. Then look for a default that you do not want.
#
# ### ✦ Exercise: Your agent in the OpenAI Agents SDK
#
# *(12 minutes)* Write `ask_openai_agents`, with the same promise as `ask_langchain`: the answer, or
# `None` after `max_turns` requests. Start from this SDK's script above, with two changes.
#
# 1. `Runner.run_sync` does not work in a notebook. Write `await Runner.run(...)`, with the same
#    arguments. A function that uses `await` is defined with `async def`, as the stub is.
# 2. When a tool raises, this SDK tells the model only "An error occurred while running the tool."
#    Lesson 06 showed what that costs. Make the error's own message reach the model.
#    `function_tool(tool, failure_error_function=f)` calls `f(context, error)`, and sends the model
#    the text that `f` returns.
#
# ```python
# from agents import Agent, MaxTurnsExceeded, Runner, function_tool
# ```
#
# ```python
# from reactkit.frameworks.models import openai_agents_model
#
# model = openai_agents_model(ToyLLM())
# await ask_openai_agents(model, TOOLS, "Is room 108 free?", 2)  # "Yes, room 108 is free."
# ```


# %%
# Exercise: openai-agents-agent
async def ask_openai_agents(model, tools: list[Callable], task: str, max_turns: int) -> str | None:
    """The answer of an OpenAI Agents SDK agent, or None if the turns run out."""
    from agents import Agent, MaxTurnsExceeded, Runner, function_tool

    def explain(context, error: Exception) -> str:
        return f"Error: {error}"

    wrapped = [function_tool(tool, failure_error_function=explain) for tool in tools]
    agent = Agent(name="Desk", model=model, tools=wrapped)
    try:
        result = await Runner.run(agent, task, max_turns=max_turns)
    except MaxTurnsExceeded:
        return None
    return result.final_output


# %%
check("openai-agents-agent", ask_openai_agents)

# %% [markdown]
# ## Recap
#
# Must you learn agents again for each framework? No. Seven of them sent the requests that your own
# loop sends.
#
# - To understand a framework, read its requests. Whatever it calls its parts, the model gets only
#   messages and tools.
# - The defaults differ, most of all at the turn limit. Test that before you trust it.
# - A framework gives you scaffolding that is already written, such as checkpoints. Choose one for
#   the scaffolding that you need.
# - If you know the steps in advance, write a workflow.
#
# Every tool so far has returned a line or a page of clean text. In lesson 16 the agent gets a real
# browser.

# %% [markdown] tags=["quiz"]
# 1. You change the `backstory` of a CrewAI agent. What changes for the model?
#    - [x] Some text in its system prompt :: Role, goal and backstory are joined into one message.
#    - [ ] The memories that it has stored :: The model keeps nothing between requests.
#    - [ ] The tools that it may call :: Tools are a separate list in the request.
# 2. A framework has a limit of four tool calls. How many requests might you pay for?
#    - [x] Any number, unless the loop also stops :: Agno refused the calls but went on asking, and
#      made 21 requests.
#    - [ ] Four at most, one for each call :: A limit on calls is not a limit on requests.
#    - [ ] Five at most: one for each call, and one for the answer :: That holds only if the model
#      answers when it is refused.
# 3. A program crashes just after `book_room` ran, before the checkpoint is saved. You resume it.
#    What happens?
#    - [x] The booking is tried a second time :: The checkpoint shows a call with no result, so the
#      loop runs it.
#    - [ ] The booking is undone :: A checkpoint holds messages. It cannot change the hotel.
#    - [ ] The model remembers the result and goes on :: The model never saw that result.
# 4. Each night you must fetch a report, summarise it and send it to one address. What fits best?
#    - [x] A workflow, with one request for the summary :: The steps are known, so code should
#      choose them.
#    - [ ] An agent with three tools :: It would pay for requests to choose steps that never change.
#    - [ ] A manager agent with a subagent for each step :: That adds still more requests, and
#      more ways to fail.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **actor**: an object with private state, which others reach only by sending it messages.
# - **checkpoint**: a saved copy of a run's state, from which the run can go on.
# - **framework**: a library that runs the agent loop for you, and adds scaffolding around it.
# - **handoff**: a tool call that passes the conversation to another agent, which keeps it.
# - **subagent**: an agent that is called as a tool, has its own buffer, and returns its answer.
# - **telemetry**: data about your use of a program, which the program sends to its maker.
# - **workflow**: a program whose steps are fixed in code, though some steps may call a model.
#
# ## Further reading
#
# - Anthropic, [Building Effective
#   Agents](https://www.anthropic.com/engineering/building-effective-agents) (December 2024), on
#   workflows and agents.
# - The [OpenAI Agents SDK](https://openai.github.io/openai-agents-python/) documentation.
# - The [Claude Agent SDK](https://platform.claude.com/docs/en/agent-sdk/python) documentation.
# - The project's page `docs/frameworks.md`, on running a script of your own in these environments.
