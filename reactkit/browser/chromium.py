"""Find a Chromium on this machine."""

import asyncio
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

from reactkit.errors import CourseError

if TYPE_CHECKING:
    from playwright.async_api import Playwright

SETTING = "REACTKIT_CHROMIUM"
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
)
NO_PLAYWRIGHT = (
    'Playwright is not installed. In the project\'s folder, run `pip install ".[browser]"`, '
    "or start with `uv run --extra browser reactkit start`."
)
NO_CHROMIUM = (
    "There is no Chromium here. Get one with `playwright install chromium` (in Colab, "
    "`!playwright install --with-deps chromium`), or from your system's packages. "
    f"To use a Chrome that you already have, put the path of its program in {SETTING}."
)


class BrowserError(CourseError, RuntimeError):
    """The browser is missing or closed. The message says what to do."""


def find_chromium() -> str:
    """The program that the setting names; or else one on PATH; or else Playwright's own."""
    if named := os.environ.get(SETTING):
        if found := shutil.which(named):
            return found
        raise BrowserError(f"{SETTING} names {named!r}, but there is no such program.")
    if found := next(filter(None, map(shutil.which, NAMES)), None):
        return found
    with ThreadPoolExecutor(1) as pool:  # a notebook's own thread already runs an event loop
        own = pool.submit(asyncio.run, _playwrights_own(), loop_factory=asyncio.EventLoop).result()
    if found := shutil.which(own):
        return found
    raise BrowserError(NO_CHROMIUM)


def start_playwright() -> AbstractAsyncContextManager["Playwright"]:
    try:
        from playwright.async_api import async_playwright
    except ModuleNotFoundError:
        raise BrowserError(NO_PLAYWRIGHT) from None
    return async_playwright()


async def _playwrights_own() -> str:
    async with start_playwright() as playwright:
        return playwright.chromium.executable_path
