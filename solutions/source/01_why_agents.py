# %% [markdown]
# # 01 · Why agents?
#
# A guest walks up to a hotel desk and asks, "Is room 214 free?" A language model answers at once,
# and it sounds sure. How could it know?
#
# In this lesson you will see that it cannot. Then you will give it a way to find out. By the end
# you will have written a working agent, in ten lines of Python.
#
# *About 45 minutes, with three exercises, and 10 more for a stretch. Every run is on the ToyLLM,
# and the hotel is fictional.*

# %% tags=["setup"]
from collections.abc import Callable
from inspect import signature

from reactkit import NotAttempted, ToyLLM, check, hint, parse_reply
from reactkit.views import be_the_model, show_messages, table
from reactkit.worlds import Hotel, Workspace

client = ToyLLM().client()


def ask(messages: list[dict]) -> str:
    """Send the messages to the model, and return the text of its reply."""
    response = client.chat.completions.create(model="toy", messages=messages)
    return response.choices[0].message.content


# %% [markdown]
# ## A confident answer
#
# The function `ask` above is how we talk to the model: a list of messages goes in, and text comes
# out. Its `client` is from the real `openai` library, but the toy answers. Let us ask the guest's
# question, and then look in the hotel's own bookings.

# %%
question, hotel = "Is room 214 free?", Hotel()
print("The model:   ", ask([{"role": "user", "content": question}]))
print("The bookings:", hotel.check_room(214))

# %% [markdown]
# The model has never seen these bookings. A model writes the text that is likely to come next,
# and after a question like this one, "Yes" is likely. A fluent statement with nothing behind it is
# called a **hallucination**.
#
# Models often do better when we ask them to reason before they answer. This is called **chain of
# thought**. Will it help here? Decide, and then run the cell.

# %%
print(ask([{"role": "user", "content": f"{question} Think step by step."}]))

# %% [markdown]
# It used more words to give the same wrong answer. Reasoning helps a model to use the facts that
# it has. It cannot supply a fact that is missing. The model needs to *look*.
#
# ## An agreement
#
# A model cannot look at anything. It can only write. But our program can read what the model
# writes, and our program can call `hotel.check_room`. A function that we offer to the model in
# this way is a **tool**.
#
# So we make an agreement with the model. There are four kinds of line:
#
# | Line | Who writes it | Why it is needed |
# |---|---|---|
# | `Thought:` | The model | To work out what it needs next |
# | `Action:` | The model | To ask for a tool. This request is a **tool call** |
# | `Observation:` | **Our program** | To tell the model what the tool returned |
# | `Final Answer:` | The model | To say that it has finished |
#
# Look at the third row. The observation is the only line that brings in a fact from outside.
# This pattern of **re**asoning and **act**ing is called **ReAct**.
#
# The quickest way to understand it is to take the model's place. Run the next cell, type these two
# lines in the box, and press **Send**:
#
# ```text
# Thought: I need to know who is in the room.
# Action: check_room(214)
# ```
#
# Read the observation, and choose your next action. When you know the dish, send a line that
# starts with `Final Answer:`.

# %%
dinner = "The guest in room 214 would like dinner. What can the kitchen make for them?"
be_the_model(dinner, Hotel().tools)

# %% [markdown]
# You could not have written your second action first. You needed the guest's diet, and only the
# first observation could tell you that. This is why an agent works one step at a time.
#
# ## Telling the model
#
# You learned the agreement by reading it, and so does the model. We put it in the **system
# prompt**: a first message, with the role `system`, that sets the rules for the conversation.
# Here is one for a single tool.

# %%
ONE_TOOL = """\
You have these tools:
- check_room(room: int) -> str: Check the bookings for one room.

To use a tool, write a Thought and an Action, and then stop. For example:

Thought: I need to check the bookings.
Action: check_room(101)
Observation: Room 101 is free.
Thought: Now I know.
Final Answer: Yes, it is free."""

messages = [{"role": "system", "content": ONE_TOOL}, {"role": "user", "content": question}]
text = ask(messages)
print(text)

# %% [markdown]
# The model did not guess this time. It asked for a tool, and it copied the form of our example.
# The prompt does two jobs. The **tool list** says what the model can do, and the **worked
# example** shows how to ask.
#
# The hotel has six tools, in a dictionary. Each can describe itself: `signature(function)` gives
# its parameters, and `function.__doc__` gives its docstring.

# %%
for name, function in hotel.tools.items():
    print(f"- {name}{signature(function)}: {function.__doc__}")

# %% [markdown]
# ### Exercise: A prompt for any tools
#
# *(7 minutes)* Write `system_prompt`. It takes a dictionary of tools and returns a prompt with:
#
# 1. the line `You have these tools:`, and under it one line for each tool, with its name, its
#    signature and its docstring, as in the output above;
# 2. a worked example, in which `Thought:`, `Action:`, `Observation:` and `Final Answer:` each
#    start a line, in that order.
#
# The example may use an invented tool, as in `Action: tool_name("some input")`. (In the cell below,
# the type hint `Callable` means "a function".)
#
# For `{"get_date": get_date}`, the prompt might begin like this:
#
# ```text
# You have these tools:
# - get_date() -> str: Get today's date.
# ```


# %%
# Exercise: system-prompt
def system_prompt(tools: dict[str, Callable]) -> str:
    """A prompt that lists the tools, and shows by example how to call one."""
    lines = ["You have these tools:"]
    for name, function in tools.items():
        lines.append(f"- {name}{signature(function)}: {function.__doc__}")
    lines += [
        "",
        "To use a tool, write a Thought and an Action, and then stop. For example:",
        "",
        "Thought: I need to look this up.",
        'Action: tool_name("some input")',
        "Observation: what the tool returned",
        "Thought: Now I know.",
        "Final Answer: the answer",
    ]
    return "\n".join(lines)


# %%
check("system-prompt", system_prompt)

# %% [markdown]
# ## One turn, by hand
#
# The model wrote `Action: check_room(214)`, and then nothing happened. That line is only text.
# **The model never runs a tool. We do.**
#
# First we must turn the text into data, which is called *parsing*. For now we borrow a parser.

# %%
reply = parse_reply(text)
reply

# %% [markdown]
# A reply has either `calls` or an `answer`. This one has one call, and its answer is `None`.
#
# A call has a `name`, which finds the function in our dictionary. It has `args`, the values given
# by position, as in `check_room(214)`. And it has `kwargs`, the values given by name, as in
# `check_room(room=214)`.
#
# > **Python you need: unpacking.** A `*` spreads out the items of a list or a tuple, and `**` does
# > the same for a dictionary. So `f(*[108], **{"guest": "Ada"})` means `f(108, guest="Ada")`.
# > It works in a list too: `[*old, new]` is a new list, with the items of `old` and then `new`.

# %%
call = reply.calls[0]
result = hotel.tools[call.name](*call.args, **call.kwargs)
result

# %% [markdown]
# Now *we* know the truth, but the model does not. A model has no memory between requests. It knows
# only what is in the list that we send.
#
# So we send the list again, with two more messages. One is what the model said, under the role
# `assistant`. The other is what the tool returned. It comes from our side of the conversation, so
# its role is `user`.

# %%
longer = [
    *messages,
    {"role": "assistant", "content": text},
    {"role": "user", "content": f"Observation: {result}"},
]
print(ask(longer))

# %% [markdown]
# That is the right answer, from the same model. Only the messages changed.
#
# One request to the model, with the tool call that follows from it, is a **turn**. This answer
# took two turns: one to ask for the tool, and one to answer.
#
# ### Exercise: Our half of a turn
#
# *(5 minutes)* Write `observe`. It takes the text of a reply that holds one action. It runs that
# tool, and returns the message that tells the model the result. The arguments may come by position
# or by name, and a tool may return something that is not a string.
#
# ```python
# observe("Thought: I will look.\nAction: check_room(108)", hotel.tools)
# # {"role": "user", "content": "Observation: Room 108 is free."}
# ```


# %%
# Exercise: one-turn
def observe(text: str, tools: dict[str, Callable]) -> dict:
    """Run the action in `text`, and return the message that holds its observation."""
    call = parse_reply(text).calls[0]
    result = tools[call.name](*call.args, **call.kwargs)
    return {"role": "user", "content": f"Observation: {result}"}


# %%
check("one-turn", observe)

# %% [markdown]
# ## The loop
#
# The dinner question needs three turns, and another task might need thirty. We cannot know the
# number before we start, because the model chooses each step after it sees the last one. So we
# repeat the turn until the model gives an answer.
#
# That is the **agent loop**. A model that uses tools in such a loop is an **agent**.
#
# ### Exercise: Your first agent
#
# *(12 minutes)* Write `run_agent`. It receives an `ask` function, and a list that already holds
# the system prompt and the task. On each turn:
#
# 1. Ask the model, and append its text to `messages` with the role `assistant`.
# 2. Parse the text. If the reply has an answer, return that answer.
# 3. If not, run its first call, and append the observation to `messages`.
#
# A model may never finish, so take at most `max_turns` turns, and then return `None`. Add to the
# list that you were given, so that we can read it afterwards. For step 3, copy your lines from
# `observe`.
#
# ```python
# messages = [{"role": "system", "content": ONE_TOOL}, {"role": "user", "content": question}]
# run_agent(ask, messages, hotel.tools)  # "No, room 214 is booked."
# len(messages)                          # 5: the first two, an action, its observation, the answer
# ```


# %%
# Exercise: first-loop
def run_agent(
    ask: Callable, messages: list[dict], tools: dict[str, Callable], max_turns: int = 10
) -> str | None:
    """Take turns until the model answers. Return its answer, or None if the turns run out."""
    for _ in range(max_turns):
        text = ask(messages)
        messages.append({"role": "assistant", "content": text})
        reply = parse_reply(text)
        if reply.answer is not None:
            return reply.answer
        call = reply.calls[0]
        result = tools[call.name](*call.args, **call.kwargs)
        messages.append({"role": "user", "content": f"Observation: {result}"})
    return None


# %%
check("first-loop", run_agent)

# %% [markdown]
# Now put your prompt and your loop together, and give them the task that you did by hand.


# %%
def solve(task: str, tools: dict[str, Callable], ask: Callable = ask) -> list[dict]:
    """Run your agent on a task, and return all the messages."""
    messages = [
        {"role": "system", "content": system_prompt(tools)},
        {"role": "user", "content": task},
    ]
    run_agent(ask, messages, tools)
    return messages


show_messages(solve(dinner, hotel.tools))

# %% [markdown]
# You have built an agent. Nothing in your code says "check the room first, and then ask the
# kitchen". The model chose that. Each line of your loop has a reason:
#
# | The line that... | is there because... |
# |---|---|
# | counts the turns | the model may never stop, and each request has a cost |
# | calls `ask` | the model decides the next step |
# | appends the model's text | the model would otherwise forget what it asked for |
# | calls `parse_reply` | a program needs a name and arguments, not a sentence |
# | returns the answer | the model is the one that says when the task is done |
# | calls the tool | this is the only line that touches the world |
# | appends the observation | the model learns the result in no other way |
#
# ## What it costs
#
# **Every turn sends the whole conversation again**, and you pay for each token. Is it worth it?
# We ask about room 214 in four ways, in 20 hotels. The room is free in half of them. *Act only*
# has tools but writes no thoughts. `AgentLoop` is reactkit's version of your loop, and it counts
# tokens. You need not study this cell.

# %%
from reactkit import AgentLoop
from reactkit.agent.protocols import TextProtocol

ACT = "Action: tool_name(input)\nFinal Answer: the answer"
WAYS = {  # name: (does it get tools?, the rules in its prompt)
    "Direct": (False, "Final Answer: the answer"),
    "Chain of thought": (False, "Thought: think step by step\nFinal Answer: the answer"),
    "Act only": (True, ACT),
    "ReAct": (True, "Thought: what you need\n" + ACT),
}
rows = []
for way, (has_tools, rules) in WAYS.items():
    right = tokens = 0
    for number in range(20):
        place = Hotel(number)
        agent = AgentLoop(client, place.tools if has_tools else [], protocol=TextProtocol(rules))
        run = agent.run(question)
        if run.answer.startswith("Yes") == (214 in place.free_rooms):
            right += 1
        tokens += run.usage.total_tokens
    rows.append({"Way": way, "Right, of 20": right, "Tokens per question": tokens // 20})
table(rows)

# %% [markdown]
# Without tools the model is right half of the time, as a coin would be. With tools it is always
# right, and it uses many times as many tokens. If a model already knows the answer, one direct
# request is the better choice.
#
# ## Why think at all?
#
# *Act only* did as well as ReAct, for fewer tokens. But the toy follows fixed plans, so it does
# not need its thoughts, and this is no evidence about real models.
#
# For real models we have the paper that introduced ReAct. In a simulated online shop, its model
# completed 30.1% of the tasks with actions only, and 40.0% when it could also write thoughts.
# A real model reads its own earlier words, so a thought is a note to itself. It has three jobs:
#
# | Job | Example |
# |---|---|
# | Make a plan | "First I check the booking. Then I can ask the kitchen." |
# | Track the plan | "The diet is vegan. Now I ask the kitchen." |
# | Handle a surprise | "There is no room 241. I will check the number." |
#
# ## Break it
#
# Your dinner run has the first two kinds of thought. The third needs a surprise. What will your
# agent do if the guest names a room that does not exist?
#
# > **Python you need: exceptions.** `raise` reports an error, and ends each running function until
# > it meets a `try`. There, an `except` that names this kind of error *catches* it.

# %%
from reactkit import ToolError

try:
    solve("Is room 241 free?", hotel.tools)
except ToolError as error:
    print("The whole run ended with an error:", error)

# %% [markdown]
# The tool raised a `ToolError`: an error whose message is written for the model to read. But the
# error went straight through your loop, and the model never saw it. Your ten lines trust
# everything: that each reply can be parsed, that each tool exists, and that no tool fails. The next
# five lessons remove that trust, one piece at a time. The loop itself will hardly change.
#
# ## Stretch: how much does the model read?
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# Your loop knows nothing about hotels. Give it other tools, and it is another agent. A `Workspace`
# is a pretend folder, with tools to get the date and to write and read files. Here is a task:
#
# > Write today's date to notes.txt, then read it back.
#
# How many turns will it take? Write your guess down before you go on.
#
# ### ✦ Exercise: Count the turns
#
# *(7 minutes)* Write `count_turns`. It takes the messages of a run and returns two numbers.
#
# - `turns` is the number of times that the model was asked. Each time left one `assistant`
#   message.
# - `read` is the number of messages that the model read, added up over all the turns. To write a
#   reply, it read every message before that reply.
#
# For the roles `system, user, assistant, user, assistant`, the result is `(2, 6)`. The model read
# two messages in the first turn and four in the second. Some runs have no system prompt, and some
# end on an observation.


# %%
# Exercise: count-turns
def count_turns(messages: list[dict]) -> tuple[int, int]:
    """The number of turns, and the number of messages that the model read in all of them."""
    places = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
    return len(places), sum(places)


# %%
check("count-turns", count_turns)

# %%
notes = "Write today's date to notes.txt, then read it back."
show_messages(solve(notes, Workspace().tools)[1:])  # all but the system prompt

# %%
count_turns(solve(notes, Workspace().tools))

# %% [markdown]
# The task names two actions, but it takes four turns. The model does not know the date, so it must
# ask for that first. And it needs one last turn to give the answer.
#
# The second number matters more. The run holds only nine messages, with the system prompt. But the
# model read twenty, because each turn sent all the earlier ones again. So a long run becomes
# expensive quickly. Lesson 10 measures how quickly.
#
# ## Optional: a real model
#
# `connect()` gives the toy until you name another model. If you run a model on your own computer,
# or have a key for a paid one, name it in the brackets: `connect("ollama/NAME")` or
# `connect("openai")`. The project's page `docs/real-models.md` has the steps. Your loop does not
# change. A real model may write a reply that breaks it, and that is where lesson 02 begins.

# %%
from reactkit import connect

llm = connect()


def ask_llm(messages: list[dict]) -> str:
    response = llm.client.chat.completions.create(
        model=llm.model, messages=messages, **llm.settings
    )
    return response.choices[0].message.content


print(solve(question, hotel.tools, ask_llm)[-1]["content"])

# %% [markdown]
# ## Recap
#
# Is room 214 free? No, and now your agent can find that out.
#
# - A model cannot know a fact that is not in its training or in its messages. It may still answer.
# - The model writes thoughts and actions. Your program runs the tools and writes the observations.
# - An agent is a loop: ask, parse, run, append.
# - The model has no memory, so each turn sends everything again. That is the cost of an agent.
#
# In lesson 02 you replace the borrowed parser with your own. The engineer's route goes on at lesson
# 04.

# %% [markdown] tags=["quiz"]
# 1. A reply contains `Action: book_room(108, "Ada")`. What has happened to room 108?
#    - [x] Nothing, until our program runs the call :: An action is only text. The loop decides
#      whether to run it.
#    - [ ] It was booked when the model wrote the line :: A model can only write. It has no way to
#      reach the bookings.
#    - [ ] The model's service has booked it :: The service returns text. Our tools run in our own
#      program.
# 2. Why did "Think step by step" not fix the answer about room 214?
#    - [x] The booking was in none of the messages :: Reasoning can only use facts that the model
#      has. This one needed a tool.
#    - [ ] The model did not reason for long enough :: No amount of reasoning can reveal a booking
#      that the model has never seen.
#    - [ ] It belongs in the system prompt :: In any message, those words add no facts about the
#      hotel.
# 3. Your loop runs each tool but forgets to append the observation. What do you expect?
#    - [x] The model asks for the same tool again :: For the model, the result never arrived. It
#      knows only what is in the list.
#    - [ ] The model remembers the result from the last turn :: It never saw the result, and it
#      keeps nothing between requests.
#    - [ ] The parser raises an error on the next reply :: The next reply is well formed. It just
#      makes no progress.
# 4. An agent makes five tool calls, one in each turn, and then answers. How many requests is that?
#    - [x] Six: one for each call, and one for the answer :: The model must be asked once more to
#      read the last observation.
#    - [ ] Five: one for each call :: After the fifth request, the model has not yet seen the
#      fifth result.
#    - [ ] Ten: one for each call, and one for each result :: A result travels inside the next
#      request. It needs none of its own.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **agent**: a model that uses tools in a loop, and chooses each step from the results so far.
# - **agent loop**: the code that asks the model, runs its tool calls, adds the results and repeats.
# - **chain of thought**: asking a model to write out its reasoning before it answers.
# - **hallucination**: a fluent statement from a model that has no facts behind it.
# - **observation**: the result of a tool call, as text that the model reads.
# - **ReAct**: the pattern of thought, action and observation, repeated until there is an answer.
# - **system prompt**: the first message, which sets the rules and describes the tools.
# - **thought**: text that a model writes for itself, to make a plan, track it or handle a surprise.
# - **tool**: a function that the program will run when the model asks for it.
# - **tool call**: a model's request to run one tool with given arguments. Also called an action.
# - **turn**: one request to the model, with the tool calls that follow from it. Also called a step.
#
# ## Further reading
#
# - Yao et al., [ReAct: Synergizing Reasoning and Acting in Language
#   Models](https://arxiv.org/abs/2210.03629) (ICLR 2023). The shop figures are from its Table 4.
# - Anthropic, [Building Effective
#   Agents](https://www.anthropic.com/engineering/building-effective-agents) (December 2024), on
#   when a loop is worth its cost.
