# %% [markdown]
# # 00 · Start here
#
# A hotel guest would like dinner, and an AI agent must work out what to serve. To watch it, click
# each box of code below in turn, and press **Shift + Enter**. You need no key and no account.

# %%
from reactkit import AgentLoop, ToyLLM
from reactkit.worlds import Hotel

agent = AgentLoop(ToyLLM().client(), Hotel().tools)
agent.run("The guest in room 214 would like dinner. What can the kitchen make for them?")

# %% [markdown]
# The question did not say that the guest is vegan. The agent found that in the bookings, and so
# knew what to ask the kitchen. This record of its run is a **trace**. In each turn, the model
# thinks and asks for an action. Our program runs the function that it names, a *tool*, and reports
# the result as an observation.
#
# That is a short loop: ask a language model what to do, do it, tell the model what happened, and
# repeat. Claude Code, Cursor, Devin, Operator and Manus are built around this same loop. **In this
# course you build it yourself.** If you can write a Python function, you are ready. If not, you can
# read along.
#
# *About 10 minutes, with one exercise, and 5 more for a stretch. Each block here is a cell.*
#
# ## What the model sees
#
# A model receives a list of messages, and writes the next one. A **message** has some text, its
# `content`, and a **role**: `system` for our rules, `user` for the task and the observations, and
# `assistant` for the model's own words. Messages travel as **JSON**, a way to write lists and
# dictionaries as text.

# %%
import json

trace = agent.run("Is room 214 free?")
print(json.dumps(agent.messages, indent=2, sort_keys=True))
print(f"The model read {trace.usage.input_tokens} tokens, and wrote {trace.usage.output_tokens}.")

# %% [markdown]
# A **token** is a piece of text, about four characters of English. Paid models charge for each
# one. This model also read a long system message, which is not shown.
#
# Our model is the **ToyLLM**, a free Python program that takes the place of a large language model
# (LLM). It follows rules, and can do only a few kinds of task. Like a real model, it knows only
# what is in the messages. A toy run shows how something works, but not how well a real model does.
#
# ## Choose your route
#
# | Route | Lessons | Time |
# |---|---|---|
# | Everything | 01 to 18 | About 15 hours |
# | The engineer's route | 01, 04, 06, 07, 10, 12 and 18 | About 5 hours |
# | No code to write | Any, with `read_along` | About half an hour each |
#
# No lesson needs your code from another. *Stretch* sections, and exercises marked ✦, are optional
# and take extra time. An exercise marked ✍ asks for a few sentences.
#
# To write no code, run a lesson's first code cell, press the **+** button, and run this in the new
# cell. Code exercises then show their solutions, until you choose *Kernel ▸ Restart Kernel*.
#
# ```python
# from reactkit import read_along
# read_along()
# ```
#
# ## How exercises work
#
# You write a function, and `check` tries it on several inputs. A failed check appears as an error,
# with the likely reason. Nothing is broken, and you can try again. When you return to a lesson,
# *Run ▸ Run All Cells* stops at your next unsolved exercise.

# %% tags=["setup"]
from reactkit import NotAttempted, check, hint

# %% [markdown]
# ### Exercise: Who said what?
#
# *(3 minutes)* Write `said_by`. It takes a list of messages and a role. It returns a list with the
# `content` of each message that has that role, in order. If there are none, the list is empty.
#
# ```python
# messages = [
#     {"role": "user", "content": "Hello"},
#     {"role": "assistant", "content": "Welcome"},
# ]
# said_by(messages, "assistant")  # ["Welcome"]
# ```
#
# Replace `raise NotAttempted` with your code. Run that cell, and then the check. Try `return []`
# first, to see a check fail.


# %%
# Exercise: said-by
def said_by(messages: list[dict], role: str) -> list[str]:
    """The content of each message that has this role, in order."""
    return [message["content"] for message in messages if message["role"] == role]


# %%
check("said-by", said_by)

# %% [markdown]
# If you need help, ask for a hint. Run the cell again for more.

# %%
hint("said-by")

# %% [markdown]
# ## Stretch: test the toy
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# Here is a new task, one turn at a time. Before each press of **Next turn**, guess what the agent
# will do. Can it book a room at once?

# %%
from reactkit.views import stepper

stepper(agent.run("Book a free room for Ada Byrne."))

# %% [markdown]
# It first had to learn which rooms are free.
#
# Is the toy only a recording? Move another guest into room 214, and ask about dinner again.

# %%
hotel = Hotel()
hotel.bookings[214] = hotel.bookings[203]  # try 220 too
agent = AgentLoop(ToyLLM().client(), hotel.tools)
agent.run("The guest in room 214 would like dinner. What can the kitchen make for them?").answer

# %% [markdown]
# The dish has changed. Use your function to see why. What did the model hear from our side?

# %%
said_by(agent.messages, "user")

# %% [markdown]
# One question and two observations. Every fact in the answer reached the model in a message. So if
# your own loop loses a message, the toy will go wrong, and you can see why. You talk to the toy
# through the real `openai` library, so the code that you write can talk to a real model too.
#
# When a task is beyond the toy, it says so. Ask it about the hotel in this cell, for example
# `"Who is staying in room 301?"`.

# %%
print(agent.run("Write a poem about the sea.").answer)

# %% [markdown]
# ## Recap
#
# - An agent is a model, some tools and a loop. A trace shows what it did in each turn.
# - The model knows only what is in its messages.
#
# Every route starts at lesson 01, where a model with no tools gives a guest the wrong answer.

# %% [markdown] tags=["quiz"]
# 1. How did the agent learn that the guest is vegan?
#    - [x] From an observation, after it asked for a tool :: Our program ran `check_room`, and put
#      the result in a message.
#    - [ ] From the question :: The question gave only the number of the room.
#    - [ ] From facts about the hotel that are built into the toy :: The toy knows no bookings.
#      It knows only what is in its messages.
# 2. The toy solves a task every time. What does that tell you about a real model?
#    - [x] Nothing about how often it would succeed :: The toy follows rules. It shows how the loop
#      works, and no more.
#    - [ ] It would solve the task too, because it is cleverer :: A real model can do far more, but
#      it also makes mistakes of its own.
#    - [ ] It would use the same tokens :: A real model chooses its own words, and counts tokens in
#      its own way.
# 3. You choose Run All, and it stops at a check that says "not attempted yet". What now?
#    - [x] Write the function in the cell above, and run both cells :: Run All has brought you to
#      your next exercise.
#    - [ ] Install the course again :: Nothing is broken. A check stops the run until it passes.
#    - [ ] Run the check again until it passes :: It will say the same until you change the
#      function and run its cell.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **JSON**: a way to write lists, dictionaries, strings and numbers as text.
# - **message**: one entry in a conversation with a model. It has a role and some content.
# - **role**: who a message is from, such as `system`, `user` or `assistant`.
# - **token**: a small piece of text, about four characters of English. Models read, write and
#   charge in tokens.
# - **ToyLLM**: the program that stands in for a language model in this course. It follows rules,
#   and sees only the request.
# - **trace**: the record of an agent's run: what it thought, did and saw in each turn.
#
# ## Further reading
#
# - The page `docs/toy.md` in the project's repository, on what the ToyLLM can and cannot do.
# - The JupyterLab guide to [notebooks](https://jupyterlab.readthedocs.io/en/stable/user/notebook.html).
