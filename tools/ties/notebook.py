"""Take the ties out of a notebook's prose, and put them into hidden cells that evaluate them."""

import ast
import inspect
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from .recorder import record_ties
from .text import Tie, split

TAG = "ties"
UNLINTED = "E501, B006, RUF100"  # Faults of the generated line, not of the tie in it.
HEADING = re.compile(r"^```.*?^```|^(?=#+ )", re.MULTILINE | re.DOTALL)

Values = dict[str, list[float] | str]  # By `Passage.key`: a tie's values, or its error.


@dataclass(frozen=True)
class Passage:
    """A caption, or the part of a Markdown cell between two headings."""

    section: int
    text: str
    ties: list[Tie]
    functions: list[str]  # For each tie, the source of a function that evaluates it.

    def key(self, function: str) -> str:
        return f"{self.section} {function}"


def passages(notebook: NotebookNode) -> list[Passage]:
    return [passage for _, passage in _passages(notebook)]


def without_ties(notebook: NotebookNode) -> NotebookNode:
    for cell in notebook.cells:
        for holder, field in _prose(cell):
            holder[field] = split(holder[field])[0]
    return notebook


def with_tie_cells(notebook: NotebookNode) -> NotebookNode:
    """End each section with a hidden cell that prints the values of its ties."""
    starts: dict[int, int] = {}
    lines: dict[int, dict[str, str]] = defaultdict(dict)
    for index, passage in _passages(notebook):
        starts.setdefault(passage.section, index)
        for function in filter(None, passage.functions):
            key = passage.key(function)
            lines[passage.section][key] = f"    {key!r}: {function},  # noqa: {UNLINTED}\n"
    if lines:
        for section in sorted(starts, reverse=True):
            entries = "".join(lines[section].values())
            end = starts.get(section + 1, len(notebook.cells))
            notebook.cells.insert(end, _hidden(f"record_ties({{\n{entries}}})"))
        notebook.cells.insert(0, _hidden(inspect.getsource(record_ties).strip()))
    return without_ties(notebook)


def recorded(executed: NotebookNode) -> Values:
    values: Values = {}
    for cell in executed.cells:
        printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
        if printed and TAG in cell.metadata.get("tags", []):
            values |= json.loads(printed.splitlines()[-1])
    return values


def _hidden(source: str) -> NotebookNode:
    return new_code_cell(source, metadata={"tags": ["remove-cell", TAG]})


def _prose(cell: NotebookNode) -> Iterator[tuple[NotebookNode, str]]:
    if cell.cell_type == "markdown":
        yield cell, "source"
    for name in ("figure", "table"):
        about = cell.metadata.get(name, {})
        yield from ((about, field) for field in ("title", "caption", "alt") if about.get(field))


def _passages(notebook: NotebookNode) -> Iterator[tuple[int, Passage]]:
    """Each passage, with the index of its cell."""
    section = 0
    supposed: dict[str, object] = {}
    for index, cell in enumerate(notebook.cells):
        for holder, field in _prose(cell):
            markdown = holder[field]
            cuts = [match.start() for match in HEADING.finditer(markdown) if not match[0]]
            for start, end in zip([None, *cuts], [*cuts, None], strict=True):
                if start is not None:
                    section, supposed = section + 1, {}
                text, ties = split(markdown[start:end])
                functions = [_function(tie.code, supposed) for tie in ties]
                yield index, Passage(section, text, ties, functions)


def _function(code: str, supposed: dict[str, object]) -> str:
    """A lambda for the tie, or "" if it is malformed. A tie such as `n = 40` adds to `supposed`.

    Supposed names are passed as defaults, so that they never touch the page's own variables.
    """
    try:
        match ast.parse(code).body:
            case [ast.Expr(expression)]:
                pass
            case [ast.Assign([ast.Name(name)], expression)]:
                supposed[name] = ast.literal_eval(expression)
            case [ast.Assign([ast.Tuple(names)], expression)]:
                values = ast.literal_eval(expression)
                supposed.update(zip(map(ast.unparse, names), values, strict=True))
            case _:
                return ""
    except (SyntaxError, TypeError, ValueError):
        return ""
    used = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
    defaults = ",".join(f" {name}={supposed[name]!r}" for name in sorted(used & supposed.keys()))
    return f"lambda{defaults}: {ast.unparse(expression)}"
