"""The table "The textbook says / we get"."""

from collections import defaultdict
from html import escape
from typing import Any

from tools.checks.rows import textbook_rows
from tools.pages import anchor

from .catalogue import Generated
from .execution import executed, notebook_pages

SOURCES = {"says": "stated", "drawn": "read off the figure", "R": "computed in R"}
HEAD = "<thead><tr><th>Quantity</th><th>The textbook</th><th>We get</th></tr></thead>"


class TextbookNumbers(Generated):
    """`{textbook-numbers} 6`: the rows of that chapter, or with `Lab`, of the labs."""

    required_arguments = 1

    def markdown(self) -> str:
        groups = defaultdict(list)
        for page in notebook_pages(self.env.app):
            for row in textbook_rows(executed(self.env.app, page)):
                groups[_group(row["figure"], page)].append(row)
        return "\n\n".join(
            _table(link, rows)
            for (chapter, _, link), rows in sorted(groups.items())
            if chapter == self.arguments[0]
        )


def _group(figure: str, page: str) -> tuple[str, int, str]:
    """The chapter, the place in it and a link, for a row's `figure`."""
    if figure == "Lab":
        return "Lab", 0, f"[](/{page}.md)"
    number = figure.removeprefix("Table ")
    chapter, place = number.split(".")
    word, prefix = ("Figure", "fig") if number == figure else ("Table", "table")
    return chapter, int(place), f"[{word} {number}](#{anchor(prefix, number)})"


def _table(link: str, rows: list[dict[str, Any]]) -> str:
    """A reason that every row shares stands once, in the heading."""
    reasons = {row.get("why", "") for row in rows}
    shared = reasons.pop() if len(reasons) == 1 < len(rows) else ""
    body = "".join(_row(row, "" if shared else row.get("why", "")) for row in rows)
    return f'<div class="numbers">\n\n**{link}** {shared}\n\n<table>{HEAD}\n{body}</table></div>'


def _row(row: dict[str, Any], why: str) -> str:
    verdict = "agrees"
    notes = [why]
    if "claim" in row:
        verdict = "claim holds" if row["holds"] else "claim fails"
        notes.insert(0, f"*Claim:* {row['claim'].rstrip('.')}.")
    elif "within" in row:
        verdict = f"within {_short(row['within'])}"
    note = " ".join(notes).strip()
    return (
        f"<tbody><tr><td>\n\n{row['quantity']}\n\n</td>"
        f"<td>{escape(row['textbook'])}<small>{SOURCES[row['source']]}</small></td>"
        f"<td>{escape(_ours(row))}<small>{verdict}</small></td></tr>"
        + (f'<tr class="why"><td colspan="3">\n\n{note}\n\n</td></tr>' if note else "")
        + "</tbody>\n"
    )


def _ours(row: dict[str, Any]) -> str:
    """Our value, to as many decimals as the textbook prints."""
    ours, theirs = row["ours"], row["textbook"]
    if isinstance(ours, str):
        return ours
    if isinstance(ours, int):
        return f"{ours:,}"
    decimals = theirs.partition(".")[2]
    if decimals.isdigit():
        return f"{ours:,.{len(decimals)}f}"
    return _short(ours)


def _short(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
