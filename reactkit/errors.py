"""Errors that a person can put right. Each message says how, so none needs a traceback."""


class Quiet(BaseException):
    """An exception that a notebook shows as its message alone."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]


class CourseError(Quiet, Exception):
    """The command line, too, shows this as its message alone."""
