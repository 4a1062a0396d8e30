"""A table of the page, and the cells that hold a figure to its limit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .runner import Runner

Rows = Iterator[list[str]]
Measure = Callable[[Runner], Rows]


@dataclass(frozen=True)
class Table:
    """`needs` holds any of "gpu", "data" and the names of Python modules."""

    name: str
    heading: str
    needs: tuple[str, ...]
    measure: Measure


def table(heading: str, *needs: str) -> Callable[[Measure], Table]:
    """Makes a table of a function that yields its rows. The heading is the page's, less its outer bars."""
    return lambda measure: Table(measure.__name__.replace("_", "-"), heading, needs, measure)


class Miss(str):
    """A cell whose figure is beyond its limit."""


def held(text: str, met: bool, limit: str) -> str:
    return text if met else Miss(f"{text} **MISSES {limit}**")


def percent(share: float, decimals: int = 2) -> str:
    return f"{100 * share:+.{decimals}f} %"


def off_by(value: float, expected: float, limit: float, decimals: int = 2) -> str:
    """The relative departure, held to the limit."""
    departure = value / expected - 1
    return held(percent(departure, decimals), abs(departure) <= limit, f"{100 * limit:.2g} %")


def at_most(value: float, limit: float, form: str) -> str:
    return held(format(value, form), abs(value) <= limit, f"{limit:.2g}")
