"""What the course builds. After lesson 09, you can read the heart of it in one sitting.

Read these, in this order. The numbers are the lessons in which you wrote your own.

    loop.py          04     The loop. Every other file plugs into it.
    reply.py         04     What the model said,
    trace.py         04     and what came of it.
    protocols/       07-09  How a turn is written down. Start at text.py, then chat.py.
    parser/          02     What a text reply means. Its __init__.py is enough.
    registry.py      03     The tools, found by name,
    tool.py          03     each made from a function.
    observation.py   03     What a tool's value looks like to the model.
    dispatch.py      06 08  Every call gets a result.
    stopping.py      05     When to stop.

The loop runs without the plug-ins of Part III, so leave them until their lessons:
context.py and history.py (10), guards.py and approval.py (12).

Look the rest up when you need them:
arguments.py, errors.py, mistakes.py, schema.py and own_dispatch.py.
"""
