"""What the model may call. It chooses the arguments, but never the file or the allow-list."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import Annotated

from pydantic import Field
from reactkit.agent.guards import after_untrusted

from stockroom.database import open_for_reading, record_delivery, run_query
from stockroom.web import fetch_in_time

type Tools = list[Callable[..., object]]

ALLOWED: Collection[str] = ()  # origins, with no path: {"https://supplier.example"}

# A web page can tell the model what to do. So once it has read from a tool that is not trusted,
# it may call only harmless ones. Put each new tool of yours on the lists where it belongs.
GUARD = after_untrusted(
    trusted=["query", "add_stock", "final_answer"],  # no stranger writes what they return
    # These change nothing. An address can carry data out, but fetch_page reaches only ALLOWED.
    harmless=["query", "fetch_page", "final_answer"],
)


def make_tools(path: Path, allowed: Collection[str] = ALLOWED) -> Tools:
    """The tools for the database at `path`. Each docstring is part of the prompt."""

    def query(sql: str) -> list[tuple[object, ...]]:
        """Read the shop's database with one SQLite query. Names are in lower case.

        Tables: products(name, price, stock), deliveries(id, product, quantity).
        """
        with closing(open_for_reading(path)) as db:
            return run_query(db, sql)

    def add_stock(
        product: str, quantity: Annotated[int, Field(gt=0, le=100_000)], delivery: str
    ) -> str:
        """Add a delivery to the stock of a product. Use the delivery id that the user gave."""
        with closing(sqlite3.connect(path)) as db:
            return record_delivery(db, delivery, product, quantity)

    def fetch_page(url: str) -> str:
        """Fetch a web page, and read its text."""
        return fetch_in_time(url, allowed)

    # A web search goes here: a function that sends the query to your search service, and returns
    # a few titles and addresses. Read its key from the environment, never from a parameter.
    return [query, add_stock, fetch_page]
