"""The tool registry: the tools that a model may call, found by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from reactkit.agent.errors import ToolError
from reactkit.agent.mistakes import listed
from reactkit.agent.reply import Call
from reactkit.agent.tool import Tool

type Function = Callable[..., object]
type Tools = Iterable[Function | Tool] | Mapping[str, Function | Tool]


class ToolRegistry:
    """Tools made from typed functions. Pass a list, or a dict to choose their names."""

    def __init__(self, tools: Tools = ()) -> None:
        self._tools: dict[str, Tool] = {}
        if isinstance(tools, Mapping):
            for name, tool in tools.items():
                self.add(tool, name)
        else:
            for tool in listed("tools", tools):
                self.add(tool)

    def add[T: Function | Tool](self, function: T, name: str | None = None) -> T:
        """Register one more tool. This also works as a decorator."""
        tool: Tool = function if isinstance(function, Tool) else Tool.of(function, name)
        tool = replace(tool, name=name or tool.name)
        if tool.name in self:
            raise ValueError(f"There is already a tool named {tool.name!r}.")
        self._tools[tool.name.casefold()] = tool
        return function

    def __getitem__(self, name: str) -> Tool:
        """The tool with this name, in any letter case; or a ToolError."""
        if name not in self:
            names = ", ".join(tool.name for tool in self) or "(none)"
            raise ToolError(f"No tool is named {name[:100]!r}. Choose from: {names}.")
        return self._tools[name.casefold()]

    def call(self, name: str, /, *args: object, **kwargs: object) -> object:
        """Check the arguments, run the tool and return its value."""
        tool = self[name]
        return tool.function(**tool.bind(Call(name, args, kwargs)).kwargs)

    def describe(self) -> str:
        """The tool list for a prompt, one line each."""
        return "\n".join(f"- {t.signature}: {' '.join(t.description.split())}" for t in self)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._tools

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __len__(self) -> int:
        return len(self._tools)

    def __repr__(self) -> str:
        return f"<ToolRegistry: {', '.join(tool.name for tool in self)}>"
