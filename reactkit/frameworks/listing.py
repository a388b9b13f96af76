"""A script, for reading in a notebook."""

from reactkit.frameworks.catalogue import SCRIPTS
from reactkit.views.listing import show_code
from reactkit.views.view import View


def source(script: str) -> View:
    language = "python" if script.endswith(".py") else "javascript"
    return show_code((SCRIPTS / script).read_text(encoding="utf-8"), language)
