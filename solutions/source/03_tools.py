# %% [markdown]
# # 03 · Tools
#
# We give an agent a calculator and ask it for 2^10. It uses the calculator correctly, and it
# answers 8. Whose mistake is that?
#
# An agent can be no better than its tools. In this lesson you write one of your own. Then you put
# three parts between it and the model: a registry, a check of the input, and a formatter.
#
# *About 45 minutes, with three exercises, and 40 more for two stretch sections. Every run is on the
# ToyLLM, so it shows a mechanism only.*

# %% tags=["setup"]
import ast
import json
import math
import operator
from collections.abc import Callable
from inspect import Parameter, signature

from reactkit import AgentLoop, NotAttempted, ToolError, ToyLLM, check, hint, parse_reply
from reactkit.views import side_by_side, table
from reactkit.worlds import Encyclopedia, KVStore

client = ToyLLM().client()

# %% [markdown]
# ## A calculator in one line
#
# Python's `eval` runs a string as code, so it looks like a free calculator. We offer it with two
# more tools, `kv_store.set` and `kv_store.get`. They belong to a *key-value store*, which keeps
# values under names.


# %%
def quick_calculator(expression: str) -> float:
    """Work out an arithmetic expression."""
    return eval(expression)


task = "Compute 2^10, store it under total, then read it back."
AgentLoop(client, {"calculator": quick_calculator, **KVStore().tools}).run(task)

# %% [markdown]
# Two to the power of ten is 1024. But in Python, `^` does not mean "to the power of". It is an
# operation on bits, called *exclusive or*, and it gives 8.
#
# Nothing raised an error. The model believed the tool, stored the wrong number, and read it back.
# **A tool must read its input as the model meant it, or refuse.**
#
# `eval` has a worse fault. It runs *any* Python expression, with all the rights of your program.
# Here are two harmless ones. The password is pretend.

# %%
PASSWORD = "swordfish"

print(quick_calculator("PASSWORD"))
print(quick_calculator("__import__('string').ascii_lowercase"))

# %% [markdown]
# Our calculator has read a variable and imported a module. In the same way it could import a module
# that deletes files, or one that sends your keys to a stranger. The model writes this string, and a
# page that the model has read can tell it what to write. **Never pass a model's text to `eval`.**
#
# reactkit's `calculator` knows arithmetic, and refuses everything else with a `ToolError`.

# %%
from reactkit import calculator

for expression in ["2^10", "15% of 240", "PASSWORD", "9**9**9"]:
    try:
        print(expression, "->", calculator(expression))
    except ToolError as error:
        print(expression, "-> ToolError:", error)

# %% [markdown]
# ## A description is a prompt
#
# The model never sees the code of a tool. It sees one line, with a name, the parameters and a
# description. Here is the good calculator behind a useless line. Will the model find it?


# %%
def tool_7(text: str) -> float:
    """A useful helper."""
    return calculator(text)


before = AgentLoop(client, [tool_7]).run("What is 2^10?")
tool_7.__doc__ = "Work out an arithmetic expression."
after = AgentLoop(client, [tool_7]).run("What is 2^10?")
side_by_side({"A useful helper.": before, tool_7.__doc__: after})

# %% [markdown]
# We changed no code, only one sentence of the prompt. The toy only matches words, and a real model
# reads far better. But no model can use a fact that the line does not give.
#
# So write a description as you would for a new colleague. Say what the tool does, what to pass, and
# what comes back. Here are five examples. `search` and `lookup` read a fictional encyclopedia.

# %%
encyclopedia = Encyclopedia()
functions = {"calculator": calculator, **KVStore().tools, **encyclopedia.tools}
rows = []
for name, function in functions.items():
    rows.append({"Tool": name, "Description": function.__doc__})
table(rows)

# %% [markdown]
# Now write one yourself. Some values are for the model to choose, and others are not.
#
# > **Python you need: a function that makes a function.** The inner function can use the
# > parameters of the outer one. Whoever calls the inner function cannot set them.
# >
# > ```python
# > def make_greeter(greeting):
# >     def greet(name: str) -> str:
# >         """Greet a person by name."""
# >         return f"{greeting}, {name}."
# >
# >     return greet  # no brackets: we return the function itself
# > ```
#
# ### Exercise: A tool of your own
#
# *(7 minutes)* Write `make_postage_tool`. It returns a tool that gives the postage for a parcel.
# The model chooses the weight, but it must not choose the price.
#
# - The tool has one parameter, with the type hint `int`: the weight in grams.
# - It returns the postage in cents, which is the weight times `cents_per_gram`.
# - A parcel weighs from 1 to 2000 grams. For any other weight, raise a `ToolError` whose message
#   gives that range.
# - Its docstring lets the model answer "What is the postage for a parcel of 300 grams?" The check
#   hides the name of your tool. The toy knows few words, so use those of the question.
#
# ```python
# tool = make_postage_tool(2)
# tool(300)   # 600
# tool(5000)  # raises ToolError
# ```


# %%
# Exercise: own-tool
def make_postage_tool(cents_per_gram: int) -> Callable:
    """Return a tool that a model can find, call and understand."""

    def postage(grams: int) -> int:
        """Get the postage in cents for a parcel, from its weight in grams."""
        if not 1 <= grams <= 2000:
            raise ToolError(f"A parcel must weigh from 1 to 2000 grams, not {grams}.")
        return grams * cents_per_gram

    return postage


# %%
check("own-tool", make_postage_tool)

# %% [markdown]
# Nobody taught the toy about parcels. Can it pick your tool from among six?

# %%
six_tools = {**functions, "postage": make_postage_tool(2)}
AgentLoop(client, six_tools).run("What is the postage for a parcel of 300 grams?")

# %% [markdown]
# ## The registry
#
# In lesson 01 your loop kept its tools in a dictionary. If the model writes `Calculator` for
# `calculator`, that raises `KeyError`, although the meaning is clear. And when a name is really
# wrong, the error does not say which names are right.
#
# A **tool registry** is the one place that knows the tools. It writes the tool list for the prompt
# and it runs the calls, so the two always agree.
#
# > **Python you need: classes.** A class keeps data together with the functions that use it, which
# > are called *methods*. Each method receives the object as `self`. `__init__` runs when the object
# > is made, and every other method can use what it stores in `self.tools`.
# >
# > In `call` below, `*args` and `**kwargs` collect the other arguments, and
# > `function(*args, **kwargs)` passes them on. The `/` lets a tool have a parameter called `name`.
#
# ### Exercise: A tool registry
#
# *(12 minutes)* Complete `MyRegistry`. Letter case never matters when it compares names.
#
# - `add` stores a function under a name. If that name is taken, it raises `ValueError`, so that no
#   tool is replaced by accident.
# - `describe` returns one line for each tool. The line holds the name as it was given to `add`,
#   then `signature(function)` (its parameters), and then `function.__doc__` (its docstring).
# - `call` runs a tool and returns its result. For an unknown name, it raises a `ToolError` that
#   lists the names of all the tools. An error from inside a tool passes through unchanged.
#
# ```python
# registry = MyRegistry()
# registry.add("calculator", calculator)
# registry.describe()
# # "- calculator(expression: str) -> int | float: Work out..."
# registry.call("Calculator", "2^10")  # 1024
# registry.call("abacus", "2^10")
# # ToolError: No such tool. Choose from: calculator.
# ```


# %%
# Exercise: tool-registry
class MyRegistry:
    """The tools that a model may call, found by name."""

    def __init__(self) -> None:  # given
        self.tools = {}  # you choose what its keys and values are

    def add(self, name: str, function: Callable) -> None:
        """Register a function under a name that is not yet taken."""
        if name.lower() in self.tools:
            raise ValueError(f"There is already a tool named {name}.")
        self.tools[name.lower()] = (name, function)

    def describe(self) -> str:
        """The tool list for a prompt, with one line for each tool."""
        return "\n".join(f"- {name}{signature(f)}: {f.__doc__}" for name, f in self.tools.values())

    def call(self, name: str, /, *args: object, **kwargs: object) -> object:
        """Run the tool with this name, and return its result."""
        if name.lower() not in self.tools:
            names = ", ".join(known for known, _ in self.tools.values())
            raise ToolError(f"No tool is named {name}. Choose from: {names}.")
        _, function = self.tools[name.lower()]
        return function(*args, **kwargs)


# %%
check("tool-registry", MyRegistry)

# %% [markdown]
# ## Check what goes in
#
# Python does not enforce type hints. Suppose that a model puts quotes around a number. What will
# this tool return?


# %%
def price(grams: int, express: bool = False) -> int:
    """Get the price in cents to send a parcel."""
    return grams * (4 if express else 2)


print(price("300"))
print(price(300, express="no"))

# %% [markdown]
# `"300" * 2` repeats the text. And `"no"` counts as true, like any string that is not empty, so the
# customer pays the express price, 1200. As with 2^10, there is a wrong result and no error.
#
# To catch this, we write down what the tool accepts. Such a description is a **schema**. The usual
# form is *JSON Schema*. reactkit's `ToolRegistry` makes one from the type hints.

# %%
from reactkit import ToolRegistry

schema = ToolRegistry([price])["price"].parameters
schema

# %% [markdown]
# `properties` gives the type of each parameter. `required` lists those that have no default.
# `additionalProperties` is false, so no other name is allowed. To test the arguments against the
# schema, before the tool runs, is called **validation**.
#
# reactkit's registry validates every call. If a value has only one sensible meaning, it converts
# the value, and that saves a turn. It refuses the rest.

# %%
registry = ToolRegistry([price])
print(registry.call("price", "300", express="no"))
try:
    registry.call("price", "heavy")
except ToolError as error:
    print(error)

# %% [markdown]
# ## Shape what comes out
#
# A tool can return any Python value, but a model reads only text. So far we have used an f-string.
# Here is what that gives for three results.

# %%
for value in [None, {"open": True, "owner": None}, encyclopedia.pages]:
    observation = f"Observation: {value}"
    print(f"{len(observation):>5,} characters   {observation[:60]}")

# %% [markdown]
# The first is unclear: did the tool work, or did it find nothing? The second is Python, where other
# programs expect JSON. The third is a whole encyclopedia. It would stay in the messages, and we
# would pay for it again in every later turn.
#
# So we need a limit. But look at what a simple cut does.

# %%
bookings = "Booked rooms: 101, 108, 203, 214, 305"
print(bookings[:27])

# %% [markdown]
# This looks like a complete list. A reader would decide that room 214 is free. **If you cut a
# result, say so.** The function that does this work is the **observation formatter**.
#
# ### Exercise: An observation formatter
#
# *(7 minutes)* Write `to_observation`. First turn the value into text:
#
# - `None` and the empty string become `(no output)`.
# - Any other string stays as it is. (`isinstance(value, str)` is true for a string.)
# - Everything else becomes `json.dumps(value)`.
#
# If that text is longer than `limit`, keep its first `limit` characters. After them, add a short
# note that says it was cut, and gives the full length of the text. The words are your choice.
#
# ```python
# to_observation({"open": True}, 100)  # '{"open": true}'
# to_observation(bookings, 27)
# # "Booked rooms: 101, 108, 203 [Cut: 37 characters in all.]"
# ```


# %%
# Exercise: observation-formatter
def to_observation(value: object, limit: int) -> str:
    """A tool's result as text. Past `limit` characters it is cut, and says so."""
    if value is None or value == "":
        return "(no output)"
    text = value if isinstance(value, str) else json.dumps(value)
    if len(text) > limit:
        return f"{text[:limit]} [Cut: {len(text)} characters in all.]"
    return text


# %%
check("observation-formatter", to_observation)

# %% [markdown]
# A cut is the last defence. It is better to design tools that return little, and that let the model
# ask for more. In the ReAct paper, `search` shows only the first five sentences of a page, and
# `lookup` finds one more. Ours do the same, as you will see in lesson 04.
#
# ## All together
#
# `AgentLoop` sends every call through these three steps: find the tool, check the input, and format
# the output. Let us give it our first task again, with tools that we can trust.

# %%
AgentLoop(client, ToolRegistry(functions)).run(task).answer

# %% [markdown]
# ## Stretch: your own validation
#
# The core of the lesson ends here. If you have little time, go on to the recap.
#
# We borrowed the validation and the schema from reactkit. Here you write both. JSON has its own
# names for types. These three are enough for us.

# %% tags=["setup"]
PYTHON_TYPES = {"string": str, "integer": int, "boolean": bool}

# %% [markdown]
# ### ✦ Exercise: Find the faults
#
# *(9 minutes)* Write `find_faults`. It takes a schema and a dictionary of arguments, and returns a
# list with one sentence for each fault. There are three kinds:
#
# - a required parameter is missing;
# - an argument is not in `properties`;
# - a value has the wrong type. Do not convert it. `True` is not an integer, and `1` is not a
#   boolean.
#
# The words and the order are your choice. But each sentence must name its parameter, and a sentence
# about a type must give the JSON type that is needed. Report every fault, because each new try
# costs the model a turn. If a tool has no required parameters, its schema may have no `required`
# key.
#
# ```python
# find_faults(schema, {"grams": 300})  # []
# find_faults(schema, {"express": "no", "colour": 1})
# # ["grams is missing.",
# #  "express must have the type boolean.",
# #  "colour is not a parameter."]
# ```


# %%
# Exercise: validate-arguments
def find_faults(schema: dict, arguments: dict) -> list[str]:
    """One sentence for each way in which the arguments do not fit the schema."""
    properties = schema["properties"]
    faults = [f"{name} is missing." for name in schema.get("required", []) if name not in arguments]
    for name, value in arguments.items():
        if name not in properties:
            faults.append(f"{name} is not a parameter.")
        elif type(value) is not PYTHON_TYPES[properties[name]["type"]]:
            faults.append(f"{name} must have the type {properties[name]['type']}.")
    return faults


# %%
check("validate-arguments", find_faults)

# %% [markdown]
# Here are your registry, your validation and your formatter in one function. The second call has
# both of the mistakes that gave a wrong price.


# %%
def use(name: str, **arguments: object) -> str:
    """Run one call on the `price` tool, and return the observation."""
    mine = MyRegistry()
    mine.add("price", price)
    faults = find_faults(schema, arguments)
    if faults:
        return "Error: " + " ".join(faults)
    return to_observation(mine.call(name, **arguments), limit=200)


for text in ["Action: Price(grams=300)", 'Action: price(grams="300", express="no")']:
    call = parse_reply(text).calls[0]
    print(use(call.name, **call.kwargs))

# %% [markdown]
# Both silent mistakes are now messages that a model can act on.
#
# Where does the schema come from? One that is written by hand becomes wrong when the function
# changes, so it is better to ask the function. A parameter with no type hint, or with no default,
# has the special value `Parameter.empty` in that place. It prints as `inspect._empty`.

# %%
for name, parameter in signature(price).parameters.items():
    print(name, parameter.annotation, parameter.default)

# %% [markdown]
# ### ✦ Exercise: A schema from a signature
#
# *(10 minutes)* Write `make_schema`. It returns a dictionary with the three keys shown below.
# `required` lists the parameters that have no default, in order, and may be empty.
#
# If a parameter's type hint is missing, or is not in `PYTHON_TYPES`, raise a `TypeError` that names
# the parameter. This is not a `ToolError`, because it is the programmer who must fix it.
#
# ```python
# make_schema(price)
# # {"type": "object",
# #  "properties": {"grams": {"type": "integer"}, "express": {"type": "boolean"}},
# #  "required": ["grams"]}
# ```


# %%
# Exercise: schema-from-signature
def make_schema(function: Callable) -> dict:
    """The JSON Schema of a function's parameters."""
    json_types = {python: name for name, python in PYTHON_TYPES.items()}
    properties, required = {}, []
    for name, parameter in signature(function).parameters.items():
        if parameter.annotation not in json_types:
            raise TypeError(f"{name} needs one of the type hints str, int and bool.")
        properties[name] = {"type": json_types[parameter.annotation]}
        if parameter.default is Parameter.empty:
            required.append(name)
    return {"type": "object", "properties": properties, "required": required}


# %%
check("schema-from-signature", make_schema)

# %% [markdown]
# ## Stretch: a safe calculator
#
# How does reactkit's `calculator` do arithmetic without `eval`? It reads the expression, and then
# works out only the parts that it knows.
#
# > **Python you need: `ast`.** `ast.parse` reads code into a tree, and runs none of it. A number is
# > an `ast.Constant`, with a `value`. `a + b` is an `ast.BinOp`, with a `left`, an `op` and a
# > `right`. `-a` is an `ast.UnaryOp`, with an `op` and an `operand`. Brackets only change the shape
# > of the tree. To work out a node, a function calls itself on the nodes below it.

# %%
tree = ast.parse("2 * (3 + -4)", mode="eval").body  # .body is the top node
print(ast.dump(tree, indent=2))

# %% [markdown]
# We can give a meaning to the nodes that we want, and refuse all others. This table gives the
# function for each operator, as in `OPERATORS[type(tree.op)]`. For powers it has `math.pow`.
# Python's own `**` would work on `9**9**9` for a very long time, but `math.pow` raises
# `OverflowError` at once.

# %% tags=["setup"]
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,  # the minus in -4
}

# %% [markdown]
# ### ✦ Exercise: A calculator without eval
#
# *(15 minutes)* Write `safe_calculator`. It accepts whole and decimal numbers, brackets, and the
# operators in `OPERATORS`. It also reads `^` exactly as it reads `**`.
#
# For anything else, it raises `ToolError`. That includes names, strings, `True`, function calls,
# other operators and text that cannot be parsed. It also includes arithmetic that fails: a division
# by zero, or a power that `math.pow` refuses with `OverflowError` or `ValueError`.
#
# ```python
# safe_calculator("2^10 - 24")  # 1000.0, or 1000
# safe_calculator("PASSWORD")   # raises ToolError
# ```


# %%
# Exercise: ast-calculator
def safe_calculator(expression: str) -> float:
    """Work out an arithmetic expression, such as (17 + 4) * 2^3."""
    try:
        return _work_out(ast.parse(expression.replace("^", "**"), mode="eval").body)
    except (SyntaxError, ZeroDivisionError, OverflowError, ValueError) as error:
        raise ToolError(f"Cannot work this out: {error}") from None


def _work_out(node: ast.expr) -> float:
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](_work_out(node.left), _work_out(node.right))
    if isinstance(node, ast.UnaryOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](_work_out(node.operand))
    raise ToolError(f"{ast.unparse(node)} is not arithmetic. Use numbers and + - * / ^ only.")


# %%
check("ast-calculator", safe_calculator)

# %% [markdown]
# ## Optional: a real model
#
# `connect()` gives the toy until you name another model, as in lesson 01. Here is the useless
# description again. Does a real model give up, try the tool anyway, or do the arithmetic itself?

# %%
from reactkit import connect

llm = connect()
tool_7.__doc__ = "A useful helper."
AgentLoop(llm.client, [tool_7], model=llm.model, settings=llm.settings).run("What is 2^10?")

# %% [markdown]
# ## Recap
#
# Whose mistake was the 8? It was ours. The model asked the right question, and our tool answered a
# different one.
#
# - A model believes its tools. A tool must do what was meant, or refuse with a helpful message.
# - `eval` runs any code. Accept only what you have chosen to allow.
# - A tool's name, parameters and description are a prompt. They are all that the model knows of it.
# - Schema in, string out: find the tool, validate the input, and format the result.
#
# Validation checks the form of a value, and not its truth: it accepts 30 grams when the parcel
# weighs 300. Next, lesson 04 puts the parser, the registry and the formatter in one loop.

# %% [markdown] tags=["quiz"]
# 1. A model never uses your new tool, although its code is correct. What do you examine first?
#    - [x] Its name and its description :: That line is all that the model knows about the tool.
#    - [ ] The comments inside its body :: The model never sees the body of a tool.
#    - [ ] The format of the value it returns :: That matters only after the tool has been called.
# 2. You replace `^` with `**` and then call `eval`. What is still wrong?
#    - [x] The text can still run any Python code :: The arithmetic is now right, but the text can
#      read variables and import modules.
#    - [ ] Nothing, if the prompt allows only arithmetic :: A prompt is a request. It cannot stop
#      the model from writing something else.
#    - [ ] 2^10 still gives 8 :: It now gives 1024. That was the smaller of the two faults.
# 3. `price` needs an integer. Which mistake can validation **not** catch?
#    - [x] `price(grams=30)`, for a parcel of 300 grams :: The value has the right form. A schema
#      cannot know the true weight.
#    - [ ] `price(weight=300)`, with the wrong parameter name :: `weight` is not in the schema, and
#      `grams` is missing.
#    - [ ] `price(grams="heavy")`, with a word :: A string is not an integer, so this is refused.
# 4. Why must a formatter say that it has cut a result?
#    - [x] A part can look like the whole :: The model would treat what is missing as if it did not
#      exist.
#    - [ ] The service refuses text that was cut :: The service cannot tell that it was cut.
#    - [ ] It saves tokens :: The cut saves tokens. The note costs a few, and is worth them.

# %% [markdown] tags=["terms"]
# ## Key terms
#
# - **observation formatter**: the function that turns a tool's result into text of a limited size.
# - **schema**: a description of the arguments that a tool accepts, with their names and types.
# - **tool registry**: the one place that describes the tools to the model and runs them by name.
# - **validation**: testing a call's arguments against the schema before the tool runs.
#
# ## Further reading
#
# - Yao et al., [ReAct: Synergizing Reasoning and Acting in Language
#   Models](https://arxiv.org/abs/2210.03629) (ICLR 2023), for `search` and `lookup`.
# - Anthropic, [Building Effective
#   Agents](https://www.anthropic.com/engineering/building-effective-agents) (December 2024), on
#   writing tools for a model to read.
# - Python's [`ast` module](https://docs.python.org/3/library/ast.html), which lists every node.
