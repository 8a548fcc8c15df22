"""The rows of "The textbook says / we get", for the page that shows them and for the tests."""

from decimal import Decimal, InvalidOperation
from typing import Any

from nbformat import NotebookNode

from tools.pages import tags
from tools.ties.text import rounds_to

WIDEST = 0.25  # A wider allowance, as a share of the value, would accept almost anything.


def textbook_rows(notebook: NotebookNode) -> list[dict[str, Any]]:
    return [
        row
        for cell in notebook.cells
        if "textbook-numbers" in tags(cell)
        for output in cell.outputs
        for row in output.get("data", {}).get("application/json", [])
    ]


def row_fault(row: dict[str, Any]) -> str:
    """Why a row of "The textbook says / we get" fails, or "" if it holds."""
    if missing := {"figure", "quantity", "source", "textbook", "ours"} - row.keys():
        return f"lacks {sorted(missing)}"
    if row["source"] not in ("says", "drawn", "R") or not isinstance(row["textbook"], str):
        return "needs a source of says, drawn or R, and the textbook's value as a string"
    if ("within" in row or "claim" in row) and not row.get("why"):
        return "allows a difference, but does not say why"
    if "claim" in row:
        return "" if row.get("holds") is True else "makes a claim that does not hold"
    if isinstance(row["ours"], str):
        return "" if row["ours"] == row["textbook"] else "differs from the textbook"
    try:
        theirs = Decimal(row["textbook"].replace(",", "").replace("−", "-"))
    except InvalidOperation:
        return "compares a number with words"
    if "within" not in row:
        return "" if rounds_to(row["ours"], theirs) else "differs in the printed digits"
    if row["within"] > WIDEST * abs(float(theirs)):
        return f"allows more than {WIDEST:.0%} of the textbook's value: state it as a claim"
    return "" if abs(row["ours"] - float(theirs)) <= row["within"] else "differs by too much"


def failed_rows(notebook: NotebookNode) -> list[str]:
    faults = [
        f"This row {why}: {row}" for row in textbook_rows(notebook) if (why := row_fault(row))
    ]
    return faults + [
        "The value of a textbook-numbers cell must be IPython.display.JSON of its rows"
        for cell in notebook.cells
        if "textbook-numbers" in tags(cell)
        and not any("application/json" in output.get("data", {}) for output in cell.outputs)
    ]
