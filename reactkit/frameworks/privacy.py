"""What a framework may know and say: no key or setting of the learner's, and no telemetry."""

import os
from pathlib import Path

from reactkit.sandbox.environment import bare_environment

TELEMETRY_OFF = {
    "DO_NOT_TRACK": "1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    # LangChain takes the first of these four that is set.
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING": "false",
    "AUTOGEN_DISABLE_RUNTIME_TRACING": "true",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "AGNO_TELEMETRY": "false",
    "MASTRA_TELEMETRY_DISABLED": "1",
    "MASTRA_OFFLINE": "true",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_TELEMETRY": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "DISABLE_AUTOUPDATER": "1",
}


def switch_off_telemetry() -> None:
    """For a framework in this process. Call it before the import."""
    os.environ.update(TELEMETRY_OFF)


def child_environment(home: Path) -> dict[str, str]:
    """Every variable that a framework's process starts with."""
    return {
        **bare_environment(home),
        **TELEMETRY_OFF,
        "OTEL_SDK_DISABLED": "true",
        "PYTHON_DOTENV_DISABLED": "1",  # it would climb from the cache folder to the real ~/.env
        "NO_PROXY": "*",  # macOS and Windows keep a proxy outside the environment too
        "OPENAI_API_KEY": "toy",
        "ANTHROPIC_API_KEY": "toy",
    }
