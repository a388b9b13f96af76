"""One question about a table, for a tool that takes SQL and lists its tables: `name(a, b)`."""

import re
from typing import NamedTuple

from reactkit.toy import words
from reactkit.toy.english.topics import TABLES
from reactkit.toy.plan import Impossible, Outcome, Steps, Task, Use
from reactkit.toy.plans.values import shares
from reactkit.toy.prompt import ToolSpec

TABLE = re.compile(r"(\w+)`? ?\((\w+(?: \w+)*(?:, ?\w+(?: \w+)*)+)\)")
TAKES_SQL = re.compile(r"sql|select|query|database|\bdb\b|table|schema", re.IGNORECASE)
COUNT = re.compile(r"\b(?:how many|count|number of)\b|# of\b", re.IGNORECASE)
# A question may point to a column without naming it.
HINTS = {
    r"\bhow much\b(?!.*\bweigh)": "price",
    r"\bhow many\b": "stock quantity",
    r"\bwhen\b": "year date",
    r"\bwhere\b": "city country",
    r"\bhow old\b": "age",
    r"\bhow long\b": "pages length duration",
}


class Table(NamedTuple):
    name: str
    columns: list[str]

    @property
    def label(self) -> str:
        """The column that names a row."""
        return next((c for c in self.columns if not words.among(c, "id")), self.columns[0])


def tables(task: Task) -> Outcome:
    for tool in task.tools:
        for table in tables_of(tool):
            if _asks_for_count(task, table):
                count = yield from _ask(tool, table, f"SELECT count(*) FROM {table.name}")
                return f"The number of {table.name} is {count}."
            if cells := _cells(task, table):
                row, columns = cells
                said = f"{task.before} {task.text}"
                has_article = re.search(rf"(?i)\b(?:the|an?) {re.escape(row)}", said)
                called = f"the {row}" if has_article else row
                told = []
                for column in columns:
                    value = yield from _cell(tool, table, column, row)
                    if not value:
                        raise Impossible(f"I found no {column} for {called}.")
                    told.append(f"The {column} of {called} is {value}.")
                return " ".join(told)
    return None


def tables_of(tool: ToolSpec) -> list[Table]:
    if "(" not in tool.description or not TAKES_SQL.search(f"{tool.name} {tool.description}"):
        return []
    return [
        Table(name, [column.split()[0] for column in listed.split(",")])
        for name, listed in TABLE.findall(tool.description)
    ]


def _asks_for_count(task: Task, table: Table) -> bool:
    is_counted = COUNT.search(task.text) and not re.search(r"\d", task.text)
    text = task.text.replace("on the books", "")
    is_of_rows = shares(table.name, text) or words.among(text, "rows")
    return bool(is_counted and is_of_rows) and not task.strays(f"{TABLES} {table.name}", text)


def _cells(task: Task, table: Table) -> tuple[str, list[str]] | None:
    """The row and the columns that a question is about."""
    others = [column for column in table.columns if column != table.label]
    said = " ".join(words.content(words.unquoted(task.text)))
    hints = " ".join(hint for cue, hint in HINTS.items() if re.search(cue, task.text, re.I))
    columns = [
        c for c in others if words.among(c, said) or shares(c, said.replace("much", ""))
    ] or [c for c in others if shares(c, hints)][:1]
    columns = [c for c in columns if not words.among(c, "id") or words.among(said, "id")]
    rows = _rows(task, table)
    if not rows and task.before:
        rows = _rows(Task(task.before), table)[-1:]
    is_plain = not words.negates(task.text) and not re.search(
        r"\d", task.text.replace("".join(rows), "")
    )
    return (rows[0], columns) if columns and len(rows) == 1 and is_plain else None


def _rows(task: Task, table: Table) -> list[str]:
    """The phrases that could name a row: quoted, capitalised, or else unknown."""
    own = " ".join([table.name, *table.columns])
    named = words.quoted(task.text) or re.findall(
        rf"(?<=\w )(?!I\b|SQL\b)(?:{words.NAME})(?: (?:of|the|and"
        rf"|in)(?: the)? {words.NAME})*(?: \d+)?",
        task.text,
    )
    rest = task.text
    for name in named:
        rest = rest.replace(name, ",")
    unknown = {word for word in task.strays(f"{TABLES} {own}", rest) if not shares(word, own)}
    return [*dict.fromkeys([*named, *words.runs(rest, unknown.__contains__)])]


def _cell(tool: ToolSpec, table: Table, column: str, row: str) -> Steps[str]:
    """Ask for the row as it was written, and then in any case, singular or plural."""
    select = f"SELECT {column} FROM {table.name} WHERE"
    name = row.replace("'", "''")
    plain = name.lower()
    forms = {plain, f"{plain}s", f"the {plain}", plain.removesuffix("s"), plain.removesuffix("es")}
    any_form = f"lower({table.label}) IN ({', '.join(f"'{form}'" for form in sorted(forms))})"
    for condition in (f"{table.label} = '{name}'", any_form):
        if value := (yield from _ask(tool, table, f"{select} {condition}")):
            return value
    return ""


def _ask(tool: ToolSpec, table: Table, sql: str) -> Steps[str]:
    rows = yield Use(tool.name, {"sql": sql}, f"The table {table.name} has this.", tool=tool)
    value = str(rows).strip("[](),'\" \n")
    return "" if re.match(r"no (?:rows?|results?|match)|empty|none\W*$", value, re.I) else value
