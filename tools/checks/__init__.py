"""The rules of docs/authoring.md that need an executed notebook. Each returns what is wrong."""

import re
from pathlib import Path

from nbformat import NotebookNode

from tools.pages import tags

MOST_BYTES = 2_000_000


def printed(cell: NotebookNode) -> str:
    """The text that a cell put out."""
    parts = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        parts += [output.get("text", ""), data.get("text/plain", ""), data.get("text/markdown", "")]
        parts.append(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", data.get("text/html", "")))
    return "\n".join(filter(None, parts)).strip()


def failed_checks(notebook: NotebookNode, verdict: str) -> list[str]:
    """The `check` cells whose output does not start with the verdict."""
    return [
        f"Expected '{verdict}', got '{printed(cell)[:80]}' from: {cell.source}"
        for cell in notebook.cells
        if "check" in tags(cell) and not printed(cell).startswith(verdict)
    ]


def weight(html: Path) -> int:
    """The bytes of a built page and of the pictures that it shows, with its explorers' frames."""
    shown = r'(?:<img[^>]* src|data-wide)="(?!data:)([^"]+)"'
    pictures = set(re.findall(shown, html.read_text("utf-8")))
    return sum(path.stat().st_size for path in [html, *(html.parent / url for url in pictures)])
