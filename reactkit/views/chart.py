"""The words of a plot, whether it is drawn or shown as a table."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    xlabel: str
    ylabel: str
    description: str  # for readers who cannot see it
