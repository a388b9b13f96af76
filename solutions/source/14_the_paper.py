# %% [markdown]
# <!-- Needs: data, paper -->
# # 14 · The paper
#
# The authors of ReAct published a log of 500 runs of a real model, GPT-3. In one of those runs, the
# model gave the right answer five times and scored zero. Why?
#
# You will replay all 500 runs through a loop of your own, and get the authors' exact score. Then
# you will improve on it, count how real runs fail, and see what the paper did and did not show.
#
# *About 45 minutes, with two exercises, and 40 more for three stretch sections. The runs are real
# and recorded, so you need no key.*
#
# *This lesson is written for your own computer, Colab and Binder, but it was tried only on Linux.
# Binder already includes its packages.*

# %% tags=["setup"]
import random
import re
import string
from collections import Counter
from collections.abc import Callable
from statistics import mean

from reactkit import NotAttempted, check, hint
from reactkit.paper import Playback, Run, Step, fever_runs, hotpot_qa
from reactkit.views import plot_bars, table

# %% [markdown]
# ## Right five times
#
# A **benchmark** is a fixed set of tasks with a rule for scoring them. The log comes from a
# benchmark called FEVER. Each task is a claim. The agent reads Wikipedia, and then gives one of
# three answers: `SUPPORTS`, `REFUTES` or `NOT ENOUGH INFO`. People chose the right one in advance.
# That is the **gold answer**.
#
# The next cell downloads the log once, about 0.8 MB. If it cannot, it tells you what to fetch and
# where to put it. The exercises and their checks work without it.

# %%
runs = fever_runs()
print(len(runs), "runs,", sum(run.answer == run.gold for run in runs), "right")

# %% [markdown]
# A `Run` has a `claim`, its `steps`, the agent's `answer` and the `gold` answer. A `Step` is one
# turn: a `thought`, an `action` and an `observation`. Run the next cell to read run 4. (The log's
# text belongs to other people, so we do not save that output.)

# %% tags=["quotes-data"]
print("Claim:", runs[3].claim, "\nGold: ", runs[3].gold)
for step in runs[3].steps:
    print(f"\n{step.thought}\n  {step.action.strip()}\n  -> {step.observation[:90]}")

# %% [markdown]
# The model had the right answer in turn 3, and the loop said `Invalid action`. The model tried four
# more times, and then its seven turns were gone. What was wrong? Let us look at the actions with
# `repr`, which shows every character.

# %%
table(
    {
        "Turn": turn,
        "Before the [": repr(step.action.partition("[")[0]),
        "Gives the gold answer": step.action.strip() == f"Finish[{runs[3].gold}]",
        "The loop accepted it": not step.observation.startswith("Invalid action"),
    }
    for turn, step in enumerate(runs[3].steps, start=1)
)

# %% [markdown]
# There are two line breaks before the *verb*, which is the name of the action. Here is the authors'
# way of reading an action, in our own code. It makes the first character lower case, then removes
# the white space, and then looks for a lower-case verb. (We leave out a fourth verb, `think`, which
# this log never uses.)
#
# > **Python you need: two more regex functions.** `re.split` cuts a text wherever the pattern fits.
# > `re.fullmatch` succeeds only if the pattern fits the whole text. The rest is as in lesson 02.


# %% tags=["setup"]
def action_in(reply: str) -> str:
    """Everything after the reply's `Action 3: ` label, white space included."""
    return re.split(r"\nAction \d+: ", reply)[-1]


def read_strictly(reply: str) -> tuple[str, str] | None:
    """The action's verb and argument, by the paper's rules. None if it is invalid."""
    action = action_in(reply)
    action = (action[:1].lower() + action[1:]).strip()
    found = re.fullmatch(r"(search|lookup|finish)\[(.*)\]", action)
    return (found[1], found[2]) if found else None


# %%
print(read_strictly("Thought 3: I know.\nAction 3: Finish[SUPPORTS]"))
print(read_strictly("Thought 3: I know.\nAction 3: \n\nFinish[SUPPORTS]"))

# %% [markdown]
# In the second reply the first character is a line break, so the `F` stays a capital. The model
# was right, and the parser lost the run.
#
# ## Replay the log
#
# What would a better parser have scored? We do not need GPT-3 to find out. In a **replay**, a log
# takes the place of both the model and the tools, and only the loop is live. A `Playback` does this
# for one run. Its `ask` gives the next logged reply, and its `act` gives the observation that
# followed. Here it plays a run that we invented.

# %% tags=["setup"]
example = Run(
    claim="The Orlen Bridge is made of glass.",
    steps=(
        Step("I need its page.", "Search[Orlen Bridge]", "The Orlen Bridge is made of stone."),
        Step("Stone is not glass.", "Finish[REFUTES]", "Episode finished, reward = 1"),
    ),
    answer="REFUTES",
    gold="REFUTES",
)

# %%
playback = Playback(example)
print(playback.ask([{"role": "user", "content": example.claim}]))
print(playback.act("search", "Orlen Bridge"))

# %% [markdown]
# ### Exercise: The paper's loop, and a better parser
#
# *(15 minutes)* Write two functions.
#
# `read_kindly` is a small change to `read_strictly`. It forgives white space before or after the
# action, and capitals anywhere in the verb. It returns the verb in lower case and the argument
# unchanged. Another verb, or text outside `Verb[...]`, still gives `None`. With `re.IGNORECASE` as
# its last argument, `re.fullmatch` ignores case.
#
# `run_react` is your loop from lesson 01, with the paper's rules. Start with one `user` message
# that holds the task. In each of at most `max_turns` turns:
#
# 1. Call `ask(messages)`, append the reply as an `assistant` message, and give it to `read`.
# 2. If the verb is `finish`, return its argument.
# 3. If `read` gave `None`, the observation is `Invalid action`. That turn is used up. For any other
#    action, the observation is `act(verb, argument)`.
# 4. Append a `user` message with `Observation: ` and then the observation.
#
# If the turns run out, return the empty string, as the authors' loop does.
#
# ```python
# read_kindly("Thought 1: Hm.\nAction 1: \n\nSEARCH[Orlen Bridge]")
# # ("search", "Orlen Bridge")
#
# playback = Playback(example)
# run_react(example.claim, playback.ask, playback.act, read_kindly)  # "REFUTES"
# ```


# %%
# Exercise: paper-loop
def read_kindly(reply: str) -> tuple[str, str] | None:
    """The action's verb, in lower case, and its argument. None if it is invalid."""
    found = re.fullmatch(r"(search|lookup|finish)\[(.*)\]", action_in(reply).strip(), re.I)
    return (found[1].lower(), found[2]) if found else None


def run_react(task: str, ask: Callable, act: Callable, read: Callable, max_turns: int = 7) -> str:
    """Take turns until the model finishes. Return its answer, or "" if the turns run out."""
    messages = [{"role": "user", "content": task}]
    for _ in range(max_turns):
        reply = ask(messages)
        messages.append({"role": "assistant", "content": reply})
        action = read(reply)
        if action and action[0] == "finish":
            return action[1]
        observation = act(*action) if action else "Invalid action"
        messages.append({"role": "user", "content": f"Observation: {observation}"})
    return ""


# %%
check("paper-loop", read_kindly, run_react)

# %% [markdown]
# Now replay all 500 runs, once with each parser. How many runs do you think your parser saves?


# %%
def replay_score(run: Run, read: Callable, max_turns: int = 7) -> int:
    """1 if your loop ends this run on the gold answer, and 0 if not."""
    playback = Playback(run)
    return int(run_react(run.claim, playback.ask, playback.act, read, max_turns) == run.gold)


# %%
table(
    {"Parser": name, "Right, of 500": sum(replay_score(run, read) for run in runs)}
    for name, read in [("The paper's", read_strictly), ("Yours", read_kindly)]
)

# %% [markdown]
# With their parser, your loop gets 270: exactly the authors' score. With yours it gets 271, and the
# extra one is run 4. We trust this gain because we read the run. Between two live agents, a
# difference of one in 500 could easily be chance. The first stretch section measures that.
#
# **The log cannot react.** It never shows what the model would have said to a different
# observation. We may count run 4 only because it ends at the first action that your parser saves.
#
# ## How real runs fail
#
# Run 4 is one of 230 failures. You know three signs of trouble that a program can see: the turns
# run out, an action is repeated, or an action is invalid. How many of the failures do you expect
# to show one of these signs?
#
# ### Exercise: Count the failures
#
# *(8 minutes)* Write `count_failures`. Look only at the runs whose `answer` is not the `gold`
# answer. Return a dictionary with these four keys, and for each a number of **runs**:
#
# | Key | A failed run counts here if |
# |---|---|
# | `"out of turns"` | its `answer` is the empty string |
# | `"repeated action"` | any two of its steps have the same `action`, after `.strip()` |
# | `"invalid action"` | any `observation` starts with `Invalid action` |
# | `"no sign"` | none of the three is true |
#
# One run can count under several of the first three keys. Give all four keys, even with a count
# of 0.
#
# ```python
# failed = Run(example.claim, example.steps, answer="REFUTES", gold="SUPPORTS")
# count_failures([example, failed])
# # {"out of turns": 0, "repeated action": 0, "invalid action": 0, "no sign": 1}
# ```


# %%
# Exercise: failure-kinds
def count_failures(runs: list[Run]) -> dict[str, int]:
    """How many of the failed runs show each sign of trouble, and how many show none."""
    counts = {"out of turns": 0, "repeated action": 0, "invalid action": 0, "no sign": 0}
    for run in runs:
        if run.answer == run.gold:
            continue
        actions = [step.action.strip() for step in run.steps]
        signs = {
            "out of turns": run.answer == "",
            "repeated action": len(set(actions)) < len(actions),
            "invalid action": any(s.observation.startswith("Invalid action") for s in run.steps),
        }
        for kind, shown in signs.items():
            counts[kind] += shown
        counts["no sign"] += not any(signs.values())
    return counts


# %%
check("failure-kinds", count_failures)

# %%
table({"Sign": kind, "Runs, of 230 that failed": n} for kind, n in count_failures(runs).items())

# %% [markdown]
# In 214 of the 230 failures, there was no sign of trouble. Only the gold answers reveal them.
#
# A count does not say why a run failed, so you must also read. In run 131, a line from Wikipedia's
# menu was left in the observation, and the model believed that it had to log in. In run 421, the
# model goes in circles, but with new words each time.

# %% tags=["quotes-data"]
for step in runs[131 - 1].steps:  # then try 421
    print(f"{step.thought}\n  {step.action.strip()}\n  -> {step.observation[:90]}\n")

# %% [markdown]
# ## What the paper showed
#
# The paper's main results come from a different model, PaLM-540B, on four benchmarks. Two of them
# test knowledge: FEVER, and HotpotQA, whose questions each need two Wikipedia pages. These are the
# scores in its Table 1, in per cent.
#
# | Method | HotpotQA | FEVER |
# |---|---:|---:|
# | Direct answer | 28.7 | 57.1 |
# | Chain of thought | 29.4 | 56.3 |
# | Chain of thought 21 times, and a vote | 33.4 | 60.4 |
# | Act only, with no thoughts | 25.7 | 58.9 |
# | **ReAct** | **27.4** | **60.9** |
# | First the vote, then ReAct if no answer has half the votes | 34.2 | 64.6 |
# | First ReAct, then the vote if the turns run out | 35.1 | 62.0 |
# | The best system trained for that one task | 67.5 | 89.5 |
#
# On HotpotQA, **ReAct lost** to chain of thought, and even to a direct answer. It beat both on
# FEVER. The best prompts combined two methods, and even they were far behind the trained systems.
#
# To learn why, the authors read 50 failed HotpotQA runs of each method (Table 2, in per cent).
#
# | Cause of the failure | ReAct | Chain of thought |
# |---|---:|---:|
# | Hallucination | 0 | 56 |
# | Wrong reasoning, which includes going in circles | 47 | 16 |
# | A search that did not help | 23 | – |
# | The gold answer was open to doubt | 29 | 28 |
#
# ReAct's column adds up to 99 in the paper too. Tools changed *how* the model failed. It invented
# far fewer facts, and it got lost more often.
#
# ReAct's large gains came on the two benchmarks where an agent must act. ALFWorld is a text game of
# household tasks, and WebShop is a simulated online shop. The scores are the percentage of tasks
# completed (Tables 3 and 4).
#
# | Method | ALFWorld | WebShop |
# |---|---:|---:|
# | **ReAct** | **71** (best of 6 prompts; their average is 57) | **40.0** |
# | Act only | 45 (best of 6) | 30.1 |
# | The best trained agent that it was compared with | 37 (best of 8) | 29.1 |
# | A human expert | – | 59.6 |
#
# You can now correct some claims that are often repeated about this paper.
#
# - *"ReAct is 34% and 10% better."* Those are percentage **points**. The 34 is 71 − 37, one best
#   result against another. ReAct's average leads by 20.
# - *"ReAct beats chain of thought."* It won on FEVER and lost on HotpotQA.
# - *"ReAct never hallucinates."* The 0 is from 50 failed runs. Of its **right** answers, 6% rested
#   on invented facts or reasoning. For chain of thought it was 14%.
#
# Three claims about agents in general need the same care.
#
# - *"A loop cannot tell that a model is going in circles."* It often can. Your `is_stuck` from
#   lesson 05 marks 12 runs in this log, and all 12 fail. (You counted 13, because one run repeats
#   `Lookup` and gets a new result.) It misses run 421, so keep the turn budget too.
# - *"Python's `eval` is safe if you hide the built-in functions."* Any object leads back to them,
#   and `9**9**9` blocks the whole program. Accept only arithmetic, like the `calculator` of lesson
#   03.
# - *"Reasoning can be carried to another company's model."* Only the service that made it can read
#   it, as you saw in lesson 09.
#
# ## Stretch: how sure is a score?
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# The authors drew their 500 claims at random from thousands. Other claims would have given another
# score. How different could it be? Cut the log into ten parts of 50 runs. The model and the prompt
# are the same in all of them.

# %%
scores = [int(run.answer == run.gold) for run in runs]
print(*(f"{mean(scores[start : start + 50]):.0%}" for start in range(0, 500, 50)))

# %% [markdown]
# If these were ten different prompts, you would be sure that some were better than others. It is
# only chance. So a score needs a **confidence interval**: a range, made by a method that includes
# the true score about 95 times in 100. The true score is the one that all the claims would give.
#
# We cannot run 500 new claims, but we can imitate that. Draw 500 scores from the 500 that we have,
# and allow each to be drawn more than once. Do that many times, and see how far the mean moves.
# This method is called the **bootstrap**. Here are five rounds of it.

# %%
rng = random.Random(0)
[mean(rng.choices(scores, k=len(scores))) for _ in range(5)]

# %% [markdown]
# ### ✦ Exercise: A confidence interval
#
# *(8 minutes)* Write `bootstrap`. In each of `rounds` rounds, use `rng` to draw a new sample as
# above, and find its mean. Return `(low, high)`: the smallest and the largest of the middle 95% of
# those means. The scores may be any numbers, not only 0 and 1. Do not round the result.
#
# ```python
# bootstrap([1] * 50 + [0] * 50, random.Random(0))  # about (0.40, 0.60)
# ```


# %%
# Exercise: bootstrap-interval
def bootstrap(scores: list[float], rng: random.Random, rounds: int = 1000) -> tuple[float, float]:
    """A 95% confidence interval for the mean of the scores."""
    size = len(scores)
    means = sorted(sum(rng.choices(scores, k=size)) / size for _ in range(rounds))
    tail = int(rounds * 0.025)
    return means[tail], means[-1 - tail]


# %%
check("bootstrap-interval", bootstrap)

# %%
for size in (20, 100, 500):
    low, high = bootstrap(scores[:size], random.Random(0))
    print(f"{size:3} runs: {mean(scores[:size]):.0%}, from {low:.0%} to {high:.0%}")

# %% [markdown]
# Even 500 runs leave about four points of doubt on each side. With 20 runs you know very little. To
# halve the width, you need four times as many runs.
#
# Is your 271 really better than their 270? Both parsers met the same runs, so take the difference
# run by run, and find the interval of that.

# %%
low, high = bootstrap(
    [replay_score(run, read_kindly) - replay_score(run, read_strictly) for run in runs],
    random.Random(0),
)
print(f"Your parser gains from {100 * low:.1f} to {100 * high:.1f} points.")

# %% [markdown]
# The interval reaches zero. You fixed a real bug, and you know that because you read the run. The
# scores alone could not have shown it.
#
# ### Break it
#
# You try your agent on five questions, and all five answers are right. What does the bootstrap say?

# %%
bootstrap([1, 1, 1, 1, 1], random.Random(0))

# %% [markdown]
# It says that your agent never fails. But the bootstrap can only draw what it has seen, and it
# has seen no failure. For scores that are right or wrong, a formula called Wilson's interval is
# safer. On 500 runs it is close to the bootstrap. On five, it shows how little you know.

# %%
from reactkit.paper import wilson

for correct, total in [(270, 500), (5, 5)]:
    low, high = wilson(correct, total)
    print(f"{correct} of {total}: from {low:.0%} to {high:.0%}")

# %% [markdown]
# ## Stretch: another turn budget
#
# The log was made with a budget of seven turns. Would three be enough? Would ten be better?
#
# The log answers only the first question. **A replay can only shorten a run.** A run that was
# stopped after seven turns has no eighth turn in the log, and it might have ended either way.
#
# ### ✦ Exercise: What the log can tell
#
# *(10 minutes)* Write `right_within`. It returns two numbers: the fewest and the most runs that
# could have been right with a budget of `max_turns`. Use each run's logged `answer`. A run that
# has an answer gave it in its last step. A run whose answer is `""` was stopped after its last
# step. Do not assume that the log's own budget was seven.
#
# ```python
# stopped = Run(example.claim, example.steps[:1] * 7, answer="", gold="REFUTES")
# right_within([example, stopped], 1)  # (0, 0)
# right_within([example, stopped], 7)  # (1, 1)
# right_within([example, stopped], 8)  # (1, 2)
# ```


# %%
# Exercise: budget-bounds
def right_within(runs: list[Run], max_turns: int) -> tuple[int, int]:
    """The fewest and the most runs that could have been right with this turn budget."""
    sure = sum(run.answer == run.gold and len(run.steps) <= max_turns for run in runs)
    unknown = sum(run.answer == "" and len(run.steps) < max_turns for run in runs)
    return sure, sure + unknown


# %%
check("budget-bounds", right_within)

# %%
plot_bars(
    {"GPT-3 on FEVER": {str(turns): right_within(runs, turns)[0] for turns in range(1, 8)}},
    xlabel="Turn budget",
    ylabel="Right, of 500",
    title="Most right answers need only two turns",
)

# %%
print("Your loop, with 3 turns:", sum(replay_score(run, read_strictly, 3) for run in runs))
print("The bounds for 3 turns: ", right_within(runs, 3))
print("The bounds for 10 turns:", right_within(runs, 10))

# %% [markdown]
# Two turns give 225 of the 270 right answers, and turns 6 and 7 add only four. No larger budget
# could add more than nine. More turns would not have rescued this agent.
#
# ## Stretch: measure a model on HotpotQA
#
# To measure a model of today, you need two more things: a score for its answers, and live tools.
#
# A FEVER answer is one of three, so `==` can score it. A HotpotQA answer is free text. Suppose that
# the gold answer is `Orlen Bridge`. Which of these would you accept?

# %%
answers = ["Orlen Bridge", "the Orlen bridge.", "It is the Orlen Bridge", "Kestwick Bridge"]
[answer == "Orlen Bridge" for answer in answers]

# %% [markdown]
# `==` refuses the second answer, which is clearly right. So HotpotQA cleans both texts first, and
# gives two scores. **Exact match** asks if the cleaned words are the same. **F1** gives credit for
# part of an answer: it is the fraction of all the words, in both texts, that are shared.
#
# > **Python you need: `Counter`.** `Counter(words)` counts each word. `first & second` keeps the
# > smaller count of each word, and `.total()` adds the counts up.
#
# ### ✦ Exercise: Exact match and F1
#
# *(10 minutes)* Write `score_answer`. Clean both texts in this order:
#
# 1. Make the text lower case.
# 2. Delete each character that is in `string.punctuation`. Put no space in its place.
# 3. Split the text at white space, and drop the words `a`, `an` and `the`.
#
# Return two values. The exact match is `True` if the two lists of words are equal. F1 is
# `2 * shared / (words in the answer + words in the gold answer)`, or 0 if nothing is shared. A word
# that is twice in one list and three times in the other is shared twice.
#
# ```python
# score_answer("It is the Orlen Bridge", "Orlen Bridge")
# # (False, 0.666...), from 2 * 2 / (4 + 2)
# ```


# %%
# Exercise: match-and-f1
def score_answer(answer: str, gold: str) -> tuple[bool, float]:
    """The exact match and the F1 of an answer."""
    said, wanted = _words(answer), _words(gold)
    shared = (Counter(said) & Counter(wanted)).total()
    f1 = 2 * shared / (len(said) + len(wanted)) if shared else 0.0
    return said == wanted, f1


def _words(text: str) -> list[str]:
    kept = "".join(char for char in text.lower() if char not in string.punctuation)
    return [word for word in kept.split() if word not in ("a", "an", "the")]


# %%
check("match-and-f1", score_answer)

# %%
rows = []
for answer in answers:
    exact, f1 = score_answer(answer, "Orlen Bridge")
    rows.append({"Answer": answer, "Exact match": bool(exact), "F1": f"{f1:.2f}"})
table(rows)

# %% [markdown]
# Neither score understands the answer. The third one is right, and it fails exact match. The fourth
# is the wrong bridge, and it gets half of the F1. So tell your model to answer in few words, and
# report both scores. HotpotQA adds one more rule: a `yes` or a `no` gets no partial credit.
#
# ### The paper's environment
#
# The paper's agent has three actions.
#
# | Action | What it does |
# |---|---|
# | `Search[title]` | Opens that page and shows its first five sentences, or lists similar titles |
# | `Lookup[keyword]` | Shows the next sentence on the open page that has the keyword |
# | `Finish[answer]` | Ends the run |
#
# You have met `search` and `lookup` in the course's fictional encyclopedia. Here the same code
# reads real pages: the Wikipedia paragraphs that come with 200 HotpotQA questions. This is a second
# download, of 1.3 MB.

# %%
hotpot = hotpot_qa()
hotpot

# %% [markdown]
# Take the model's place. The cell shows a question, and searches for the whole of it. That is not
# a title, so the search fails. Change it to a name from the question, and look for the answer.
# `reader.lookup("keyword")` looks on the open page, and `question.gold` has the gold answer.

# %% tags=["quotes-data"]
question, reader = hotpot.questions[0], hotpot.reader()
print(question.text, "\n")
print(reader.search(question.text))

# %% [markdown]
# ## Optional: a real model
#
# This section uses the questions and the scores of the last stretch section, so run that first. The
# toy cannot read the questions, so it has no score here. Name a real model in `connect()`, as
# `docs/real-models.md` describes, and the next cell runs it on 20 questions. It shows a progress
# bar, and then exact match with Wilson's interval, and F1.
#
# `max_tokens` is a cap on the tokens of all the requests together. Each finished question is saved
# in the folder `hotpot-runs`. If you interrupt the cell or reach the cap, run it again: it goes on
# from there. Afterwards, `result.traces[0]` shows the first run, and `result.f1_scores` is ready
# for your `bootstrap`.
#
# **Do not compare your score with the paper's.** The paper's agent searched all of Wikipedia. Yours
# searches about 2,000 paragraphs, which were chosen to include the answers. A newer model may also
# have seen these questions in its training. Compare two of your own runs instead.

# %%
from reactkit import connect
from reactkit.paper import evaluate

llm = connect(max_tokens=200_000)
if llm.is_toy:
    print("No real model is connected, so there is no score.")
else:
    result = evaluate(llm, hotpot, limit=20)
    print(result)

# %% [markdown]
# ## Recap
#
# Why did five right answers score zero? Two line breaks met a strict parser.
#
# - A score measures the model, the prompt, the parser and the tools together.
# - Your loop gives the authors' 270 on their log. A replay tests a loop, but the log cannot react.
# - Most failures in the log show no sign of trouble. You need gold answers to find them.
# - ReAct won clearly where an agent must act. On HotpotQA it lost to chain of thought.
# - From the stretch: give every score with its interval. Compare scores only on the same tasks.
#
# In lesson 15 you find this same loop inside seven frameworks.

# %% [markdown] tags=["quiz"]
# 1. You write a better system prompt. What can a replay of this log tell you about it?
#    - [x] Nothing, because the replies are fixed :: The log gives the same replies to any prompt.
#      You need a live model.
#    - [ ] How many more runs would have been right :: The model never saw your prompt, so its
#      logged replies cannot show the effect.
#    - [ ] Which runs get shorter :: The logged replies do not change, so every run keeps its
#      length.
# 2. What did the paper find on HotpotQA?
#    - [x] ReAct lost to chain of thought, but invented fewer facts :: It scored 27.4 against 29.4.
#      Its failures came from reasoning and searching.
#    - [ ] ReAct beat every other prompt :: Chain of thought, the vote and even a direct answer all
#      scored higher.
#    - [ ] ReAct lost to acting without thoughts :: Act only scored 25.7, below ReAct's 27.4.
# 3. You put the same model behind a new parser, and its score rises. What has improved?
#    - [x] The agent, but not the model :: A score measures the model, the prompt, the parser and
#      the tools together.
#    - [ ] The model's reasoning :: In run 4 the model wrote the same right answer for both parsers.
#    - [ ] Nothing, since the model is the same :: A right answer that used to be lost now reaches
#      the user.
# 4. Your agent never repeats an action, writes an invalid one or runs out of turns. What follows?
#    - [x] Its answers may still be wrong :: In the log, 214 of the 230 failures had none of these
#      signs.
#    - [ ] It is right on most tasks :: These signs describe the loop. They do not compare an
#      answer with the gold one.
#    - [ ] It never goes in circles for a few turns :: A model can circle with new words each time,
#      as in run 421.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **benchmark**: a fixed set of tasks, with a rule for scoring them.
# - **bootstrap**: drawing many new samples from your scores, to see how far their mean can move.
# - **confidence interval**: a range around a score, which shows how much of it may be chance.
# - **exact match**: a score that is true when an answer has the same cleaned words as the gold one.
# - **F1**: a score from 0 to 1 for the words that an answer shares with the gold one.
# - **gold answer**: the answer that a benchmark counts as right.
# - **replay**: running a loop with a log in place of the model and the tools.
#
# ## Further reading, and credits
#
# - Yao et al., [ReAct: Synergizing Reasoning and Acting in Language
#   Models](https://arxiv.org/abs/2210.03629) (ICLR 2023).
# - The log is the saved output of `FEVER.ipynb` in [the authors'
#   repository](https://github.com/ysymyth/ReAct) (MIT licence, Shunyu Yao). Its model is GPT-3
#   `text-davinci-002`. It quotes claims from FEVER (Thorne et al., 2018, CC BY-SA 3.0) and text by
#   Wikipedia's contributors (CC BY-SA).
# - [HotpotQA](https://hotpotqa.github.io/) is by Yang, Qi, Zhang, Bengio, Cohen, Salakhutdinov and
#   Manning (EMNLP 2018, CC BY-SA 4.0). Crowd workers wrote its questions, and Wikipedia's
#   contributors wrote its paragraphs. Our 200 questions are the sample in
#   [MASArena](https://github.com/fuzi233/MASArena).
