# %% [markdown]
# # 05 · Stopping
#
# A guest in room 214 would like dinner. The agent looks up the booking. Then it looks up the
# booking again, and again. Each turn costs money, and the guest gets no dinner. When should a loop
# stop, and who decides?
#
# In this lesson you will write four stop conditions and give them to `AgentLoop`. You will also
# see them make mistakes.
#
# *About 45 minutes, with four exercises, and 20 more for two stretch sections. Every run is on the
# ToyLLM, and the hotel is fictional.*

# %% tags=["setup"]
from collections.abc import Callable

from reactkit import AgentLoop, NotAttempted, ToolError, ToyLLM, Trace, check, hint
from reactkit.agent.protocols import TextProtocol
from reactkit.toy import quirks
from reactkit.views import plot_turns, table
from reactkit.worlds import Hotel

dinner = "The guest in room 214 would like dinner. What can the kitchen make for them?"

# %% [markdown]
# ## Going in circles
#
# Here is the toy with the quirk from lesson 04. It repeats its first call.

# %%
circling = ToyLLM(quirks=[quirks.going_in_circles()]).client()
AgentLoop(circling, Hotel().tools, max_turns=4).run(dinner)

# %% [markdown]
# Every reply was well formed, and every call worked. Only the turn budget ended this run. A run
# that does not crash can end in three ways:
#
# | Ending | Who decides | How it can go wrong |
# |---|---|---|
# | The model is done | The model | It stops too early, or never |
# | A limit is reached | Your program | It ends useful work, or comes too late |
# | The person interrupts | The user | The work so far is lost |
#
# Every run records a **stop reason**: a short name for why it ended. This run's is `max_turns`.
#
# After each turn, `AgentLoop` calls the functions in its `stop_when` list. Each of these stop
# conditions reads the trace. It returns a stop reason to end the run, or `None` to go on. Most of
# them look at the latest turn, which has the model's `reply`, and one result for each call.


# %%
def two_calls(trace: Trace) -> str | None:
    return "two_calls" if len(trace.calls) >= 2 else None


run = AgentLoop(circling, Hotel().tools, stop_when=[two_calls]).run(dinner)
turn = run.turns[-1]
print("stop_reason:", run.stop_reason)
print("reply.text: ", repr(turn.reply.text))
print("reply.calls:", turn.reply.calls)
for result in turn.results:
    print("a result:   ", result.call.name, "|", result.text, "| is_error:", result.is_error)

# %% [markdown]
# ## First ending: the model is done
#
# So far the model has ended a run by writing `Final Answer:`. There is a simpler agreement, with
# no label at all: **a reply with no tool calls is the answer.**
#
# ### Exercise: No tool calls means done
#
# *(5 minutes)* Write the stop condition `no_calls`. It returns `"no_calls"` if the reply in the
# latest turn has no calls. Otherwise it returns `None`.
#
# Two kinds of reply have no calls and are still not answers. Return `None` for them too:
#
# - The text is empty, or only white space.
# - One of its lines starts with `Action:`. The model tried to call a tool, but the parser could
#   not read the call.
#
# ```python
# no_calls(trace)  # "no_calls" if the latest reply is "Tonight's dish is lentil stew."
# no_calls(trace)  # None if it is "Action: check_room(214", with a bracket missing
# ```


# %%
# Exercise: no-calls-done
def no_calls(trace: Trace) -> str | None:
    """Stop when the latest reply is plain words, with no attempt to call a tool."""
    reply = trace.turns[-1].reply
    tried = any(line.startswith("Action:") for line in reply.text.splitlines())
    if reply.calls or tried or not reply.text.strip():
        return None
    return "no_calls"


# %%
check("no-calls-done", no_calls)

# %% [markdown]
# We will try your rule on two models. The first has no quirk. The second is *hasty*: on some turns
# it says what it will do next, and forgets to write the action. A `seed` makes those turns the same
# in every run. `TextProtocol(rules)` puts our rules in the system prompt.

# %%
CALL = 'To use a tool, write this line and then stop:\nAction: tool_name("input")\n'
PLAIN = CALL + "When you need no more tools, reply to the user in plain words."


def hasty(rate: float, seed: int = 0):
    return ToyLLM(seed, quirks=[quirks.stopping_early(rate)]).client()


def compare(rules: str, tools: dict, condition: Callable):
    """Run the dinner task on both models, and show how each run ended."""
    rows = []
    for name, client in {"No quirk": hasty(0), "Hasty": hasty(0.4, seed=1)}.items():
        agent = AgentLoop(client, tools, protocol=TextProtocol(rules), stop_when=[condition])
        run = agent.run(dinner)
        ending = {"Stop reason": run.stop_reason, "Last reply": run.turns[-1].reply.text}
        rows.append({"Model": name, "Turns": len(run.turns), **ending})
    return table(rows)


compare(PLAIN, Hotel().tools, no_calls)

# %% [markdown]
# Both runs have the same stop reason, but only one has an answer. The hasty model described its
# plan, and the loop took the plan for the result. Under this rule, a model can finish by accident.
#
# The other agreement is: **to finish, call a tool.** After plain words, the loop reminds the model
# of the format and asks again. reactkit's parser already knows one such tool, `finish`. You will
# write your own, `submit_answer`, which can also refuse a bad answer.
#
# ### Exercise: A finish tool
#
# *(6 minutes)* Write two small functions.
#
# 1. The tool `submit_answer` returns the answer that it is given. If the answer is empty or only
#    white space, it raises a `ToolError` that tells the model what is wrong.
# 2. The stop condition `submitted` returns `"submitted"` if any result in the latest turn comes
#    from `submit_answer` and is not an error. Otherwise it returns `None`.
#
# ```python
# submit_answer("Lentil stew.")  # "Lentil stew.", and then the run stops
# submit_answer("")              # ToolError, and then the run goes on
# ```


# %%
# Exercise: finish-tool
def submit_answer(answer: str) -> str:
    """Finish the task, and give your answer to the user."""
    if not answer.strip():
        raise ToolError("The answer is empty. Call submit_answer again, with the answer in it.")
    return answer


def submitted(trace: Trace) -> str | None:
    """Stop when the latest turn has called submit_answer without an error."""
    for result in trace.turns[-1].results:
        if result.call.name == "submit_answer" and not result.is_error:
            return "submitted"
    return None


# %%
check("finish-tool", submit_answer, submitted)

# %%
tools = {**Hotel().tools, "submit_answer": submit_answer}
compare(CALL + "To finish, call submit_answer.", tools, submitted)

# %% [markdown]
# This time the hasty model reaches the answer too. The price is two more turns.
#
# ## Second ending: a limit is reached
#
# Neither agreement helps with our circling model, which never tries to finish. For that we need a
# **cap**: a limit that the program enforces, whatever the model wants.
#
# The turn budget is one cap. But you pay for tokens, not for turns. If a circle runs for three
# times as many turns, does it cost three times as much?

# %%
run = AgentLoop(circling, Hotel().tools, max_turns=30).run(dinner)
costs = [turn.reply.usage.total_tokens for turn in run.turns]
spent = [sum(costs[:n]) for n in range(1, 31)]
print(f"10 turns: {spent[9]:,} tokens. 30 turns: {spent[29]:,} tokens.")
lines = {"Measured": spent, "If each cost as much as turn 1": [costs[0] * n for n in range(1, 31)]}
plot_turns(lines, ylabel="Tokens so far", title="Each turn costs more than the one before")

# %% [markdown]
# It costs over five times as much, because every turn sends the whole conversation again. And one
# slow tool can use ten minutes in a single turn. So put caps on tokens, time and money too.
#
# A stop condition receives only the trace. To give it a limit, make it inside another function, as
# you made the postage tool in lesson 03.

# %% tags=["setup"]
INPUT_PRICE, OUTPUT_PRICE = 2.0, 8.0  # invented prices, in dollars for a million tokens

# %% [markdown]
# ### Exercise: A budget
#
# *(8 minutes)* Write `budget`. It returns a stop condition, which stops the run when an amount has
# reached or passed its limit. A limit of `None` means no limit.
#
# | Limit | Amount used so far | Stop reason |
# |---|---|---|
# | `tokens` | `trace.usage.total_tokens` | `"max_tokens"` |
# | `seconds` | `trace.seconds` | `"max_seconds"` |
# | `dollars` | The cost of all the tokens | `"max_cost"` |
#
# The cost comes from `trace.usage.input_tokens` and `trace.usage.output_tokens`, each at its own
# price from the cell above. If several limits are reached, return the reason that comes first in
# the table.
#
# ```python
# condition = budget(tokens=5000, dollars=0.01)
# # This run has used 2,000 input and 1,000 output tokens. They cost $0.012.
# condition(trace)  # "max_cost"
# ```


# %%
# Exercise: run-budget
def budget(
    tokens: int | None = None, seconds: float | None = None, dollars: float | None = None
) -> Callable[[Trace], str | None]:
    """A stop condition that names the first limit that the run has reached."""

    def condition(trace: Trace) -> str | None:
        usage = trace.usage
        cost = (usage.input_tokens * INPUT_PRICE + usage.output_tokens * OUTPUT_PRICE) / 1_000_000
        if tokens is not None and usage.total_tokens >= tokens:
            return "max_tokens"
        if seconds is not None and trace.seconds >= seconds:
            return "max_seconds"
        if dollars is not None and cost >= dollars:
            return "max_cost"
        return None

    return condition


# %%
check("run-budget", budget)

# %%
for limits in [{"tokens": 3000}, {"seconds": 60, "dollars": 0.01}]:
    agent = AgentLoop(circling, Hotel().tools, max_turns=30, stop_when=[budget(**limits)])
    print(limits, "->", agent.run(dinner).summary())

# %% [markdown]
# The first run used more than 3,000 tokens. A condition is asked only *between* turns, so a run
# can pass its cap by the size of one turn. For the same reason, a cap on time cannot stop a tool
# that never returns. That tool needs a timeout of its own.
#
# How large should a cap be? Do not guess. Measure good runs of each kind of task.

# %%
hotel, client = Hotel(), ToyLLM().client()
good = {task.question: AgentLoop(client, hotel.tools).run(task.question) for task in hotel.tasks()}
table([{"Task": q, "Turns": len(r.turns), "Tokens": r.usage.total_tokens} for q, r in good.items()])

# %% [markdown]
# Four turns are generous for a question about one room, and too few to wait for an order. Give each
# kind of task its own caps, with space for a few mistakes. Then count how often runs reach them.
#
# ### Noticing a circle
#
# A cap ends a circle only when the whole budget is spent. Can we notice the circle sooner? The
# obvious rule is to stop when the model repeats a call. But look at the last task in that table.

# %%
wait = "Wait until order 79 is ready."
for result in good[wait].results:
    print(result.call, "->", result.text)

# %% [markdown]
# The same call four times, and nothing is wrong. Asking again until something changes is called
# **polling**. What makes it different from our circle?
#
# ### Exercise: Is it stuck?
#
# *(5 minutes)* Here a step is an `(action, observation)` pair. Write `is_stuck`. It returns `True`
# when the latest step has told the agent nothing new, because all of that step has happened before,
# at any point in the run. Otherwise, or if there are no steps, it returns `False`.
#
# ```python
# look = ("check_room(108)", "Room 108 is free.")
# is_stuck([look])        # False
# is_stuck([look, look])  # True
# ```


# %%
# Exercise: is-stuck
def is_stuck(steps: list[tuple[str, str]]) -> bool:
    """Has the latest step happened before?"""
    return bool(steps) and steps[-1] in steps[:-1]


# %%
check("is-stuck", is_stuck)

# %% [markdown]
# Three lines make it a stop condition. We try it on the circle, and on the wait.


# %%
def no_news(trace: Trace) -> str | None:
    steps = [(str(result.call), result.text) for result in trace.results]
    return "stuck" if is_stuck(steps) else None


print("Circle: ", AgentLoop(circling, Hotel().tools, stop_when=[no_news]).run(dinner).summary())
print("Polling:", AgentLoop(client, Hotel().tools, stop_when=[no_news]).run(wait).summary())

# %% [markdown]
# The circle ends at its first repeat, and the wait goes on to its end.
#
# ReAct's authors published 500 real runs of GPT-3 on a fact-checking task. This rule marks 12 of
# them, and all 12 had failed. But it misses a model that asks the same thing in new words each
# time, so keep the turn budget as well.
#
# Now let us break it. Our kitchen had news each time that we asked. A slow kitchen has none.


# %%
def slow_kitchen() -> list[Callable]:
    stages = ["being cooked"] * 4

    def order_status(number: int) -> str:
        """Check the status of a kitchen order."""
        return f"Order {number} is {stages.pop() if stages else 'ready'}."

    return [order_status]


AgentLoop(client, slow_kitchen(), stop_when=[no_news]).run(wait)

# %% [markdown]
# The agent was right to wait, and we stopped it. **A repeat detector allows polling only while the
# result changes.** In the steps alone, a patient wait and a circle look exactly the same.
#
# reactkit's detector, `stuck(times)`, lets you choose how many equal steps are too many. A larger
# number allows a slower kitchen, but also a longer circle. The better repair is in the tool: let it
# wait, up to a time limit, until the status changes.
#
# ### Guardrails
#
# A cap limits how *much* an agent does. A **guardrail** limits *what* it does. Suppose that only
# the manager may book a room. A stop condition comes too late: after the turn, the room is booked.
# So a *guard* sees each call before it runs, and may refuse it. Then the stop condition `guardrail`
# ends the run.

# %%
from reactkit.agent.stopping import guardrail, stuck


def no_bookings(call, trace: Trace) -> str | None:
    return "Only the manager may book a room." if call.name == "book_room" else None


agent = AgentLoop(client, hotel.tools, guards=[no_bookings], stop_when=[guardrail])
agent.run("Book room 108 for Ada Byrne.")

# %% [markdown]
# The tool never ran. A rule in a prompt is a request, which a model may ignore. A guard is code.
# Lesson 12 builds on this.
#
# ## Third ending: the person interrupts
#
# A person who watches an agent often sees a mistake before any rule does. In Claude Code they
# press Escape. In a notebook they press the Stop button.
#
# However a run stops, `AgentLoop` keeps its messages, so we can add one more. `agent.resume(note)`
# appends your words as a `user` message, and goes on. Let us stop the circle from the start of this
# lesson, and correct the model with one sentence.

# %%
agent = AgentLoop(circling, Hotel().tools, stop_when=[stuck(2)])
agent.run(dinner)
agent.resume("You already know the diet, so please move on.")

# %% [markdown]
# The guest has a dinner at last, and the agent did not have to start again. The toy is built to
# accept such a note. A real model may need a clearer one.
#
# ## Stretch: which agreement is safer?
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# A model can finish with plain words, or with a tool. We compared these two agreements on one hasty
# run, and one run proves little. So we try reactkit's version of each 20 times, on toy models that
# are more and more hasty.

# %%
AGREEMENTS = {
    "No calls means done": TextProtocol(PLAIN, prose_is_answer=True),
    "Finish tool": TextProtocol(CALL + 'To finish, write:\nAction: finish("the answer")'),
}


def twenty_runs(name: str, rate: float) -> dict:
    clients = [hasty(rate, seed) for seed in range(20)]
    runs = [AgentLoop(c, Hotel().tools, protocol=AGREEMENTS[name]).run(dinner) for c in clients]
    return {
        "Agreement": name,
        "Hasty turns": f"{rate:.0%}",
        "Said finished": sum(run.stop_reason == "finished" for run in runs),
        "Right": sum(Hotel().menu["vegan"] in (run.answer or "") for run in runs),
        "Turns in all": sum(len(run.turns) for run in runs),
    }


# %%
table(twenty_runs(name, rate) for name in AGREEMENTS for rate in (0, 0.2, 0.5))

# %% [markdown]
# ### ✍ Exercise: Which is safer?
#
# *(5 minutes)* Answer each question in a sentence or two.
#
# 1. Which agreement is safer against stopping early? Compare *Said finished* with *Right*.
# 2. What does it cost? Use figures from the table.
# 3. Name one early stop that it cannot prevent, and one thing that this toy cannot tell you.
#
# Then compare yours with ours: `from reactkit import solution; solution("safer-ending")`.

# %% [markdown]
# <!-- Written: safer-ending -->
# The finish tool is safer. When half of the turns are hasty, it gets 20 of 20 right, and "no calls
# means done" gets 4. That rule also hides its failures: all 20 of its runs say `finished`.
#
# The cost is turns. Each forgotten action needs a reminder and another request, so the same 20
# tasks take 97 turns, where a model with no quirk takes 60.
#
# A finish tool cannot stop a model that calls it too early, with the work not done. And we chose
# the toy's rate of hasty turns ourselves. The experiment shows a mechanism. It does not say how
# often a real model stops early, or whether a reminder would help that model.

# %% [markdown]
# ## Stretch: the Stop button
#
# When you press Stop, Python raises `KeyboardInterrupt` in whatever code is running. Here a tool
# raises it for us, as if you had seen the wrong room number.


# %%
def check_room(room: int) -> str:
    """Check the bookings for one room."""
    if room == 214:
        raise KeyboardInterrupt
    return hotel.check_room(room)


agent = AgentLoop(client, {**hotel.tools, "check_room": check_room})
try:
    agent.run(dinner)
except KeyboardInterrupt:
    print("Interrupted.")
agent.trace

# %% [markdown]
# The loop gave the unfinished call a result, so the history is complete. Then it raised the
# interrupt again, because a Stop button must really stop. If a tool was halfway through its work,
# nothing undoes that half.
#
# ### ✦ Exercise: Interrupt and resume
#
# *(10 minutes)* Write `supervise`. It runs `agent.run(task)` and returns the trace. If the run is
# interrupted, it calls `ask_person()` once, which returns a string.
#
# - If the person gives a note, resume the same run with that note.
# - If the string is empty, they want to stop. Let the `KeyboardInterrupt` go on to the caller.
#
# A resumed run can be interrupted too, any number of times. Other errors are not interrupts: let
# them pass. Below, `lambda: text` is a short way to write a function that returns `text`.
#
# ```python
# supervise(agent, dinner, lambda: "Actually, room 220 instead.")
# # the trace of the whole run, with that note in it if there was an interrupt
# ```


# %%
# Exercise: interrupt-resume
def supervise(agent: AgentLoop, task: str, ask_person: Callable[[], str]) -> Trace:
    """Run the task. After each interrupt, go on with the person's note, or stop if it is empty."""
    note = ""
    while True:
        try:
            return agent.resume(note) if note else agent.run(task)
        except KeyboardInterrupt:
            note = ask_person()
            if not note:
                raise


# %%
check("interrupt-resume", supervise)

# %% [markdown]
# This time the person gives the right room. With `input` as `ask_person`, the person would be you.

# %%
try:
    supervise(agent, dinner, lambda: "Actually, room 220 instead.")
except KeyboardInterrupt:
    print("The run was not resumed.")
agent.trace

# %% [markdown]
# ## Optional: a real model
#
# How patient is a real model with the slow kitchen? It may poll, or it may give up and tell the
# guest to wait. `connect()` gives the toy until you name another model, as in lesson 01.

# %%
from reactkit import connect

llm = connect()
run = AgentLoop(llm.client, slow_kitchen(), model=llm.model, settings=llm.settings).run(wait)
print(run.summary(), run.answer, sep="\n")

# %% [markdown]
# ## Recap
#
# When should a loop stop? When the model is done, at a cap, or when the person says so.
# A good loop allows all three, and records which one it was.
#
# - "No tool calls means done" is simple, but a model can finish by accident. A finish tool makes
#   the ending deliberate, and costs some turns.
# - Cap tokens, time and money as well as turns. Set the caps from good runs of that kind of task.
# - A repeated action with a repeated result may be a circle. It may also be a patient wait.
# - A guardrail acts before the call runs.
# - Keep the messages of a stopped run. One sentence may be enough to save it.
#
# We still believe a model that says it is done. In lesson 06 a tool fails, and the model reports
# success.

# %% [markdown] tags=["quiz"]
# 1. Your rule is "no tool calls means done". The model replies, "Next I will ask the kitchen." What
#    happens?
#    - [x] The run ends, with that sentence as its answer :: The rule sees no call. It cannot tell
#      a plan from a result.
#    - [ ] The loop calls the kitchen :: The loop runs only calls that are written as actions.
#    - [ ] The loop reminds the model of the format and asks it again :: That happens when
#      finishing needs a tool or a label.
# 2. The cap is 5,000 tokens. A run has used 4,900, and its next turn needs 800. Where does it stop?
#    - [x] At 5,700 tokens :: The condition is asked between turns. At 4,900 it lets the turn begin.
#    - [ ] At 4,900 tokens :: The limit has not been reached, and the condition does not know the
#      size of the next turn.
#    - [ ] At exactly 5,000 tokens :: A stop condition cannot end a turn in the middle.
# 3. Which run does `is_stuck` stop by mistake?
#    - [x] A wait in which the status is "being cooked" twice :: The action and the result both
#      repeat, so it looks like a circle.
#    - [ ] A wait in which the status is different each time it is asked :: Each step is new, so
#      this run goes on.
#    - [ ] A check of three rooms, all of them free :: The three actions differ, so no step repeats.
# 4. An agent must never book a room. Why is a stop condition alone not enough?
#    - [x] It is asked after the turn's calls have run :: By then the room is booked. A guard sees
#      the call first.
#    - [ ] It cannot see which tools were called :: It can. Every call is in the trace.
#    - [ ] The model can decide to ignore it :: A model can ignore a prompt. It has no power over
#      your code.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **cap**: a limit on turns, tokens, time or money, which the program enforces.
# - **guardrail**: a rule in code that blocks a forbidden call before it runs, and may end the run.
# - **polling**: making the same call again and again, to wait for its result to change.
# - **stop reason**: a short name, kept in the trace, for why a run ended.
#
# ## Further reading
#
# - `reactkit/agent/stopping.py` holds the library's stop conditions. Compare them with yours.
# - The 500 runs are in `FEVER.ipynb`, in the [ReAct authors'
#   repository](https://github.com/ysymyth/ReAct). Lesson 14 studies them.
# - Anthropic, [Building Effective
#   Agents](https://www.anthropic.com/engineering/building-effective-agents) (December 2024).
