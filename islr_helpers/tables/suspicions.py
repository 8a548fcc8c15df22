"""Every guess about what a user meant. Each must let honest data pass."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..support.display import listing
from .faults import KEEP, MAX_MAGNITUDE, about_leak, leave_out
from .numerals import SEVERAL_VALUES, about_text_numbers, match_number
from .reading import Column

MAX_TEXT_LEVELS = 1000
FEW_LEVELS = 12  # so few are fair as groups, even with digits in them: 3G and 4G, or 1, 2 and 3+

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DATE = re.compile(
    r"\b(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?![\d.,])|\d年\d+月"
    r"|^\d{4}[-/](?:0\d|1[012])$|^\d\d?/(?:19|20)\d\d$"
    rf"|\d(?:st|nd|rd|th)?[-. ]+{_MONTH}|\b{_MONTH}[-. ]+\d",
    re.I,
)
_MISSING_MARKS = {"?", "??", ".", "-", "--", "–", "—", "n/a", "#n/a", "nan", "null", "<na>"}
_ID_NAME = re.compile(
    r"(.*[\W_]|p|u|user)?id|id[\W_].*|(?-i:.*[a-z]I[Dd]|index|level_0)"
    r"|(id|row|serial|record|case|account|customer|patient|invoice)[\W_]*(id|no\.?|nr|num|number|#)"
    r"|(?P<doubtful>index|row\W?(names)?|no\.?|#)",
    re.I,
)
_REREAD = 'pd.read_csv(..., sep=None, engine="python")'


def check_header(
    frame: pd.DataFrame, names: list, response: Hashable, table: np.ndarray
) -> list[int]:
    """Catch what a misread file leaves in the names. Return the columns with no name or values."""
    first = str(names[0] if names else response)
    if len(names) <= 1 and re.search(r"[;\t|]|,.*,", first) and frame.select_dtypes("number").empty:
        raise ValueError(
            f"The whole file seems to have been read as one column, {first!r:.80}. "
            f"Let pandas find the separator: {_REREAD}."
        )
    if not names:
        raise ValueError(
            f"X has no columns. If the file was read as one column, try {_REREAD}, "
            "with skiprows=1 if a title stands above the header."
        )
    known, header = set(names), [response, *names]
    if response != "y" and response in known and len(names) > 1:
        leak = about_leak(frame.columns[names.index(response)])
        raise ValueError(f'{leak} If y only shares its name: `y = y.rename("response")`.')
    found = (isinstance(name, str) and match_number(name) for name in header)
    numeric = all(number and not number["unit"] for number in found)
    if numeric and set(header) != set(map(str, range(len(header)))):  # pandas writes 0, 1, ...
        raise ValueError(
            f"Even the response's name is a number ({listing(header, 3)}), so the file may have no "
            "header, and its first row is lost. Read it with pd.read_csv(..., header=None). If "
            'these are the real names: `y = y.rename("response")`.'
        )
    blank = []
    for j, name in enumerate(names):
        # Wide tables end most names in a digit, which rules out nearly every guess at little cost.
        numbered = not isinstance(name, str) or (name[-1:].isdigit() and name[-2:] != ".1")
        if numbered and not str(name).startswith(("Unnamed: ", "level_0")):
            continue
        if name and not name.startswith("Unnamed: "):
            _check_name(frame, j, name, known, response)
        elif np.isnan(table[:, j]).all():  # every line of the file ended in a separator
            blank.append(j)
        else:
            cause = (
                "It is probably leftover row numbers: read the file with "
                "pd.read_csv(..., index_col=0)"
                if name in ("", "Unnamed: 0") and "Unnamed: 1" not in known
                else "If a title stands above the header, skip it with pd.read_csv(..., skiprows=1)"
            )
            raise ValueError(
                f"Column {name!r} had no name in the file (it starts {listing(frame.iloc[:3, j])}"
                f"). {cause}. Or leave it out: {leave_out(frame.columns[j])}."
            )
    return blank


def _check_name(frame: pd.DataFrame, j: int, name: str, known: set, response: Hashable) -> None:
    # pandas reads a repeated header "a" as "a", "a.1"; a numbered series has an "a.2" too.
    stem = name.removesuffix(".1")
    if stem != name and (stem in known or stem == response) and f"{stem}.2" not in known:
        cause = f"The name {stem!r} seems to be repeated in the file, so pandas made {name!r}"
    elif found := _ID_NAME.fullmatch(name):
        values = frame.iloc[:, j].dropna()
        whole = values.dtype.kind in "iuf" and len(values) > 2 and (values % 1 == 0).all()
        if not (whole and values.is_unique):
            return
        if found["doubtful"] and np.ptp(values.to_numpy(float)) > 1.5 * len(values):
            return
        cause = f"Column {name!r} looks like an ID or row numbers ({listing(values.head(3))}, ...)"
    else:
        return
    raise ValueError(
        f"{cause}. Leave it out: {leave_out(frame.columns[j])}. If it is a real predictor, rename "
        f"it: `X = X.rename(columns={{{frame.columns[j]!r}: {f'the {name} value'!r}}})`."
    )


def check_totals(
    frame: pd.DataFrame, kept: np.ndarray, table: np.ndarray, labelled: dict, response: Column
) -> None:
    """Refuse a row that is the sum of the others, in more columns than chance would allow."""
    block, y = table[:, : len(labelled) + 8], response.values  # a few columns are enough
    if len(y) < 5 or not block.size:
        return
    with np.errstate(all="ignore"):
        halves = np.append(np.ones(len(y)) @ block, y.sum()) / 2
    if not np.abs(halves).max() < MAX_MAGNITUDE:
        block, y = (np.where(np.abs(part) < MAX_MAGNITUDE, part, 0) for part in (block, y))
        halves = np.append(block.sum(axis=0), y.sum()) / 2
    # It may stand anywhere once the rows are shuffled, and not every column need be summed.
    rows = [0, -1, np.abs(y - halves[-1]).argmin(), np.abs(block[:, 0] - halves[0]).argmin()]
    cells = np.column_stack([block[rows], y[rows]])
    cells[:, [j for j in labelled if j < block.shape[1]]] = 0
    misfit = np.abs(cells - halves)
    close = misfit < 5e-4 * np.abs(cells)  # a spreadsheet adds first, and rounds afterwards
    for k in np.flatnonzero(close.any(axis=1)):
        at = np.flatnonzero(kept)[rows[k]]
        labels = [frame.index[at], *frame.iloc[at, list(labelled)]]
        votes = int(any(re.search(r"(?i)\b(total|sum)s?\b", str(label)) for label in labels))
        for j in np.flatnonzero(close[k]):
            # A sum counts if it towers over its terms, or agrees in more digits than luck gives.
            total, terms = cells[k, j], np.delete(block[:, j] if j < block.shape[1] else y, rows[k])
            exact = misfit[k, j] < 1e-9 * abs(total) and float(f"{total:.2g}") != total
            exact = exact and total not in terms and total / 2 not in terms
            votes += exact or abs(total) > 3 * np.abs(terms).max()
        if votes >= max(2, np.count_nonzero(cells[k]) / 3):
            raise ValueError(
                f"Row {frame.index.tolist()[at]!r} holds the sums of the other rows, so it looks "
                f"like a totals row. Leave it out: `keep = np.arange(len(X)) != {at}; {KEEP}`."
            )


def check_text(column: Column, n_rows: int) -> None:
    """Refuse text that would become dummies but was probably not meant as groups."""
    if column.is_text and (cause := _doubt_about(column, n_rows)):
        insist = f'`{column.code} = {column.code}.astype("category")`'
        raise ValueError(f"{cause} If the values really are groups, say so: {insist}.")


def _doubt_about(column: Column, n_rows: int) -> str:
    name, code, labels = column.name, column.code, column.levels or []
    sample = [label[:60] for label in labels[:: len(labels) // 100 + 1]]
    too_many = len(labels) > min(max(n_rows / 2, 4), MAX_TEXT_LEVELS)
    many = too_many or len(labels) > FEW_LEVELS
    drop = f" Leave it out: {leave_out(name)}." * (code != "y")
    dates = [s for s in sample if _DATE.search(s) or (many and re.match(r"\d\d?:\d\d\b", s))]
    if len(dates) > 0.7 * len(sample):
        year = rf'{code}.astype(str).str.extract(r"(\d{{4}})")[0].astype(float)'
        year = f" Or keep the year: `{code} = {year}`."
        year *= all(re.search(r"\d{4}", date) for date in dates)
        return f"Column {name!r} holds dates or times, such as {dates[0]!r}.{drop}{year}"
    found = {label: match_number(label) for label in sample}
    units = Counter(number["unit"] for number in found.values() if number)
    numbers = units.pop(None, 0) + (max(units.values(), default=0) if many else 0)
    bands = any(re.search(r"\d", s) and (not n or n["unit"]) for s, n in found.items())
    if 2 * numbers >= len(sample) > 0 and (many or not bands):
        return about_text_numbers(column)
    if too_many:
        if SEVERAL_VALUES.search(labels[0]) and not labels[0][0].isalpha():
            return about_text_numbers(column)
        return (
            f"Column {name!r} looks like an ID: it has {len(labels)} different values in {n_rows} "
            f"rows, such as {labels[0]!r:.60}.{drop}"
        )
    for label in labels:
        if label.lower() in _MISSING_MARKS and "+" not in labels:
            return (
                f"Column {name!r} holds {label!r}, which may mean missing. If so, read the file "
                f"with pd.read_csv(..., na_values=[{label!r}])."
            )
    commonest = np.argsort(-np.bincount(column.values[column.values >= 0].astype(int)))
    spelling: dict[str, str] = {}
    twins = {labels[i]: spelling.setdefault(_plain(labels[i]), labels[i]) for i in commonest}
    slips = {label: twin for label, twin in twins.items() if label != twin}
    # Where nothing else tells the labels apart, as in AA, Aa and aa, the spelling is meant.
    return _about_slips(column, slips) if slips and len(spelling) > 1 else ""


def check_new_labels(column: Column, new: list, levels: list) -> None:
    """Refuse a label that is new to a fit, but probably a slip for one that it knows."""
    known = {_plain(str(level)): level for level in levels}
    slips = {label: known[key] for label in new if (key := _plain(str(label))) in known}
    if slips and len(known) == len(levels):
        raise ValueError(_about_slips(column, slips))
    if len({isinstance(label, str) for label in (*new, *levels)}) > 1:
        raise ValueError(
            f"Column {column.name!r} has values of a kind that the fit never saw: "
            f"{listing(map(repr, new))}. It knows {listing(map(repr, levels))}."
        )


def _plain(label: str) -> str:
    return re.sub(
        r"[\s\0-\x1f\u0300-\u036f]|\.$", "", unicodedata.normalize("NFKD", label.casefold())
    )


def _about_slips(column: Column, slips: dict) -> str:
    plain = ".str.strip()" + ("" if str(slips).isascii() else ".str.normalize('NFC')")
    return (
        f"Column {column.name!r} has labels that differ only by case, accents, spacing or a full "
        f"stop. Merge them: `{column.code} = {column.code}{plain}.replace({slips})`."
    )
