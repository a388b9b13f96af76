"""The clients that `overhead.py` measures. Each builds an agent, and returns a way to run it."""

import asyncio
import json
import os
import sys
import time

LIMIT = 1000  # turns; never reached
MOST_RUNS = 9
ENOUGH = 10  # CPU seconds. So the fastest clients, which decide the goal, are repeated most.


def add_one(number: int) -> str:
    """Add one to a number."""
    return str(number + 1)


def reactkit():
    from openai import OpenAI

    from reactkit import AgentLoop

    agent = AgentLoop(OpenAI(api_key="toy"), [add_one], protocol="chat", max_turns=LIMIT)
    return lambda task: agent.run(task).answer


def openai_agents():
    from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool
    from openai import AsyncOpenAI

    model = OpenAIChatCompletionsModel("toy", AsyncOpenAI())
    agent = Agent(name="counter", model=model, tools=[function_tool(add_one)])
    return lambda task: Runner.run_sync(agent, task, max_turns=LIMIT).final_output


def langchain():
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    agent = create_agent(ChatOpenAI(model="toy"), [add_one])
    return lambda task: agent.invoke({"messages": task})["messages"][-1].content


def autogen():
    from autogen_agentchat.agents import AssistantAgent
    from autogen_ext.models.openai import OpenAIChatCompletionClient

    can = dict.fromkeys(["vision", "json_output", "structured_output"], False)
    info = {"family": "unknown", "function_calling": True, **can}
    client = OpenAIChatCompletionClient(model="toy", model_info=info)
    agent = AssistantAgent("counter", client, tools=[add_one], max_tool_iterations=LIMIT)
    return lambda task: asyncio.run(agent.run(task=task)).messages[-1].content


def crewai():
    from crewai import LLM, Agent, Crew, Task
    from crewai.tools import tool

    llm = LLM(model="toy", provider="openai", context_window_size=200_000)
    agent = Agent(
        role="Counter", goal="Count", backstory="", llm=llm, tools=[tool(add_one)], max_iter=LIMIT
    )
    job = Task(description="{task}", expected_output="One sentence.", agent=agent)
    crew = Crew(agents=[agent], tasks=[job])
    return lambda task: crew.kickoff({"task": task}).raw


def agno():
    from agno.agent import Agent
    from agno.models.openai import OpenAIChat

    agent = Agent(model=OpenAIChat(id="toy"), tools=[add_one])
    return lambda task: agent.run(task).content


def claude_agent():
    """Its loop runs in a child process, so its figure includes that process's start."""
    from claude_agent_sdk import ClaudeAgentOptions, create_sdk_mcp_server, query, tool

    @tool("add_one", add_one.__doc__, {"number": int})
    async def call(arguments):
        return {"content": [{"type": "text", "text": add_one(**arguments)}]}

    options = ClaudeAgentOptions(
        model="toy",
        mcp_servers={"counter": create_sdk_mcp_server("counter", tools=[call])},
        allowed_tools=["mcp__counter"],
        tools=[],
        setting_sources=[],
    )

    async def run(task):
        return [message async for message in query(prompt=task, options=options)][-1].result

    return lambda task: asyncio.run(run(task))


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def milliseconds_per_step(build, steps: int) -> float:
    run = build()
    started = cpu_seconds()
    answer = run(f"Count to {steps}.")
    seconds = cpu_seconds() - started
    if answer != f"Counted {steps}.":
        raise RuntimeError(f"The run of {steps} steps ended with {answer!r}.")
    return 1000 * seconds / steps


def repeated(build, steps: int) -> list[float]:
    times, stop = [], cpu_seconds() + ENOUGH
    while len(times) < MOST_RUNS and cpu_seconds() < stop:
        times.append(milliseconds_per_step(build, steps))
    return times


if __name__ == "__main__":
    name, lengths = json.loads(sys.argv[1])
    build = globals()[name]
    milliseconds_per_step(build, 3)
    print(json.dumps([repeated(build, steps) for steps in lengths]))
