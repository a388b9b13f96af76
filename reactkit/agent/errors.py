"""The errors that the course defines."""


class ParseError(ValueError):
    """A reply could not be read. The message tells the model what to write instead."""


class NoLabelError(ParseError):
    """The reply is plain prose: it has words, but no label at all."""

    def __init__(self, message: str, prose: str = "") -> None:
        super().__init__(message)
        self.prose = prose


class ToolError(Exception):
    """A tool could not do what was asked. The message tells the model what to change."""


class NotAttempted(NotImplementedError):
    """Raised by an exercise that is not written yet. It never becomes an observation."""

    def __str__(self) -> str:
        return (
            "This exercise is not attempted yet.\n"
            "Replace `raise NotAttempted` with your code, and run that cell again."
        )

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]
