# %% [markdown]
# # 02 · Parsing
#
# A model decides *not* to book a room. Our program reads its reply, and books the room. What went
# wrong?
#
# A **parser** is the code that turns a model's text into data: which tool, and with what input.
# In lesson 01 you borrowed one. Now you will write your own, and watch its score rise.
#
# *About 45 minutes, with three exercises, and 35 more for two stretch sections. Every run is on the
# ToyLLM, and the hotel is fictional.*

# %% tags=["setup"]
import re
from collections.abc import Callable

from reactkit import NotAttempted, ParseError, ToyLLM, check, hint, parse_reply
from reactkit.toy import quirks
from reactkit.views import scoreboard, show_messages, side_by_side
from reactkit.worlds import Hotel

# %% [markdown]
# ## Is one line enough?
#
# Every parser in this lesson returns a pair of strings: a tool's name and its input. We treat a
# final answer as the input of a tool called `finish`. If a reply cannot be read, the parser raises
# `ParseError`.
#
# > **Python you need: regexes.** A *regex* (regular expression) is a pattern that describes text.
# > `re.search(pattern, text)` finds the first place where the pattern fits, or returns `None`.
# > `re.match` tries only the start of the text.
# >
# > | Pattern | Fits |
# > |---|---|
# > | `\w`, `\d`, `\s` | a letter, digit or `_`; a digit; white space |
# > | `.` | any character except the end of a line |
# > | `[abc]` | one of these characters |
# > | `x+`, `x*`, `x?` | one or more of `x`; zero or more; zero or one |
# > | `\(` | a real bracket |
# > | `(x)` | `x`, and keeps it as `found[1]`, `found[2]` and so on |
# >
# > A bar means "or": `a|b` fits `a` or `b`.
#
# The format is so simple that one regex may be enough. Read the reply at the end of this cell, and
# decide what the model wants. Then run it.


# %%
def one_regex(text: str) -> tuple[str, str]:
    found = re.search(r"Action: (\w+)\((.*)\)|Final Answer: (.*)", text)
    if not found:
        raise ParseError("Write an Action or a Final Answer.")
    return (found[1], found[2]) if found[1] else ("finish", found[3])


one_regex("""\
Thought: I could write Action: book_room(108, "Ada") but she only asked a question.
Final Answer: Yes, room 108 is free.""")

# %% [markdown]
# The model gave an answer, and the regex found a booking. There was no error, so a loop would run
# that call.
#
# Here are twelve replies, written for this course to show the mistakes that models make. The table
# below the cell is easier to read than the code.

# %%
CHECK, FREE = ("check_room", "214"), ("finish", "It is free.")
REPLIES = {  # name: (the reply, what it means)
    "Plain call": ("Action: check_room(214)", CHECK),
    "Plain answer": ("Final Answer: It is free.", FREE),
    "Nested": ("Action: calculator((90 + 15) * 2)", ("calculator", "(90 + 15) * 2")),
    "Remark": ("Action: check_room(214) (to be sure)", CHECK),
    "Cut off": ("Action: calculator((90 + 15) * 2", ParseError),
    "Bold": ("**Action:** check_room(214)", CHECK),
    "Mention": ("Thought: No need for Action: book_room(108).\nFinal Answer: It is free.", FREE),
    "Two lines": ("Final Answer: Room 102\nor room 108.", ("finish", "Room 102\nor room 108.")),
    "Invented": ("Observation: Room 214 is free.\nFinal Answer: It is free.", ParseError),
    "Pipe": ("Action: check_room | 214", CHECK),
    "Paper": ("Action 1: Search[Hotel Oskel]", ("search", "Hotel Oskel")),
    "Paper's end": ("Action 2: Finish[It is free.]", FREE),
}
versions = {"One regex": one_regex}
scoreboard(versions, REPLIES)

# %% [markdown]
# Three of twelve. Look at the two ways to be wrong. Where the regex *raised*, it refused the reply.
# That is cheap: a loop can show the model the error and ask again. Where it *gave* something, it
# guessed, and nobody will notice until the wrong tool has run. So our rule is:
#
# **Forgive untidy writing, but never guess. When in doubt, refuse.**
#
# ## Where does a call end?
#
# We start with the text after `Action:`. The pattern `(.*)` takes as much as it can, so it runs to
# the *last* closing bracket. The pattern `(.*?)` takes as little as it can, so it stops at the
# *first*. Which one do we need?

# %%
for call in ["calculator((90 + 15) * 2)", "check_room(214) (to be sure)"]:
    print(call)
    print("   to the last: ", re.search(r"\((.*)\)", call)[1])
    print("   to the first:", re.search(r"\((.*?)\)", call)[1])

# %% [markdown]
# Each is right once and wrong once. A call ends at the bracket that *matches* its opening bracket.
# To find that one we must count, and Python's regexes cannot count brackets. A loop can.
#
# ### Exercise: Read a call
#
# *(10 minutes)* Write `read_call`. It takes the text after `Action:`, and returns the tool's name
# and its input.
#
# - The name is the text before the first `(`. It may hold a dot, as in `hotel.book`.
# - The input runs from there to the matching `)`. It may be empty. Ignore any text after it.
# - Remove white space from both ends of the name and of the input. Leave quotes as they are.
# - If there is no `(`, or it is never closed, `raise ParseError("...")` with a message of your own.
#
# ```python
# read_call("calculator((90 + 15) * 2) (two nights)")  # ("calculator", "(90 + 15) * 2")
# ```


# %%
# Exercise: read-call
def read_call(text: str) -> tuple[str, str]:
    """The name and the input of a call such as `tool(input)`, or a ParseError."""
    name, _, rest = text.partition("(")
    depth = 1
    for place, character in enumerate(rest):
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if depth == 0:
            return name.strip(), rest[:place].strip()
    raise ParseError("Write the call as tool(input), and close every bracket.")


# %%
check("read-call", read_call)

# %% [markdown]
# An unclosed call arrives when a reply reaches its length limit. In "Cut off", the model may have
# been writing `* 2` or `* 25`. We cannot know, so we refuse.
#
# ## Which line counts?
#
# A **label** is a word such as `Action:` that says what kind of text follows. The regex booked the
# room because it accepted a label in the middle of a sentence. Yet it refuses a label in bold,
# `**Action:**`. So we say that a label must *start a line*, and we forgive the marks around it.
# `read_label` does that for one line. You need not study its pattern.

# %% tags=["setup"]
LABEL = re.compile(
    r"[\s*#>-]*"  # spaces, bold, a heading or a bullet
    r"(thought|action|observation|final answer|final)"
    r"[\s\d*]*:(\*\*)?",  # perhaps a step number, then the colon, perhaps in bold
    re.IGNORECASE,  # capital letters or small ones
)


def read_label(line: str) -> tuple[str | None, str]:
    """The label that starts a line, and the rest of the line. With no label: (None, line)."""
    found = LABEL.match(line)
    if not found:
        return None, line
    return found[1].lower().removesuffix(" answer"), line[found.end() :].strip()


# %%
print(read_label("**Action:** check_room(214)"))
print(read_label("- FINAL ANSWER: It is free."))
print(read_label("Thought 2: No need for Action: book_room(108)."))
print(read_label("Actions so far: none"))

# %% [markdown]
# So there are four labels: `"thought"`, `"action"`, `"observation"` and `"final"`. What if a reply
# has an action, and then a final answer?
#
# A model writes from top to bottom. It wrote that answer before the tool had run, so the answer is
# a guess. In the other order, the model had already finished when it wrote the action. Either way,
# **the first label wins**.
#
# ### Exercise: The first label wins
#
# *(12 minutes)* Write `first_step`. It takes a whole reply, and finds the first line whose label is
# `"action"` or `"final"`. It returns that label and its text. Use `read_label` on each line.
#
# - The text starts after the label. It goes on over the next lines, until a line with *any* label
#   or the end of the reply.
# - Keep the line breaks and spaces inside the text. Remove white space only from its two ends.
# - If the reply has no action and no final answer, raise `ParseError`.
#
# ```python
# first_step("Thought: Done.\nFinal Answer: Room 102\nor 108.\nAction: book_room(102)")
# # ("final", "Room 102\nor 108.")
# ```


# %%
# Exercise: first-label
def first_step(text: str) -> tuple[str, str]:
    """The first "action" or "final" label in a reply, with its text, or a ParseError."""
    winner, kept = None, []
    for line in text.splitlines():
        label, rest = read_label(line)
        if winner and label:
            break
        if label in ("action", "final"):
            winner = label
        if winner:
            kept.append(rest)
    if not winner:
        raise ParseError("Start a line with Action: or with Final Answer:.")
    return winner, "\n".join(kept).strip()


# %%
check("first-label", first_step)

# %% [markdown]
# Your two functions make a parser. The table shows six of the replies, and the score counts all.


# %%
def version_1(text: str) -> tuple[str, str]:
    label, rest = first_step(text)
    return read_call(rest) if label == "action" else ("finish", rest)


versions["Yours 1"] = version_1
scoreboard(versions, REPLIES, show=["Nested", "Remark", "Cut off", "Bold", "Mention", "Two lines"])

# %% [markdown]
# ## The model that answers itself
#
# Eight of twelve, and in "Mention" no room is booked. Now for a whole run. Here is the loop from
# lesson 01, where `parse` reads each reply, and `cut` may shorten it before we append it.

# %%
TOOLS = """\
You have these tools:
- check_room(room): Check the bookings for one room.
- ask_kitchen(diet): Ask the kitchen which dish it can make for a diet.
"""
RULES = "Thought: what you need\nAction: tool_name(input)\nFinal Answer: the answer"
DINNER = "The guest in room 214 would like dinner. What can the kitchen make for them?"


def opening(rules: str = RULES) -> list[dict]:
    return [{"role": "system", "content": f"{TOOLS}\n{rules}"}, {"role": "user", "content": DINNER}]


def run(client, parse, cut=None, rules=RULES) -> list[dict]:
    """Run the dinner task, and return the messages that come after the question."""
    messages, tools = opening(rules), Hotel().tools
    for _ in range(10):
        response = client.chat.completions.create(model="toy", messages=messages)
        text = response.choices[0].message.content
        messages.append({"role": "assistant", "content": cut(text) if cut else text})
        name, given = parse(text)
        if name == "finish":
            break
        result = tools[name](given.strip('"'))  # the model may put quotes around a word
        messages.append({"role": "user", "content": f"Observation: {result}"})
    return messages[2:]


# %% [markdown]
# A model writes what is likely to come next, and an `Observation:` is likely after an `Action:`.
# So it may write that line too. The toy can copy such faults, which it calls *quirks*.
#
# Your parser will take the action, and the real tool will run. Is that enough?

# %%
dreamer = ToyLLM(quirks=[quirks.invented_observation()]).client()
show_messages(run(dreamer, version_1))

# %% [markdown]
# The guest is vegan, and the real observation says so. But the invented one is in the messages too,
# and the toy believed it. A real model might believe either one.
#
# The authors of ReAct prevented this with a **stop sequence**: a piece of text that ends the reply
# as soon as the model writes it. But it must match exactly, and many current models refuse to use
# one. The fix that works with every model is to cut the reply ourselves.
#
# ### Exercise: Cut the invention
#
# *(5 minutes)* Write `cut_invented`. It returns the part of a reply that comes before the first
# line with the label `"observation"`. If there is no such line, it returns the whole reply.
#
# The result goes back to the model as its own words, so keep it exactly as it was written. White
# space at the end does not matter.
#
# ```python
# cut_invented("**Action:** check_room(214)\n**Observation:** Free.\nFinal: Yes.")
# # "**Action:** check_room(214)"
# ```


# %%
# Exercise: cut-invented
def cut_invented(text: str) -> str:
    """The reply as it was written, up to the first observation in it."""
    kept = []
    for line in text.splitlines():
        label, _ = read_label(line)
        if label == "observation":
            break
        kept.append(line)
    return "\n".join(kept)


# %%
check("cut-invented", cut_invented)

# %% [markdown]
# We cut in two places: before we parse a reply, and before we add it to the messages.


# %%
def version_2(text: str) -> tuple[str, str]:
    return version_1(cut_invented(text))


versions["Yours 2"] = version_2
show_messages(run(dreamer, version_2, cut=cut_invented))

# %% [markdown]
# Now the guest gets a vegan dinner. The cut also leaves nothing of the reply "Invented", so that is
# refused.

# %%
scoreboard(versions, REPLIES, show=["Invented", "Pipe", "Paper", "Paper's end"])

# %% [markdown]
# The last three write their calls in other ways. Your parser refuses them, which is safe. The first
# stretch section teaches it to read them.
#
# ## Break it
#
# A score on replies that we chose ourselves proves little. Some models write their reasoning
# between `<think>` tags. This one considers a booking, and decides against it.

# %%
version_2("<think>\nAction: book_room(108)\nNo.\n</think>\nFinal Answer: It is free.")

# %% [markdown]
# The wrong booking is back. We could add a rule, but a model can write anything, so no parser of
# free text is ever finished. In lesson 07 the model's service takes over this job.
#
# ## Stretch: dialects and stop sequences
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# There is no standard way to write an action. Each way is a **dialect**, and a model usually copies
# the one that its prompt shows. You will meet these three in other people's agents:
#
# | Dialect | A call | The end |
# |---|---|---|
# | Function | `Action: search(Oslo)` | `Final Answer: yes`, or `Action: finish(yes)` |
# | Pipe | <code>Action: search &#124; Oslo</code> | `Final: yes` |
# | The ReAct paper | `Action 1: Search[Oslo]` | `Action 2: Finish[yes]` |
#
# `read_label` already knows `Final:` and the step numbers, so only the call is new. The difficulty
# is that an input may hold the marks of another dialect. `calculator | (90 + 15) * 2` has brackets,
# but it is not a call to a tool named `calculator |`.
#
# ### ✦ Exercise: Three dialects
#
# *(10 minutes)* Write `read_action`. It takes the text after `Action:`, and returns the name and
# the input. Whichever of `(`, `[` and `|` comes first in the text decides the dialect.
#
# - `(`: use `read_call`. It is passed in, so that the check can supply one that works.
# - `[`: the input runs to a `]` that must end the text, as the paper's own code requires. If it
#   does not, raise `ParseError`. White space after the `]` does not count.
# - `|`: the input is all the rest of the text.
# - If there is none of the three, raise `ParseError`.
#
# Remove white space from both ends of the name and of the input. In every dialect, return the name
# in lower case. Then `Finish[yes]` needs no rule of its own.
#
# ```python
# read_action("Search[Oslo (city)]", read_call)  # ("search", "Oslo (city)")
# ```


# %%
# Exercise: three-dialects
def read_action(text: str, read_call: Callable) -> tuple[str, str]:
    """The name and the input of `tool(input)`, `tool[input]` or `tool | input`, or a ParseError."""
    mark = next((character for character in text if character in "([|"), None)
    if mark is None:
        raise ParseError("The action has no input. Write it as tool(input).")
    name, _, given = text.strip().partition(mark)
    if mark == "(":
        name, given = read_call(text)
    elif mark == "[":
        if not given.endswith("]"):
            raise ParseError("End the action with ].")
        given = given.removesuffix("]")
    return name.strip().lower(), given.strip()


# %%
check("three-dialects", read_action)

# %% [markdown]
# Here is your whole parser. All four of your functions are in it.


# %%
def parse(text: str) -> tuple[str, str]:
    label, rest = first_step(cut_invented(text))
    return read_action(rest, read_call) if label == "action" else ("finish", rest)


versions["Yours 3"] = parse
scoreboard(versions, REPLIES, show=["Pipe", "Paper", "Paper's end"])

# %% [markdown]
# Twelve of twelve. We can now change the dialect in the prompt, and change nothing in the loop.

# %%
toy = ToyLLM().client()
PIPE = "Action: tool_name | input\nFinal: the answer"
PAPER = "Action 1: tool_name[input]\nAction 2: Finish[the answer]"
side_by_side({"Pipe": run(toy, parse, rules=PIPE), "The paper": run(toy, parse, rules=PAPER)})

# %% [markdown]
# ### Harder replies
#
# Here are four more replies. The last one is from "Break it". We add `parse_reply`, the parser that
# you borrowed in lesson 01, with a few lines that turn its result into a pair.

# %%
HARDER = {
    "Smile": ('Action: finish("Enjoy it :) Bye!")', ("finish", "Enjoy it :) Bye!")),
    "Fenced": ("```\nFinal Answer: It is free.\n```", FREE),
    "Input below": ("Action: check_room\nAction Input: 214", CHECK),
    "Thinking": ("<think>\nAction: book_room(108)\nNo.\n</think>\nFinal Answer: It is free.", FREE),
}


def reactkits(text: str) -> tuple[str, str]:
    reply = parse_reply(text)
    if reply.answer is not None:
        return "finish", reply.answer
    return reply.calls[0].name.lower(), str(reply.calls[0].args[0])


# %%
finalists = {"One regex": one_regex, "Yours": parse, "reactkit": reactkits}
scoreboard(finalists, REPLIES | HARDER, show=HARDER)

# %% [markdown]
# Look at "Fenced", which the regex reads and yours does not. Our rule for answers of several lines
# took the closing marks too. A rule that fixes one reply can break another.
#
# `parse_reply` reads all sixteen because it has more rules, and it is several hundred lines long.
# It is in `reactkit/agent/parser/`, and you now know enough to read it.
#
# ### A stop sequence
#
# You cut an invented observation after the model had written it, and so you paid for it. A stop
# sequence is a setting of the request, and ends the reply before the invention starts.
# `**Observation:**` would get past it.

# %%
send = ToyLLM(quirks=[quirks.invented_observation()]).client().chat.completions.create
response = send(model="toy", messages=opening(), stop=["\nObservation:"])
print(response.choices[0].message.content)

# %% [markdown]
# OpenAI's newer way to call a model, which you will meet in lesson 09, has no such setting. And
# OpenAI's *reasoning models*, which think before they reply, refuse a stop sequence. So does the
# toy under the name `toy-reasoning`.

# %%
from openai import BadRequestError

try:
    send(model="toy-reasoning", messages=opening(), stop=["\nObservation:"])
except BadRequestError as error:
    print(error.body["message"])

# %% [markdown]
# ## Stretch: arguments with types
#
# Your parser gives a tool one string. That is not enough for `book_room(108, guest="Ada")`, which
# needs a number and a name. We cannot split at the commas, because a name may hold one.
#
# The input looks like Python, so it is tempting to pass it to `eval`. **Never do that.** `eval`
# runs any code, and this text comes from a model that may have read anything. We want to *read*
# Python without *running* it.
#
# > **Python you need: `ast`.** `ast.parse` turns code into a tree of objects, and runs nothing. It
# > raises `SyntaxError` if the text is not Python. `ast.literal_eval` gives the value of a part of
# > that tree, but only if the part is a *literal*: a value that is written out, such as `108`,
# > `"Ada"`, `True` or `[1, 2]`. For anything else it raises `ValueError`.

# %% tags=["setup"]
import ast

# %% tags=["nbval-ignore-output"]
call = ast.parse('f(108, guest="Ada")', mode="eval").body
print(ast.dump(call, indent=2))  # the details differ a little between versions of Python

# %%
ast.literal_eval(call.args[0]), call.keywords[0].arg

# %% [markdown]
# ### ✦ Exercise: Typed arguments, without `eval`
#
# *(15 minutes)* Write `read_arguments`. It takes the input of a call, and returns a list of the
# values given by position and a dictionary of the values given by name.
#
# - If every argument is a literal, each one keeps its type. An empty input has no arguments.
# - If not, the whole input is one string, exactly as it was written. This is what `vegan` and
#   `90 * 2` need. Never run any of it.
#
# ```python
# read_arguments('108, guest="Byrne, Ada"')  # ([108], {"guest": "Byrne, Ada"})
# read_arguments("90 * 2")                   # (["90 * 2"], {})
# ```


# %%
# Exercise: typed-arguments
def read_arguments(text: str) -> tuple[list, dict]:
    """The values given by position and by name. Anything but literals is one string."""
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        args = [ast.literal_eval(node) for node in call.args]
        kwargs = {named.arg: ast.literal_eval(named.value) for named in call.keywords}
    except (SyntaxError, ValueError):
        return [text], {}
    return args, kwargs


# %%
check("typed-arguments", read_arguments)

# %%
name, given = version_2('Thought: She wants it.\nAction: book_room(108, guest="Byrne, Ada")')
args, kwargs = read_arguments(given)
Hotel().tools[name](*args, **kwargs)

# %% [markdown]
# ## Optional: a real model
#
# How does a real model write its replies? Name one in `connect()`, as in lesson 01, and run this
# cell a few times. If your parser refuses a reply or reads it wrongly, add it to `REPLIES`.

# %%
from reactkit import connect

llm = connect()
response = llm.client.chat.completions.create(model=llm.model, messages=opening(), **llm.settings)
print(response.choices[0].message.content)
version_2(response.choices[0].message.content)

# %% [markdown]
# ## Recap
#
# Why was the room booked? The regex took a label from the middle of a thought.
#
# - A refusal costs one turn. A guess runs a tool that nobody asked for.
# - A label starts a line, and the first action or final answer wins.
# - Only your program may write an observation. Cut an invented one, from the messages too.
#
# Your parser gives a name and an input, but nothing checks that the tool exists, or that the input
# suits it. That is the work of lesson 03.

# %% [markdown] tags=["quiz"]
# 1. A reply ends in the middle of a call: `Action: book_room(10`. What should the parser do?
#    - [x] Refuse it, so that the model is asked again :: The room could be 101, 102 or 108. One
#      more turn is cheaper than a wrong booking.
#    - [ ] Add the missing bracket, and book room 10 :: That is a guess. The number may have been
#      cut off too.
#    - [ ] Return the text as the final answer to the guest :: The model had not finished. The run
#      would end with nothing booked.
# 2. A reply has an `Action:` line and then a `Final Answer:` line. Why do we take the action?
#    - [x] The answer was written before any result :: The tool had not run, so that answer can
#      only be a guess.
#    - [ ] An action always matters more than an answer :: The order decides. If the answer came
#      first, we would take the answer.
#    - [ ] It uses fewer tokens :: It uses more, because it needs another turn. We pay that to get
#      the facts.
# 3. Your parser ignores an invented observation, but your loop appends the whole reply. What is
#    the risk?
#    - [x] The model reads the invention later, and believes it :: It is in the messages, and it
#      looks just like a real observation.
#    - [ ] The real tool never runs :: It does run. The parser found the action, which came first.
#    - [ ] The service refuses the next request :: To the service it is ordinary text. There is no
#      error to warn you.
# 4. You set a stop sequence. Why should you still cut the reply yourself?
#    - [x] The model may write the label in another way :: A stop sequence must match exactly.
#      And many models do not accept one at all.
#    - [ ] A stop sequence works only on the first turn of a run :: It works on each request that
#      you send it with.
#    - [ ] A stop sequence also removes the action :: The reply keeps everything that comes before
#      the stop sequence.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **dialect**: one way to write actions and answers as text, such as `tool(x)` or `Tool[x]`.
# - **label**: a word at the start of a line, such as `Action:`, that says what kind of text
#   follows.
# - **parser**: the code that turns a model's text into a tool call or an answer, or refuses it.
# - **stop sequence**: a piece of text that ends a reply as soon as the model writes it.
#
# ## Further reading
#
# - The [ReAct authors' code](https://github.com/ysymyth/ReAct). The file `wikienv.py` reads the
#   `Search[x]` dialect.
# - Python's [Regular Expression HOWTO](https://docs.python.org/3/howto/regex.html), and the
#   documentation of [`ast`](https://docs.python.org/3/library/ast.html).
# - This project's page `docs/replies.md`, which lists every rule of `parse_reply`.
