"""How often is a wrong last digit in the prose caught? This reads the last build."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from tools import pages
from tools.checks.numbers import pairs, passage_faults
from tools.ties.notebook import Passage, Values, passages, recorded
from tools.ties.text import Number, numbers

QUANTITIES = ["computed", "supposed", "literal", "untied"]
EXEMPT = ["algebra", "label", "code"]


def mutation_table(names: list[str]) -> pd.DataFrame:
    """For each kind of number: how many there are, their wrong versions, and those caught."""
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in QUANTITIES + EXEMPT}
    for page in names:
        values = recorded(pages.load(pages.EXECUTED, page))
        for passage in passages(pages.as_written(page)):
            for kind, caught in trials(passage, values):
                counts[kind].update(numbers=1, changes=len(caught), caught=sum(caught))
    columns = ["numbers", "changes", "caught"]
    return pd.DataFrame([[row[c] for c in columns] for row in counts.values()], [*counts], columns)


def trials(passage: Passage, values: Values) -> Iterator[tuple[str, list[bool]]]:
    """Each number's kind, and whether a last digit one lower, or one higher, adds a fault."""
    kinds: dict[Number, str] = {}
    for tie, result, tied in pairs(passage, values):
        if not isinstance(result, str):
            kinds |= dict(zip(tied, _kinds(tie.code, len(tied)), strict=True))
    known = len(list(passage_faults(passage, values)))
    for number in numbers(passage.text):
        if number.kind != "word":
            wrong = [replace(passage, text=text) for text in _changed(passage.text, number)]
            caught = [len(list(passage_faults(each, values))) > known for each in wrong]
            yield kinds.get(number, number.kind.replace("quantity", "untied")), caught


def _kinds(code: str, count: int) -> list[str]:
    """A value that names nothing only repeats the prose, so it is counted apart."""
    (statement,) = ast.parse(code).body
    if not isinstance(statement, ast.Expr):
        return ["supposed"] * count
    parts = getattr(statement.value, "elts", [])
    return [
        "computed" if any(isinstance(node, ast.Name) for node in ast.walk(part)) else "literal"
        for part in (parts if len(parts) == count else [statement] * count)
    ]


def _changed(text: str, number: Number) -> list[str]:
    last = max(place for place in range(number.start, number.end) if text[place].isdigit())
    digits = [digit for digit in (int(text[last]) - 1, int(text[last]) + 1) if 0 <= digit <= 9]
    return [f"{text[:last]}{digit}{text[last + 1 :]}" for digit in digits]


if __name__ == "__main__":
    print(mutation_table(list(filter(pages.is_notebook, pages.all_pages()))))
