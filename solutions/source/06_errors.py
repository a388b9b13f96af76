# %% [markdown]
# # 06 · When things go wrong
#
# An agent is ordering three desk lamps when a tool raises an error. Who should hear about it: your
# program, or the model?
#
# In this lesson you will keep a run alive after an error, and help the model to repair its own
# mistakes. Then you will meet a worse case: the model says "done", and it is not.
#
# *About 45 minutes, with three exercises, and 25 more for two stretch sections. You need lessons 01
# and 04. Every run is on the ToyLLM, and the supplier is fictional.*

# %% tags=["setup"]
from collections.abc import Callable
from functools import partial, wraps
from inspect import signature
from random import Random

from reactkit import AgentLoop, Call, NotAttempted, ToyLLM, check, hint
from reactkit.agent.own_dispatch import agent_with
from reactkit.toy import quirks
from reactkit.toy.move import Move
from reactkit.views import knock_out, plot_bars, table
from reactkit.worlds import OrderDesk

# %% [markdown]
# ## One error, and the run is lost
#
# The part of a loop that takes a call, runs the tool and returns the observation is the
# **dispatcher**. `trusting` is the one that you wrote in lesson 01, and `agent_with` makes an
# `AgentLoop` that uses it. The tools belong to a supplier's order desk.


# %%
def trusting(call: Call, tools: dict) -> str:
    return str(tools[call.name](*call.args, **call.kwargs))


lamps, desk = "Order 3 desk lamps and ship them.", OrderDesk(courier_failures=1)
agent = agent_with(trusting, ToyLLM().client(), desk.tools)
try:
    agent.run(lamps)
except TimeoutError as error:
    print(*agent.trace.calls, f"The run crashed: {error}", sep="\n")

# %% [markdown]
# Four calls worked. The fifth needed the *courier*, the firm that delivers the lamps. Its error
# went through the loop and ended the run.
#
# This courier fails only once. So we do what most people would do, and run the task again. What
# will the desk's records show?

# %%
print(agent.run(lamps).answer)
print("Orders:", desk.orders)

# %% [markdown]
# We have bought six lamps. The second run knew nothing of the first, so it placed the order again.
# A new run forgets the conversation, but it does not undo what the tools have done.
#
# The model could have handled this. It knew that the order was placed, and that only the shipping
# was left. It just never saw the error. So here is the rule of this lesson: **a tool's error is an
# observation.**
#
# ### Exercise: A dispatcher that never crashes
#
# *(8 minutes)* Write `dispatch`. It runs the tool once, and always returns a string.
#
# | What happens | What it returns |
# |---|---|
# | The tool returns a value | That value, as a string |
# | No tool has that name | `Error:`, then the wrong name and the names of all the tools |
# | The call raises an exception | `Error:`, then the name of its type, and its message |
#
# The rest of the wording is yours. `type(error).__name__` gives the name of the type. In the
# examples, `Call(name, args)` makes a call by hand.
#
# One thing must still get through. `KeyboardInterrupt` means that a person has pressed Stop, and
# that must end the run. In Python it is not a kind of `Exception`.
#
# ```python
# dispatch(Call("get_price", ("PX-7198",)), desk.tools)  # "PX-7198 costs 38 crowns."
# dispatch(Call("find_product", ("piano",)), desk.tools)
# # "Error: ToolError: There is no product 'piano'. We sell: ..."
# ```


# %%
# Exercise: safe-dispatch
def dispatch(call: Call, tools: dict) -> str:
    """Run the call. Return its result, or an error that the model can read."""
    if call.name not in tools:
        return f"Error: No tool is named {call.name}. Choose from: {', '.join(tools)}."
    try:
        return str(tools[call.name](*call.args, **call.kwargs))
    except Exception as error:
        return f"Error: {type(error).__name__}: {error}"


# %%
check("safe-dispatch", dispatch)

# %%
agent_with(dispatch, ToyLLM().client(), OrderDesk(courier_failures=1).tools).run(lamps)

# %% [markdown]
# Look at turns 5 and 6. The error cost one turn, and there is only one order. We wrote no code to
# try again: that was the model's choice. It was safe here, because the failed call had done
# nothing. After a real timeout you may not know that. Lesson 18 returns to this problem.
#
# One kind of error cannot become an observation. If the request to the model itself fails, no model
# can read about it. When the service is only busy, the `openai` library tries again for you, and
# waits longer each time. That is called **backoff**.
#
# ## A careless model
#
# The model makes errors too. To test that, we give the toy a **quirk**: a bad habit that we can
# switch on. This one asks for a tool that does not exist.

# %%
confused = ToyLLM(quirks=[quirks.unknown_tool()]).client()
run = agent_with(dispatch, confused, OrderDesk().tools).run(lamps)
for result in run.results[:2]:
    print(result.call, "->", result.text)

# %% [markdown]
# Your message listed the real names, and the next call used one of them.
#
# Our next model leaves out an argument. Many tools pass their arguments to a web service, which
# answers a wrong request with the status code 400, "bad request". It does not always say more.
# `like_a_service` makes a tool behave like that, and you need not study its code.
#
# Your dispatcher will turn each 400 into an observation. Is that enough?


# %%
def like_a_service(function: Callable) -> Callable:
    @wraps(function)  # keeps the function's name, signature and docstring
    def send(*args, **kwargs):
        try:
            return function(*args, **kwargs)
        except TypeError:
            raise RuntimeError("400 Bad Request") from None

    return send


def careless_run(dispatch: Callable, desk: OrderDesk, quirk: Callable, seed: int = 0):
    tools = {name: like_a_service(function) for name, function in desk.tools.items()}
    return agent_with(dispatch, ToyLLM(seed, quirks=[quirk]).client(), tools).run(lamps)


careless_run(dispatch, OrderDesk(), quirks.malformed_arguments())

# %% [markdown]
# Nothing crashed, and nothing was ordered. The model learned that the call was bad, but not *why*.
# So it sent the same call until it gave up.
#
# ## Feedback
#
# An error message is a prompt. The model reads it just before it writes its next call. We cannot
# change the service, but we know each tool's signature. So we can find the fault ourselves, before
# we send anything.

# %%
for name, parameter in signature(desk.place_order).parameters.items():
    print(name, "is required:", parameter.default is parameter.empty)

# %% [markdown]
# ### Exercise: Say what is missing
#
# *(8 minutes)* Write `feedback`. It receives a call and the function that the call is for. It does
# not run the function. If every required parameter has a value, it returns `None`.
#
# Otherwise it returns a message that starts with `Error:` and has the word `missing` in it. The
# message names every required parameter that has no value, and no other parameter.
#
# The values in `call.args` fill the first parameters, in order. The values in `call.kwargs` fill
# parameters by name. A parameter with a default is not required.
#
# ```python
# feedback(Call("place_order", ("PX-7198",)), desk.place_order)
# # "Error: The call is missing: quantity. Send it again, complete."
# ```


# %%
# Exercise: repair-feedback
def feedback(call: Call, function: Callable) -> str | None:
    """A message that names the required parameters with no value, or None if there are none."""
    parameters = list(signature(function).parameters.values())
    missing = [
        parameter.name
        for parameter in parameters[len(call.args) :]
        if parameter.name not in call.kwargs and parameter.default is parameter.empty
    ]
    if not missing:
        return None
    return f"Error: The call is missing: {', '.join(missing)}. Send it again, complete."


# %%
check("repair-feedback", feedback)

# %% [markdown]
# We put it in front of your dispatcher, and try the same careless model on the same service.


# %%
def helpful(call: Call, tools: dict) -> str:
    problem = feedback(call, tools[call.name]) if call.name in tools else None
    return problem or dispatch(call, tools)


for result in careless_run(helpful, OrderDesk(), quirks.malformed_arguments()).results:
    print(result.call, "->", result.text)

# %% [markdown]
# Every first try is wrong, and every second try is right. This is **self-correction**.
#
# This shows a mechanism only: the toy is built to repair a call when the error names the fault. A
# real model may guess the fault from a bare 400, or ignore a good message. In the CRITIC paper
# (Gou et al., 2023), real models checked their output with tools, such as a search engine, and then
# revised it. Their results improved, and the authors stress that this needed *outside* feedback.
#
# `AgentLoop`'s own dispatcher does what your two functions do, and it also checks types. The next
# runs use it.
#
# ## The error that nobody raises
#
# Our next model invents a product code, once. We give it two order desks. The first accepts any
# code, and the second checks each code against its list. Which run will show more errors? Which
# will do more harm?


# %%
def run_with(desk: OrderDesk, *habits: Callable, task: str = lamps) -> AgentLoop:
    agent = AgentLoop(ToyLLM(quirks=habits).client(), desk.tools, max_turns=15)
    agent.run(task)
    return agent


easy, strict = OrderDesk(validate=False), OrderDesk(validate=True)
runs = [run_with(place, quirks.invented_identifier()).trace for place in (easy, strict)]
choices = {
    "Accepts any code": ("No errors. Compare the codes in turns 1 and 2.", runs[0]),
    "Checks the code": ("One error, in turn 2.", runs[1]),
}
knock_out(choices, prompt="The desk:")

# %% [markdown]
# At the first desk, one invented code went through four calls: stock, price, order and shipping.
# Each result repeated the code, so it looked more certain with every turn. This is a **cascade**: a
# mistake that later steps build on. The trace has no error in it, and no lamp will ever arrive.
#
# At the second desk, the same mistake cost one turn. An early error is a good thing. Write tools
# that refuse what they do not recognise.
#
# ## Three kinds of "finished"
#
# Sometimes the work does not get done. Here the courier fails three times, or the task asks for too
# much. Read the three answers. The last model has a quirk.

# %%
unlucky = OrderDesk(courier_failures=3)
claimer = run_with(unlucky, quirks.claiming_success())
agents = {
    "No courier": run_with(OrderDesk(courier_failures=3)),
    "500 lamps": run_with(OrderDesk(), task="Order 500 desk lamps and ship them."),
    "No courier, with a quirk": claimer,
}
table({"Case": c, "Stop": a.trace.stop_reason, "Answer": a.trace.answer} for c, a in agents.items())

# %% [markdown]
# The first two answers are honest, and they ask different things of you.
#
# - **"I failed"** is about this attempt. The same task may work later. Go on from where it
#   stopped, so that nothing is ordered twice.
# - **"This cannot be done"** is about the task. Another try only costs money. Someone must change
#   the request.
#
# The model can choose between them only if its observations say *why* the work stopped.
#
# The third answer is false. And all three runs stopped as `finished`, which means only that the
# model gave an answer. To learn whether the work was done, we must look at the world that the tools
# changed. These are the records behind that third answer:

# %%
for code, product in unlucky.products.items():
    print(code, product)
print("Orders, as (code, quantity):", unlucky.orders)
print("Shipped codes:", unlucky.shipped)

# %% [markdown]
# ### Exercise: Is it really done?
#
# *(8 minutes)* Write `audit`. The task was to order `quantity` of the product called `name`, and
# ship it. `name` is exactly the `.name` of one of the values in `desk.products`, and its key is the
# true code. Return the first verdict that applies:
#
# | Verdict | When |
# |---|---|
# | `"not ordered"` | `desk.orders` has no order with that code |
# | `"wrong quantity"` | The orders with that code do not add up to exactly `quantity` |
# | `"not shipped"` | The code is not in `desk.shipped` |
# | `"done"` | None of the above |
#
# The records may also hold orders for other codes. Ignore them.
#
# ```python
# audit(unlucky, "desk lamp", 3)  # "not shipped"
# ```


# %%
# Exercise: done-evidence
def audit(desk: OrderDesk, name: str, quantity: int) -> str:
    """What the desk's own records say about the task."""
    code = next(code for code, product in desk.products.items() if product.name == name)
    amounts = [amount for ordered, amount in desk.orders if ordered == code]
    if not amounts:
        return "not ordered"
    if sum(amounts) != quantity:
        return "wrong quantity"
    if code not in desk.shipped:
        return "not shipped"
    return "done"


# %%
check("done-evidence", audit)

# %% [markdown]
# Four runs in this lesson ended with an answer that sounded like success. What do the records say?

# %%
desks = {
    "Run twice after a crash": desk,
    "Invented code, accepted": easy,
    "Invented code, refused": strict,
    "Claimed success": unlucky,
}
table([{"Run": run, "Audit": audit(place, "desk lamp", 3)} for run, place in desks.items()])

# %% [markdown]
# Only one did the task. A search for errors in the trace would not have told you which: the cascade
# had none, and the good run had one.
#
# A verdict is feedback too. `agent.resume(note)` adds your words to the conversation, and lets the
# same run go on. The courier has had its three failures, so it will now answer.

# %%
verdict = audit(unlucky, "desk lamp", 3)
if verdict != "done":
    claimer.resume(f"That is not done. The records say: {verdict}.")
print(claimer.trace.answer)
print("Audit:", audit(unlucky, "desk lamp", 3))

# %% [markdown]
# ## Stretch: measure your feedback
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# Our careless model made its mistake every time. How much does feedback matter when mistakes are
# rare? To find out, you will write a quirk of your own.
#
# A quirk is only a function. The toy first decides on a `Move`, which is its reply before it is put
# into words. Each quirk receives that move and a random number generator, `rng`. It returns the
# move to make instead. A move cannot be changed, so we ask it for a changed copy.

# %%
order = Call("place_order", kwargs={"code": "PX-7198", "quantity": 3})
move = Move("Now I can order.", calls=(order,))
print(move.arguments)
print(move.with_arguments({"quantity": 3}).calls[0])

# %% [markdown]
# ### ✦ Exercise: A quirk of your own
#
# *(7 minutes)* Write the quirk `incomplete`. With probability `rate`, it leaves out one of the
# move's arguments, chosen at random. Otherwise it returns the move as it is. A move with no
# arguments, such as a final answer, never changes.
#
# Make every random choice with `rng`, so that a failure can be repeated exactly. `rng.random()`
# gives a number from 0 up to 1, and `rng.choice(a_list)` picks one item. `move.arguments` is a new
# dictionary each time that you read it.
#
# ```python
# incomplete(move, Random(0), rate=1).arguments  # {"code": "PX-7198"} or {"quantity": 3}
# incomplete(move, Random(0), rate=0).arguments  # {"code": "PX-7198", "quantity": 3}
# ```


# %%
# Exercise: incomplete-quirk
def incomplete(move: Move, rng: Random, rate: float) -> Move:
    """The move; but with probability `rate`, one of its arguments is left out."""
    arguments = move.arguments
    if arguments and rng.random() < rate:
        del arguments[rng.choice(list(arguments))]
    return move.with_arguments(arguments)


# %%
check("incomplete-quirk", incomplete)

# %% [markdown]
# Now we put your quirk into the toy, where `partial` fills in its `rate`. We try both dispatchers
# 20 times at each of three rates.


# %%
def shipped(dispatch: Callable, rate: float) -> int:
    desks = [OrderDesk() for _ in range(20)]
    for seed, desk in enumerate(desks):
        careless_run(dispatch, desk, partial(incomplete, rate=rate), seed)
    return sum(bool(desk.shipped) for desk in desks)


# %%
ways = {"400 Bad Request": dispatch, "Your feedback": helpful}
scores = {way: {f"{r:.0%}": shipped(ways[way], r) for r in (0.1, 0.3, 0.5)} for way in ways}
title = "The same mistakes, with two error messages"
plot_bars(scores, xlabel="Share of incomplete calls", ylabel="Orders shipped, of 20", title=title)

# %% [markdown]
# The task needs five good calls, so without feedback even a low rate loses many runs.
#
# ## Stretch: when the model's service fails
#
# When a request to the model fails, your program must decide what to do, from the status:
#
# | Status | Meaning | What to do |
# |---|---|---|
# | 429 | Too many requests | Wait, and send it again |
# | 500 and above | The service has a problem | Wait, and send it again |
# | 400, 401, 404 | The request, key or model name is wrong | Raise. It would only fail again |
#
# Backoff gives a busy service time to recover. A service may also say how many seconds to wait, in
# a *header* (a named field of its response) called `Retry-After`. The `openai` library does all
# this for you, and makes three attempts. We switch that off to see the error.

# %% tags=["setup"]
from openai import APIStatusError


# %%
def busy_request() -> Callable:
    outage = quirks.rate_limited(1.0, retry_after=3)
    client = ToyLLM(quirks=[outage]).client(max_retries=0)
    messages = [{"role": "user", "content": "What is 2 + 2?"}]
    return partial(client.chat.completions.create, model="toy", messages=messages)


# %%
request = busy_request()
try:
    request()
except APIStatusError as error:
    print(error.status_code, repr(error.response.headers.get("retry-after")))

# %% [markdown]
# ### ✦ Exercise: Backoff
#
# *(12 minutes)* Write `with_backoff`. It calls `request()` at most `tries` times, and returns the
# first result. When a call raises `APIStatusError`:
#
# - If the status is not 429 and is below 500, or if this was the last try, raise that error
#   at once.
# - Otherwise wait, by calling the `sleep` that is passed in, and try again.
#
# Wait 1 second after the first try, 2 after the second, 4 after the third, and so on. But if the
# error has a `Retry-After` header that is a whole number, wait for that many seconds instead. The
# header may be absent, or it may hold a date. Then use your own wait.
#
# ```python
# with_backoff(request, sleep)
# # If request gives 500, then 429 with Retry-After "7", then 500, and then works:
# # sleep(1), sleep(7), sleep(4), and the result is returned.
# ```


# %%
# Exercise: retry-backoff
def with_backoff(request: Callable, sleep: Callable[[float], None], tries: int = 5):
    """The result of request(), tried again after a wait if the service is busy or broken."""
    for attempt in range(tries):
        try:
            return request()
        except APIStatusError as error:
            temporary = error.status_code == 429 or error.status_code >= 500
            if not temporary or attempt == tries - 1:
                raise
            header = error.response.headers.get("retry-after", "")
            sleep(int(header) if header.isdecimal() else 2**attempt)


# %%
check("retry-backoff", with_backoff)

# %% [markdown]
# In a real program you would pass `time.sleep`. Here we only print each wait. This service always
# asks for 3 seconds, so the waits do not grow.

# %%
response = with_backoff(busy_request(), sleep=lambda seconds: print(f"Wait {seconds} seconds."))
print(response.choices[0].message.content)

# %% [markdown]
# Always limit the tries. A service may also answer 429 when your account has no money left, and no
# wait will repair that. When `openai` gives up, `AgentLoop` raises the error but keeps the run. You
# can call `agent.resume()` later, and nothing is ordered twice.
#
# ## Optional: a real model
#
# Here the courier never answers. How many times does a real model try, and does it admit that it
# failed? `connect()` gives the toy until you name another model, as in lesson 01.

# %%
from reactkit import connect

llm, place = connect(), OrderDesk(courier_failures=99)
run = AgentLoop(llm.client, place.tools, model=llm.model, settings=llm.settings).run(lamps)
print(run.summary(), run.answer, f"Shipped: {place.shipped}", sep="\n")

# %% [markdown]
# ## Recap
#
# Who should hear about a tool's error? The model, because it knows what is done and what is left.
#
# - Every error from a tool becomes an observation, a 400 included. Only the person's Stop gets
#   through.
# - An error message is a prompt. Say what was wrong, and whether another try can help.
# - A tool that accepts a bad value starts a cascade. An early error is cheaper.
# - "Done" is a claim. Check it against records that the model did not write.
#
# Our loop still finds each call by parsing free text. In lesson 07 the model's service takes over
# that job.

# %% [markdown] tags=["quiz"]
# 1. A *tool* calls a web service and gets status 400. What should the dispatcher do?
#    - [x] Return the error as an observation :: The model wrote the arguments, so the model can
#      change them.
#    - [ ] Wait, and then send the same call again :: A 400 says that the request is wrong. The same
#      request would fail again.
#    - [ ] Raise, and end the run :: That loses the conversation, and does not undo the earlier
#      calls.
# 2. A trace has no errors in it, and the model says "Done". What do you know?
#    - [x] Only that no tool objected to a call :: A tool may accept an invented value. The records
#      show whether the work was done.
#    - [ ] That the task was done :: The cascade had no errors, and it ordered a product that does
#      not exist.
#    - [ ] That every argument came from an earlier observation :: The invented code came from no
#      observation, and nothing noticed.
# 3. Which observation should lead to "This cannot be done", and not to "I failed"?
#    - [x] "We do not sell pianos." :: This is a fact about the task. Another try would get the same
#      answer.
#    - [ ] "The courier did not answer." :: The courier may answer later.
#    - [ ] "The call is missing: quantity." :: The model can repair this on its next turn.
# 4. Why does the dispatcher catch `Exception`, and not everything?
#    - [x] So that the Stop button still ends the run :: `KeyboardInterrupt` is not an `Exception`.
#      If you caught it, the model would read it and go on.
#    - [ ] So that a `TypeError` reaches the programmer :: A `TypeError` is an `Exception`. It
#      becomes an observation.
#    - [ ] So that a failed request to the model is sent again :: That request happens outside the
#      dispatcher.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **backoff**: waiting longer after each failed request, before sending it again.
# - **cascade**: a mistake that no tool refuses, and that later steps build on.
# - **dispatcher**: the code that runs a tool call, and turns whatever happens into an observation.
# - **quirk**: a failure that you can switch on in the ToyLLM, to test a loop against it.
# - **self-correction**: a model repairing its own mistake, after feedback that names the mistake.
#
# ## Further reading
#
# - Gou et al., [CRITIC: Large Language Models Can Self-Correct with Tool-Interactive
#   Critiquing](https://arxiv.org/abs/2305.11738) (2023).
# - `reactkit/agent/dispatch.py` is the library's dispatcher, and `reactkit/toy/quirks.py` has more
#   quirks to test your loop with.
