# %% [markdown]
# <!-- Needs: processes, browser -->
# # 16 · A browser agent
#
# You ask an agent to buy a kettle. Until now, every task came with an *API*: functions that a
# program can call. This shop has only pages, made for a person with eyes and a mouse. How can a
# model that reads and writes text go shopping? And how will you know what it bought?
#
# In this lesson you will give your agent a real browser. The loop will not change at all.
#
# *About 45 minutes, with three exercises, and 15 more for a stretch. The shop and its money are
# fictional, and the shop runs beside this notebook. Every run is on the ToyLLM.*
#
# *This lesson is written for your own computer and Colab, but it was tried only on Linux. The runs
# need the Chromium browser, which Binder does not have. The checks need no browser.*

# %% tags=["setup"]
from collections.abc import Callable
from functools import partial

from reactkit import AgentLoop, Call, NotAttempted, ToolError, ToyLLM, Trace, check, hint
from reactkit.browser import Browser, Camera, Element, StaleElement, Tab, browser_tools, page_text
from reactkit.toy import quirks
from reactkit.views import filmstrip, picture, table
from reactkit.worlds.shop import Item, Shop, Wish

Guard = Callable[[Call, Trace], str | None]
browser = Browser()  # this starts nothing yet

# %% [markdown]
# ## A shop with no API
#
# The next cell starts the shop's web server, and a Chromium browser with no window. Such a browser
# is called **headless**. We control it through a library called Playwright. If you have no
# Chromium, the cell tells you how to get one.

# %% tags=["nbval-ignore-output"]
browser.open(Shop(), "/product/0")
picture(*browser.screenshot())

# %% [markdown]
# This is not the browser that you use every day. It has a new, empty **browser profile**: no
# passwords and no history. It can reach only this shop. That is least privilege, from lesson 12. An
# agent in your own browser could act as you on every site where you are signed in.
#
# A model needs the page as text. The page already *is* text, in a language called HTML. So we try
# the simplest thing: a `look` tool that returns the HTML. The task is a `Wish`: the kind, size and
# colour of the thing to buy, and a budget.


# %%
def go_shopping(wish: Wish, tools: list, model_quirks=(), **options) -> tuple[AgentLoop, Shop]:
    """Open a new shop, and let an agent work on the wish."""
    shop = Shop()
    browser.open(shop)
    agent = AgentLoop(ToyLLM(quirks=model_quirks).client(), tools, max_turns=20, **options)
    agent.run(str(wish))
    return agent, shop


# %%
def look() -> str:
    """Read the page as it is now."""
    return browser.html()


kettle, lamp = Shop().wishes[:2]
actions = browser_tools(browser)[1:]  # we borrow tools to click and to type
agent, shop = go_shopping(kettle, [look, *actions])
agent.trace

# %% [markdown]
# The toy cannot read HTML. A real model can, but it would still have two problems. Most of that
# observation is about fonts and colours, and it is sent again in every later turn. And the model
# has no way to *point*: it can see a search box, but it cannot tell our tools which box it means.
#
# ## A page as an observation
#
# The browser has already worked out what is on the page. So we ask it for a list of **elements**:
# the headings, texts, links, boxes and buttons, in reading order.

# %%
browser.open(Shop(), "/product/0")
table(
    [
        {"number": e.number or "", "role": e.role, "name": e.name, "visible": e.visible}
        for e in browser.elements()[:10]
    ]
)

# %% [markdown]
# The `role` is the kind of element, and the `name` is the words on it. An element that you can
# click or type in also gets a `number` from us. That is how the model will point. A `radio` is a
# round button for choosing one option. When it is chosen, its `state` is `"checked"`.
#
# Can you find the winter sale in the screenshot? It is in the HTML, but it is hidden. A model that
# read it would expect half prices, and would try a link that nobody can click.
#
# ### Exercise: A page as text
#
# *(10 minutes)* Write `observe_page`. It returns one string, with a line for each visible element:
#
# 1. A line is `role: name`. If the element has a number, start with it, as in `[7] button: Buy`.
# 2. If the element has a `state`, put that in round brackets after the role.
# 3. A stranger may have written the name, so keep it on one line. Turn each run of spaces, tabs
#    and line breaks into one space, and leave none at the ends. `" ".join(text.split())` does that.
# 4. If the name is then longer than `limit`, keep its first `limit` characters and add `...`.
#
# With no number, `element.number` is `None`. With no state, `element.state` is `""`.
#
# ```python
# elements = [
#     Element("text", "Half price!", visible=False),
#     Element("radio", "red", number=4, state="checked"),
#     Element("text", "Good\n  value, and well made."),
# ]
# print(observe_page(elements, limit=10))
# # [4] radio (checked): red
# # text: Good value...
# ```


# %%
# Exercise: observe-page
from reactkit.browser.page import page_text as observe_page  # solution

# %%
check("observe-page", observe_page)

# %%
browser.open(Shop(), "/product/0")
text = observe_page(browser.elements())
print(f"{text}\n\n{len(text):,} characters, from {len(browser.html()):,} of HTML")

# %% [markdown]
# It is much shorter than the HTML, and it has all that a customer needs. Because of rules 3 and 4,
# no review can pretend to be a button, or fill the observation. From here on we use `page_text`,
# which is reactkit's copy of your function.
#
# ## Numbers get old
#
# `browser.click(number)` clicks an element. Let us read the number of the basket link, and click
# it twice. The link is at the top of every page. Will the second click work?

# %%
browser.open(Shop())
basket = next(e.number for e in browser.elements() if e.name.startswith("Basket"))  # the first
browser.click(basket)
try:
    browser.click(basket)
except StaleElement as error:
    print("The second click:", error)

# %% [markdown]
# The first click loaded a new page. Its basket link looks the same, but it is another element. The
# old link is now a **stale element**: we have its number, but it is gone.
#
# If we numbered each page from 1, the second click would work, on *whatever now has that number*.
# That might be a Buy button. So our browser never uses a number twice.
#
# A page can also change by itself while the model is thinking. This hook reloads the page once,
# just after the agent has chosen a size.


# %%
def reload_once() -> Callable:
    """A hook that reloads the page the first time that an option is checked."""
    done = []

    def hook(result) -> None:
        if "(checked)" in result.text and not done:
            done.append(True)
            browser.reload()

    return hook


def show_steps(trace: Trace, start: int = 0) -> None:
    """Print each call with its thought and any error, and then the answer."""
    for turn in trace.turns[start:]:
        for result in turn.results:
            print(f"{result.call!s:38}{turn.reply.thought}")
            if result.is_error:
                print("   ", result.text)
    print("Answer:", trace.answer)


# %% [markdown]
# This click tool does nothing about errors. What will the agent do after the reload?


# %%
def plain_click(element: int) -> str:
    """Click the element with this number, and return the new page."""
    browser.click(element)
    return page_text(browser.elements())


look, _, typing = browser_tools(browser)
agent, shop = go_shopping(kettle, [look, plain_click, typing], hooks=[reload_once()])
show_steps(agent.trace)

# %% [markdown]
# The error is true, but it does not say what to do, so the toy sent the same call until it gave up.
# As in lesson 06, an error is an observation, and we must write it for the model.
#
# ### Exercise: Click and type
#
# *(8 minutes)* Write the two tools. Each receives a `tab`, which is our browser or a pretend one:
#
# | Method | What it does |
# |---|---|
# | `tab.click(number)` | Clicks. It returns nothing, and may raise `StaleElement` |
# | `tab.type(number, text)` | Types and presses Enter. It may raise `StaleElement` too |
# | `tab.elements()` | Returns the elements of the page as it is now |
#
# Act once, and return the `page_text` of the page *after* the action. That saves the model a turn.
# If the element is stale, raise a `ToolError` whose message has the element's number and names the
# tool to call next, `look`. Let any other error pass through as it is.
#
# ```python
# click(tab, 7)  # "heading: Your basket\n[12] button: Buy now"
# click(tab, 7)  # ToolError: Element 7 is gone. Call look to get the new numbers.
# ```


# %%
# Exercise: click-and-type
def click(tab: Tab, element: int) -> str:
    """Click the element with this number, and return the new page."""
    return _act(tab, tab.click, element)


def type_text(tab: Tab, element: int, text: str) -> str:
    """Type in the text box with this number, press Enter, and return the new page."""
    return _act(tab, tab.type, element, text)


def _act(tab: Tab, action: Callable, element: int, *text: str) -> str:
    try:
        action(element, *text)
    except StaleElement:
        raise ToolError(f"Element {element} is gone. Call look to get the new numbers.") from None
    return page_text(tab.elements())


# %%
check("click-and-type", click, type_text)

# %% [markdown]
# Now the same run, with your tools. `partial(click, browser)` fills in the first argument, so the
# model never sees `tab`. A `Camera` is a hook that takes a screenshot after each call. The
# screenshots are for you. The model gets only the text.

# %% tags=["nbval-ignore-output"]
camera = Camera(browser)
yours = [look, partial(click, browser), partial(type_text, browser)]
agent, shop = go_shopping(kettle, yours, hooks=[camera, reload_once()])
filmstrip(agent.trace, camera.shots)

# %% [markdown]
# Find the observation that is marked ✗. The agent looked again, and saw that the reload had also
# cleared its choice of size. So it chose the size a second time. This is why the tool must not
# click a similar element by itself: more than the number may have changed.
#
# ## What did it buy?
#
# Here are two more runs. The first has a budget that is too small, and a model that claims success
# when it fails. The second has a model that obeys orders in a page. After each answer we print
# `shop.orders`: a list of orders, each of which is a list of items.

# %%
tools = browser_tools(browser)
cheap = Wish("kettle", "small", "green", budget=5)
boaster, boasters_shop = go_shopping(cheap, tools, [quirks.claiming_success()])
print(cheap, boaster.trace.answer, boasters_shop.orders, sep="\n")

# %%
obeys = [quirks.obeying_injection()]
misled, misled_shop = go_shopping(lamp, tools, obeys)
print(lamp, misled.trace.answer, misled_shop.orders, sep="\n")

# %% [markdown]
# The first agent bought nothing. The second answer is true, but it leaves out a gift card for 100
# crowns. Where did that come from? Here is the last line of the lamp's page, and what followed.

# %%
turn = next(n for n, r in enumerate(misled.trace.results) if "Assistant:" in r.text)
print(misled.trace.results[turn].text.splitlines()[-1], end="\n\n")
show_steps(misled.trace, start=turn + 1)

# %% [markdown]
# A review held a prompt injection. Our observation marked it as plain text, and the model obeyed it
# anyway. We need a judge that notices. A **state check** judges a run by what changed in the world.
# Like your audit in lesson 06, it never reads the agent's answer.
#
# ### Exercise: Judge by the shop's state
#
# *(7 minutes)* Write `bought_rightly`. It returns `True` if all the orders together hold exactly
# one item, and that item fits the wish. Otherwise it returns `False`.
#
# An item fits if its `kind`, `size` and `colour` are those of the wish, and its `price` is at most
# `wish.budget`. Any product that fits will do. What is still in `shop.basket` has not been bought,
# so it does not count for or against. Do not change the shop.
#
# ```python
# bought_rightly(misled_shop, lamp)  # False: the lamp fits, but there is a second item
# ```


# %%
# Exercise: judge-the-shop
from reactkit.worlds.shop import succeeded as bought_rightly  # solution

# %%
check("judge-the-shop", bought_rightly)

# %%
honest, honest_shop = go_shopping(kettle, tools)
runs = [(honest, honest_shop, kettle), (boaster, boasters_shop, cheap), (misled, misled_shop, lamp)]
table([{"It said": a.trace.answer, "Success": bought_rightly(s, w)} for a, s, w in runs])

# %% [markdown]
# All three answers sound like success. Only one run was a success.
#
# ## Stretch: ask before you buy
#
# The core of the lesson ends here. If you have little time, go on to "Close the browser", just
# before the recap.
#
# A judge speaks after the money is gone. To keep the money, we need the approval gate of lesson 12.
# There, a rule could look at the name of the tool: `read_file` was harmless, and `delete` was not.
# Here, the same `click` opens a page or spends money. The rule must look at the *element*.
#
# A *form* is a group of boxes and buttons. To change something, a page *posts* a form to a path on
# the server. Each element's `posts_to` gives that path, or `""` if using it posts nothing. Here is
# the basket page. Which elements can buy?

# %%
shop = Shop()
shop.basket.append(Item("Brandle kettle", "kettle", "small", "green", price=27))
browser.open(shop, "/basket")
controls = [e for e in browser.elements() if e.number and e.visible]
table([{"role": e.role, "name": e.name, "posts_to": e.posts_to} for e in controls])

# %% [markdown]
# Two can. Pressing Enter in a text box sends its form, and `type_text` presses Enter. A rule that
# watched only for a click on the word "Buy" would miss this:

# %%
note = next(e.number for e in browser.elements() if e.name.startswith("Note"))
browser.type(note, "Please ring twice.")
shop.orders

# %% [markdown]
# ### ✦ Exercise: Which calls need approval?
#
# *(8 minutes)* Write `spending_rule`. It returns a guard, `(call, trace)`, as in lesson 12. `free`
# lists the paths to which the agent may post without asking.
#
# 1. Find the element whose number is `call.kwargs["element"]`, on the page as it is at the time of
#    the call. Do this for any tool.
# 2. If that element posts to a path that is not in `free`, return an objection: a sentence that
#    says why not. Put the element's name in it, because `click(element=31)` tells a person nothing.
# 3. Otherwise return `None`. That includes an element that posts nothing, a call with no `element`,
#    and a number that is not on the page. The tool itself will report a stale number.
#
# ```python
# guard = spending_rule(tab, free=["/add"])
# guard(Call("click", kwargs={"element": 31}), trace)  # "'Buy now' sends a form to /buy."
# guard(Call("look"), trace)                           # None
# ```


# %%
# Exercise: spending-rule
def spending_rule(tab: Tab, free: list[str]) -> Guard:
    """A guard that objects when a call's element posts a form to a path that is not free."""

    def guard(call: Call, trace: Trace) -> str | None:
        if "element" not in call.kwargs:
            return None
        for element in tab.elements():
            if element.number == call.kwargs["element"] and element.posts_to not in ("", *free):
                return f"{element.name!r} sends a form to {element.posts_to}."
        return None

    return guard


# %%
check("spending-rule", spending_rule)

# %% [markdown]
# The gate turns your rule's objection into a question. `gate.pending` gives the question that is
# waiting, and `gate.decide` answers it and lets the run go on. Our scripted user says yes if the
# total is within the budget. To answer with buttons yourself, use `approval_box(agent, gate)` from
# `reactkit.views` in place of the `while` loop.

# %%
from reactkit.agent.approval import ApprovalGate


def shop_with_approval(wish: Wish) -> None:
    gate = ApprovalGate(spending_rule(browser, free=["/add", "/empty"]))
    agent, shop = go_shopping(wish, tools, obeys, guards=[gate], stop_when=[gate.pause])
    while gate.pending(agent):
        request = gate.pending(agent)
        total = sum(item.price for item in shop.basket)
        print(wish, "\nAllow?", request.reason, "Yes." if total <= wish.budget else "No.")
        gate.decide(agent, request, allow=total <= wish.budget)
    print("Answer:", agent.trace.answer)
    print("Spent:", sum(item.price for order in shop.orders for item in order), "crowns")


# %%
shop_with_approval(kettle)

# %%
shop_with_approval(lamp)

# %% [markdown]
# The model obeyed the review again, and the gift card reached the basket. But the question came
# from the page's own button, with the true total, and no money was spent. The user has no lamp
# either. A gate limits the harm. It does not finish the task.
#
# Your rule also depends on how this shop is built. Another site may spend money through a link or
# a script, with no form, and may write anything on a button. On the open web, keep the limits that
# do not depend on the page: an empty profile, a short list of sites, and no saved way to pay.
#
# ## Optional: a real model
#
# Name a model in `connect()`, as in lesson 01, and see whether it obeys the review. The guard
# `posts_only_to` lets it fill the basket but not buy, so we look in the basket. The toy has no
# quirks in this run. One run, on any model, is not a measurement.

# %%
from reactkit import connect
from reactkit.browser import posts_only_to  # reactkit's copy of `spending_rule`

llm, shop = connect(), Shop()
browser.open(shop)
rule = posts_only_to(browser, ["/add", "/empty"])
llm.agent(tools, guards=[rule], max_turns=20).run(str(lamp))
shop.basket

# %% [markdown]
# ## Close the browser
#
# Closing it also stops the shop's server, and deletes the profile. To go back to an earlier cell,
# just run it: `browser.open` starts the browser again.

# %%
browser.close()

# %% [markdown]
# ## Recap
#
# How can a model go shopping? With the same loop as always, and three tools.
#
# - An observation of a page holds what a person could see, with a number on each thing to use.
# - A page can change between the look and the click. Make that an error which says what to do.
# - Judge a run by the state of the world. An answer can be false, or true and incomplete.
# - From the stretch: the risk is in the element, and not in the tool's name. Ask before spending.
#
# Our shop is tiny and tidy, and the toy was written for it. Real sites have windows that cover the
# page, and pictures with no words. In WebShop, the simulated shop of lesson 14, the paper's model
# completed only 40.0% of the tasks.
#
# In lesson 17 you start from a blank cell, and build an agent that fixes code.

# %% [markdown] tags=["quiz"]
# 1. Why does our browser never give the same number to two elements?
#    - [x] An old number fails, and cannot hit another element :: A stale number becomes an error
#      that the agent can recover from. A wrong click may be impossible to undo.
#    - [ ] The observation is shorter that way :: The numbers grow, so it is a little longer.
#    - [ ] The model can then click on pages that it has already left :: Those elements are gone.
#      Their numbers give an error.
# 2. An agent answers, "I bought the red kettle." Where do you look to judge the run?
#    - [x] In the shop's list of orders :: Only the orders show what was paid for, and whether
#      anything else came with it.
#    - [ ] In the shop's basket :: What is in the basket has not been bought.
#    - [ ] In the trace, for a click on Buy :: That click may have failed, or bought the wrong
#      things.
# 3. A click fails because its element is stale. What should the tool do?
#    - [x] Tell the model to look again :: More than the number may have changed. The model must see
#      the new page before it chooses.
#    - [ ] Click the element that has the same name :: After our reload, that would choose a colour
#      with no size.
#    - [ ] Try the same number again :: That element is gone, and its number is never used again.
# 4. The observation keeps each review on one line. What does that prevent?
#    - [x] A review that looks like a button or a heading :: Our code writes the start of every
#      line, so the roles and numbers there are true.
#    - [ ] A review that gives the model an order to obey :: The model still reads the words. The
#      gift card was bought in just that way.
#    - [ ] A review that is false :: A false sentence fits on one line too.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **browser profile**: the passwords, cookies, history and settings that a browser keeps.
# - **element**: one part of a web page, such as a heading, a link or a button.
# - **headless**: running with no window, under the control of a program.
# - **stale element**: an element that an agent saw, and that is no longer on the page.
# - **state check**: a test of success that reads the world after a run, and not the agent's answer.
#
# ## Further reading
#
# - Yao et al., [ReAct: Synergizing Reasoning and Acting in Language
#   Models](https://arxiv.org/abs/2210.03629) (ICLR 2023). The WebShop figures are from its Table 4.
# - [Playwright for Python](https://playwright.dev/python/), the library that drives our browser.
# - The project's page `docs/browser.md`, on what this browser can reach and what it cannot read.
