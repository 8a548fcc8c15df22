"""The rules of docs/authoring.md that need an executed notebook. Each returns what is wrong."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from tools.pages import tags

MOST_BYTES = 2_000_000

NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?")
DECIMAL = re.compile(r"(?<![\w.])\d+(?:,\d{3})*\.\d+(?!\.?\d)(%?)")
_LABEL = r"\(?\d+(?:\.\d+)+\)?"
NOT_A_QUANTITY = re.compile(
    r"\]\([^)]*\)|https?://\S+|\\tag\{.*?\}|\([26]\.\d+\)|[\d.]+(?:em|ex|pt)\b"
    r"|(?:\b(?:sections?|figures?|figs?\.|tables?|equations?|exercises?|algorithms?|labs?"
    r"|python|version|R|scikit-learn|pandas)|§)"
    rf"\s*{_LABEL}(?:(?:,|\s|and|or|to|[-–])+{_LABEL})*",
    re.IGNORECASE,
)


def printed(cell: NotebookNode) -> str:
    """The text that a cell put out."""
    parts = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        parts += [output.get("text", ""), data.get("text/plain", ""), data.get("text/markdown", "")]
        parts.append(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", data.get("text/html", "")))
        if "application/json" in data:
            parts.append(json.dumps(data["application/json"]))
    return "\n".join(filter(None, parts)).strip()


def unsupported_numbers(notebook: NotebookNode) -> list[str]:
    """Decimal numbers of the prose that no number in the code or the outputs rounds to."""
    code = "\n".join(f"{c.source}\n{printed(c)}" for c in notebook.cells if c.cell_type == "code")
    code = re.sub(r"(?<=\d)_(?=\d)", "", code)
    # A comma may part thousands or the items of a list, so both readings count.
    found = NUMBER.findall(code) + NUMBER.findall(code.replace(",", " "))
    known = {float(number.replace(",", "")) for number in found}
    missing = []
    for text in _prose(notebook):
        text = NOT_A_QUANTITY.sub(" ", text.replace("{,}", ",").replace(r"\%", "%"))
        for match in DECIMAL.finditer(text):
            scales = (1, 100) if match[1] else (1,)
            number = match[0].rstrip("%")
            if not any(_rounds_to(value * scale, number) for value in known for scale in scales):
                context = " ".join(text[max(0, match.start() - 30) : match.end() + 20].split())
                missing.append(f"No cell prints or asserts {number}, in '{context}'")
    return missing


def _prose(notebook: NotebookNode) -> Iterator[str]:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield cell.source
        for key in ("figure", "table"):
            yield cell.metadata.get(key, {}).get("caption", "")


def _rounds_to(value: float, shown: str) -> bool:
    target = Decimal(shown.replace(",", "").replace("−", "-"))
    half_a_digit = 0.5 * 10.0 ** int(target.as_tuple().exponent)
    return abs(value - float(target)) <= half_a_digit * (1 + 1e-9)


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
        theirs = float(row["textbook"].replace(",", "").replace("−", "-"))
    except ValueError:
        return "compares a number with words"
    if "within" in row:
        return "" if abs(row["ours"] - theirs) <= row["within"] else "differs by more than allowed"
    return "" if _rounds_to(row["ours"], row["textbook"]) else "differs in the printed digits"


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


def failed_checks(notebook: NotebookNode, verdict: str) -> list[str]:
    """The `check` cells whose output does not start with the verdict."""
    return [
        f"Expected '{verdict}', got '{printed(cell)[:80]}' from: {cell.source}"
        for cell in notebook.cells
        if "check" in tags(cell) and not printed(cell).startswith(verdict)
    ]


def weight(html: Path) -> int:
    """The bytes of a built page and of the pictures that it shows."""
    pictures = set(re.findall(r'<img[^>]* src="(?!data:)([^"]+)"', html.read_text("utf-8")))
    return sum(path.stat().st_size for path in [html, *(html.parent / url for url in pictures)])
