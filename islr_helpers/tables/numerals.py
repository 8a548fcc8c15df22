"""Numbers written as text: how they look, and the code that converts them."""

import re
import unicodedata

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
    point: (
        gap,
        re.compile(rf"(\d*|[1-9]\d{{0,2}}(\{gap}\d\d)*(\{gap}\d{{3}})+)(\{point}\d*)?([eE].*)?"),
    )
    for point, gap in (".,", ",.")
}


def match_number(label: str) -> re.Match | None:
    """Split a label into its digits and the marks before and after them, if it is a number."""
    plain = unicodedata.normalize("NFKC", label[:60]).translate(str.maketrans(_PLAIN))
    return _NUMBER.fullmatch(plain)


def about_text_numbers(column: Column) -> str:
    """Say why a column of numbers arrived as text, and how to mend it."""
    name, code, labels = column.name, column.code, [str(label) for label in column.levels or []]
    if run := next(
        (s for s in labels if re.search(r"\d\.?(\s\s+|\t)\S|\.\d+ -?\d|\d \d\d? ", s)), ""
    ):
        return (
            f"Column {name!r} holds several values in a cell, such as {run!r:.60}, so the file was "
            r'probably misread. If spaces part its columns, use pd.read_csv(..., sep=r"\s+").'
        )
    if name in labels:
        return (
            f"The header is repeated among the rows, as in column {name!r}. Read the file again "
            "without that line, by pd.read_csv(..., skiprows=[its number, from 0])."
        )
    numbers = {label: found for label in labels if (found := match_number(label))}
    words = [label for label in labels if label not in numbers]
    marked = [label for label in numbers if not re.fullmatch(r"[-+]?[\d.]+", label)]
    example = max(marked[:99], key=len) if marked else (words or labels)[0]
    text = f"Column {name!r} holds text where numbers belong, such as {example!r:.60}."
    marks = {found["before"] + (found["after"] or "") for found in numbers.values()}
    if any(re.fullmatch(_CURRENCY, mark) for mark in marks):
        marks.discard("")
    digits = [found["digits"] for found in numbers.values()]
    points = [p for p, (_, style) in _STYLES.items() if all(map(style.fullmatch, digits))]
    if len(marks) > 1 or not points or not numbers:
        mixed = listing(map(repr, sorted(marks))) if len(marks) > 1 else "its marks"
        return f"{text} Write every value as a number, in one unit and one style: see {mixed}."

    written = "".join(numbers)
    plain = unicodedata.normalize("NFKC", written)
    swaps = {old: new for old, new in _PLAIN.items() if old in plain}
    swaps |= {f[part]: "" for f in numbers.values() for part in ("before", "after") if f[part]}
    if words:
        text += (
            f" If {listing(map(repr, words), 5)} is a heading or a total, read the file with "
            "skiprows= or skipfooter=; if it means missing, with na_values=."
        )
    for point in points if re.search("[.,]", "".join(digits)) else ".":
        gap = _STYLES[point][0]
        grouped = any(gap in number for number in digits)
        steps = swaps | ({gap: ""} if grouped else {}) | ({",": "."} if point == "," else {})
        chain = '.str.normalize("NFKC")' * (plain != written)
        chain += "".join(f".str.replace({old!r}, {new!r})" for old, new in steps.items())
        coerce = ', errors="coerce"' * bool(words)
        text += (
            f" If the decimal mark is {point!r}, convert"
            if len(points) > 1 and (grouped or "," in plain or "." in plain)
            else " Convert"
        )
        text += f" it: `{code} = pd.to_numeric({code}.astype(str){chain}{coerce})`."
        if not swaps and (grouped or point == ","):
            options = f'decimal="{point}"' + f', thousands="{gap}"' * grouped
            text += f" If the whole file is written so, use pd.read_csv(..., {options})."
    return text
