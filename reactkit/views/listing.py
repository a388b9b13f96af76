"""Source code, in the colours that the notebook gives to its own cells."""

from pygments.lexers import get_lexer_by_name
from pygments.token import Token

from reactkit.views.view import View, printable, render

# JupyterLab's names for its colours. Where they mean nothing, code keeps the page's colour.
ROLES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Name.Function: "def",
    Token.Name.Class: "def",
    Token.String: "string",
    Token.Number: "number",
    Token.Comment: "comment",
}


def show_code(code: str, language: str = "python") -> View:
    code = printable(code).rstrip()
    tokens = get_lexer_by_name(language, stripnl=False, ensurenl=False).get_tokens(code)
    parts = [
        (next((role for family, role in ROLES.items() if kind in family), ""), text)
        for kind, text in tokens
    ]
    return View(render("code", parts=parts), code)
