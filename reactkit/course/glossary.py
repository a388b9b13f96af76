"""The glossary, gathered from the key terms that close each lesson."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from reactkit.course.lesson import Lesson
from reactkit.errors import CourseError

TERM = re.compile(r"^- \*\*(.+?)\*\*: (.+?)(?=^- |\n\n|\Z)", re.M | re.S)
LANGUAGES = {"fa": "Persian", "ar": "Arabic", "zh": "Chinese"}
OPENING = """\
# Glossary

<!-- Made by `reactkit build` from each lesson's key terms, and translations.toml. -->

The Persian, Arabic and Chinese terms are **model-translated**, and no native speaker has checked
them. Programmers in all three languages often use the English word.
"""


def translations() -> dict[str, dict[str, str]]:
    """Each term, in each of the languages."""
    return tomllib.loads(Path(__file__).with_name("translations.toml").read_text("utf-8-sig"))


def terms(lesson: Lesson) -> list[tuple[str, str]]:
    """Each key term of a lesson, with its meaning."""
    return [pair for cell in lesson.tagged("terms") for pair in TERM.findall(cell.solved)]


def glossary(lessons: Sequence[Lesson]) -> str:
    """A term that is not translated yet gets empty cells."""
    translated = translations()
    rows: dict[str, list[str]] = {}
    for lesson in lessons:
        link = f"[{lesson.name[:2]}](../lessons/{lesson.name}.ipynb)"
        for term, meaning in terms(lesson):
            if term.casefold() in rows:
                raise CourseError(f"{lesson.name}: an earlier lesson defines {term!r}.")
            meaning = " ".join(meaning.split()).replace("|", r"\|")
            others = [translated.get(term, {}).get(language, "") for language in LANGUAGES]
            rows[term.casefold()] = [f"**{term}**", meaning, link, *others]
    header = ["Term", "Meaning", "Lesson", *LANGUAGES.values()]
    table = [header, ["---"] * len(header), *(rows[term] for term in sorted(rows))]
    return "\n".join([OPENING, *(f"| {' | '.join(row)} |" for row in table)]) + "\n"
