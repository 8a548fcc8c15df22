"""Every quantity in a page's prose is tied to a value, and that value rounds to it."""

import ast
from collections.abc import Iterator

from nbformat import NotebookNode

from tools.ties.notebook import Passage, Values, passages, recorded
from tools.ties.text import SPAN, Number, Tie, numbers, rounds_to


def number_faults(written: NotebookNode, executed: NotebookNode) -> list[str]:
    values = recorded(executed)
    faults = [fault for passage in passages(written) for fault in passage_faults(passage, values)]
    return faults + list(_typed_into_explorers(written))


def passage_faults(passage: Passage, values: Values) -> Iterator[str]:
    text = passage.text
    untied = [number for number in numbers(text) if number.kind == "quantity"]
    for tie, result, tied in pairs(passage, values):
        untied = [number for number in untied if number not in tied]
        where = f"<!--{tie.code}--> in '{_context(text, tie.at, tie.at)}'"
        if isinstance(result, str):
            yield f"{result}: {where}"
            continue
        quantities = _quantities(result)
        if any(value is False for value in result):
            yield f"The claim is false: {where}"
        if len(tied) != len(quantities) or not result:
            yield f"{len(quantities)} value(s) for {len(tied)} number(s): {where}"
            continue
        for number, value in zip(tied, quantities, strict=True):
            if not rounds_to(value, number.value, number.hedge):
                bound = " as a tight bound" if number.hedge in ("above", "below") else ""
                shown = text[number.start : number.end]
                yield f"{value:.8g} does not round to {shown}{bound}: {where}"
    for number in untied:
        shown = text[number.start : number.end]
        yield f"Untied {shown} in '{_context(text, number.start, number.end)}'"


def pairs(
    passage: Passage, values: Values
) -> Iterator[tuple[Tie, list[float] | str, list[Number]]]:
    """Each tie with its values or its fault, and the numbers that it speaks for."""
    text, found = passage.text, numbers(passage.text)
    formulas = [span.span() for span in SPAN.finditer(text) if span["formula"]]
    free_from = 0
    for tie, function in zip(passage.ties, passage.functions, strict=True):
        result = values.get(passage.key(function), "Not evaluated yet, so run without REUSE")
        if not function:
            result = "Neither an expression nor `name = number`"
        elif any(start < tie.at < end for start, end in formulas):
            result = "JupyterLab would show a tie inside a formula, so put it after the $"
        count = 1 if isinstance(result, str) else len(_quantities(result))
        paragraph = text.rfind("\n\n", 0, len(text[: tie.at].rstrip())) + 1
        before = [n for n in found if max(free_from, paragraph) <= n.start < tie.at]
        yield tie, result, _candidates(before, text, tie.at)[-count:] if count else []
        if count:
            free_from = tie.at


def _quantities(result: list[float]) -> list[float]:
    return [value for value in result if not isinstance(value, bool)]


def _candidates(before: list[Number], text: str, at: int) -> list[Number]:
    """The quantities. A number that needs no tie counts only if the tie comes straight after it."""
    last = [number for number in before if not text[number.within[1] : at].strip("* \n")]
    if any(number.kind == "quantity" for number in last):
        last = []
    kinds = {"quantity", "word"} if last and last[-1].kind == "word" else {"quantity"}
    return [number for number in before if number.kind in kinds or number in last]


def _typed_into_explorers(notebook: NotebookNode) -> Iterator[str]:
    """An explorer's words are Python strings, so they can compute their own numbers."""
    for cell in notebook.cells:
        if cell.cell_type != "code" or "explorer(" not in cell.source:
            continue
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.keyword) and node.arg in ("hint", "alt"):
                parts = node.value.values if isinstance(node.value, ast.JoinedStr) else [node.value]
                words = "…".join(str(p.value) for p in parts if isinstance(p, ast.Constant))
                if any(number.kind == "quantity" for number in numbers(words)):
                    yield f"Compute the numbers of this {node.arg} with an f-string: '{words}'"


def _context(text: str, start: int, end: int) -> str:
    return " ".join(text[max(0, start - 40) : end + 20].split())
