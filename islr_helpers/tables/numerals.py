"""Numbers written as text: how they look, and the code that converts them."""

import re
import unicodedata
from collections.abc import Collection

from ..support.display import listing
from .reading import Column

_CURRENCY = r"(?:[A-Z]{0,2}[$£€¥₹₩₽]|USD|EUR|GBP|JPY|CHF)"
_NUMBER = re.compile(
    rf"[-+]?(?P<before>{_CURRENCY}?)[-+]?(?P<digits>[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)"
    rf"(?P<after>{_CURRENCY}|%|(?P<unit>(?:°|[^\W\d])\D{{0,9}}[23]?))?"
)
_PLAIN = {" ": "", "'": "", "’": "", "−": "-", "(": "-", ")": ""}  # accounts bracket a loss
# For each decimal mark, the mark between thousands, and a number written with the two.
_STYLES = {
    point: (gap, rf"(\d*|[1-9]\d{{0,2}}(\{gap}\d\d)*(\{gap}\d{{3}})+)(\{point}\d*)?([eE].*)?")
    for point, gap in [(".", ","), (",", ".")]
}
SEVERAL_VALUES = re.compile(r"\d\.?(\s\s+|\t)[-\d]|\.\d+ -?\d|\d \d\d? \d")


def match_number(label: str) -> re.Match | None:
    """Split a label into its digits and the marks before and after them, if it is a number."""
    plain = unicodedata.normalize("NFKC", label[:60]).translate(str.maketrans(_PLAIN))
    found = _NUMBER.fullmatch(plain)
    return found if found and _decimal_marks([found]) else None


def _decimal_marks(numbers: Collection[re.Match]) -> list[str]:
    """The marks under which all of these are numbers."""
    return [p for p in _STYLES if all(re.fullmatch(_STYLES[p][1], n["digits"]) for n in numbers)]


def about_text_numbers(column: Column) -> str:
    """Say why a column of numbers arrived as text, and how to mend it."""
    name, labels = column.name, [str(label) for label in column.levels or []]
    if SEVERAL_VALUES.search(labels[0]):
        return (
            f"Column {name!r} holds several values in a cell, such as {labels[0]!r:.60}, so the "
            r'file was misread. If spaces part its columns, use pd.read_csv(..., sep=r"\s+").'
        )
    if name in labels:
        return f"The header is repeated among the rows, as in {name!r}. Delete it from the file."
    numbers = {label: found for label in labels if (found := match_number(label))}
    words = [label for label in labels if label not in numbers]
    marked = [label for label in numbers if not re.fullmatch(r"[-+]?\d*\.?\d*", label)]
    example = max(marked, key=len) if marked else (words or labels)[0]
    text = f"Column {name!r} holds text where numbers belong, such as {example!r:.60}. "
    if words:
        text += (
            f"If {listing(map(repr, words), 5)} is a heading or a total, read the file with "
            "skiprows= or skipfooter=; if it means missing, with na_values=. "
        )
    return text + _conversion(column.code, numbers, ", errors='coerce'" if words else "")


def _conversion(code: str, numbers: dict[str, re.Match], coerce: str) -> str:
    marks = {found["before"] + (found["after"] or "") for found in numbers.values()}
    if any(re.fullmatch(_CURRENCY, mark) for mark in marks):
        marks.discard("")
    points = _decimal_marks(numbers.values())
    if len(marks) != 1 or not points:
        return "Write every value as a number, in one unit and with one decimal mark."
    written = "".join(numbers)
    signs = {sign for found in numbers.values() for sign in ".," if sign in found["digits"]}
    plain = unicodedata.normalize("NFKC", written)
    swaps = {old: new for old, new in _PLAIN.items() if old in plain}
    swaps |= {f[part]: "" for f in numbers.values() for part in ("before", "after") if f[part]}
    offers = []
    for point in points if signs else ["."]:
        gap = _STYLES[point][0]
        steps = swaps | {old: new for old, new in ((gap, ""), (point, ".")) if old in signs - {new}}
        chain = ".str.normalize('NFKC')" * (plain != written)
        chain += "".join(f".str.replace({old!r}, {new!r})" for old, new in steps.items())
        offer = f"`{code} = pd.to_numeric({code}{'.astype(str)' * bool(chain)}{chain}{coerce})`"
        if steps and not swaps:
            options = f'decimal="{point}"' + f', thousands="{gap}"' * (gap in signs)
            offer += f" or, if the whole file is written so, with pd.read_csv(..., {options})"
        when = f"If the decimal mark is {point!r}, convert" if signs and points[1:] else "Convert"
        offers.append(f"{when} it by {offer}.")
    return " ".join(offers)
