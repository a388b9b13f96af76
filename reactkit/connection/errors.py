"""What can go wrong with a connection."""

from reactkit.errors import CourseError, Quiet


class ConnectError(CourseError):
    """The model cannot be used until the learner changes something."""


class TokenCapReached(Quiet):
    """The connection has spent what it may, or all connections together have.

    Like KeyboardInterrupt, it is not an Exception. A loop that catches every Exception and tries
    again is the very loop that the cap must stop.
    """
