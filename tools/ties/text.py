"""The ties and the numbers in a passage of Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

COMMENT = re.compile(r"(?:\n[ >]*(?=<!--))?<!--(.*?)-->", re.DOTALL)

_CODE = r"(?P<code>(?P<ticks>`+).+?(?P=ticks))"
_FORMULA = r"(?P<formula>\$\$.+?\$\$|(?<!\\)\$[^$]+\$)"
_ADDRESS = r"\]\([^)]*\)|https?://\S+|</?[a-z][^<>]*>|&#?\w+;"
SPAN = re.compile(f"{_CODE}|{_FORMULA}|{_ADDRESS}", re.DOTALL)

_SPACE = r"[\s>]+"  # A line may break anywhere, even in a block quote.
_PARTS = (
    "(?:(?i:section|figure|table|equation|exercise|algorithm|chapter|lesson|lab|task|question"
    "|week|page|version)|Step|Part)"
)
_DOTTED, _WHOLE = r"\(?\d+(?:\.\d+)+\)?", r"\d+(?![.,]?\d)"
_AND = r"(?:[,\s>–-]|and|or|to)+"
LABEL = re.compile(
    rf"\b{_PARTS}s{_SPACE}(?:{_DOTTED}(?:{_AND}{_DOTTED})*|{_WHOLE}(?:{_AND}{_WHOLE})*)"
    rf"|\b{_PARTS}{_SPACE}(?:{_DOTTED}|{_WHOLE})"
    rf"|\b(?:Python|R|scikit-learn|pandas){_SPACE}{_DOTTED}|\d+(?:\.\d+){{2,}}"
    rf"|\[{_DOTTED}\]\([^)]*#(?:eq|fig|table)-"
    r"|^[ >]*\*\*\d+\.|^#+ \d+\."  # A numbered question or heading.
    r"|(?<![\d.,])(?!2000)(?:19\d\d|20[0-2]\d)(?![.,]?\d)"  # A year has no thousands mark.
    r"|\b[A-Z]{2,}-\d+|\b0/1\b|\b[01]s\b|\b\d[A-Z]\b",  # Names: UTF-8, 0/1, 0s and 1s, 4B.
    re.MULTILINE,
)
LIST_MARKER = re.compile(r"^[ >]*(\d+)[.)] ", re.MULTILINE)

_POWER = r"10\^(?:\{[-−]?\d+\}|\d)"
IN_TEXT = re.compile(
    r"(?<![\w.])(?P<sign>(?<![%)-])[-−])?(?P<digits>\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)"
    rf"(?P<power>e[-+]?\d+)?(?P<unit>%|{_SPACE}(?:per{_SPACE}cent|thousand|[mb]illion|trillion)\b)?"
)
IN_FORMULA = re.compile(
    r"(?P<sign>-\s*)?(?:(?P<digits>(?!10\^)\d+(?:\{,\}\d{3})*(?:\.\d+)?|10(?=\^\{?[a-z\\]))"
    rf"|(?={_POWER}))(?P<power>(?:\s*\\(?:times|cdot)\s*)?{_POWER})?(?P<unit>\\%)?"
)
TYPESETTING = re.compile(
    r"\\tag\{.*?\}|[\d.]+(?:em|ex|pt)\b|_(?:\{[^{}]*\}|\d)|\\[dt]?frac\s*[12]{1,2}"
)
OPERAND = re.compile(r"(?:[\d)\]}|']|(?<![\\a-zA-Z])[a-zA-Z]+|\\(?![lg]eq?\b|approx|times)\w+)\s*$")
SYMBOL = re.compile(r"\\(?!times|cdot|approx|[dt]?frac|dots|sqrt)[a-zA-Z]|(?<![\\a-zA-Z])[a-zA-Z]")
SETTING = re.compile(r"\$\\?[a-zA-Z]+\s*=\s*[12]\$")

UNITS = {"%": -2, "cent": -2, "hundred": 2, "thousand": 3, "million": 6, "billion": 9}
UNITS |= {"trillion": 12}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {"none": 0, "twice": 2}
WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
_WORD, _UNIT = "|".join(WORDS), "hundred|thousand|[mb]illion|trillion"
IN_WORDS = re.compile(
    rf"\b(?P<words>(?:{_WORD})(?:-(?:{_WORD}))?|a(?={_SPACE}(?:{_UNIT})))"
    rf"(?:{_SPACE}(?P<unit>{_UNIT}))?\b",
    re.IGNORECASE,
)
HEDGE = re.compile(
    r"(?:(?P<about>\b(?:about|roughly|around|some|near|nearly|almost|close to|approx)|≈)"
    r"|\b(?P<above>more than|at least|above|(?:just|well|little) over)"
    r"|\b(?P<below>less than|fewer than|at most|below|under|within|no more than))[ $*]*$",
    re.IGNORECASE,
)

Kind = Literal["quantity", "word", "label", "algebra", "code"]


@dataclass(frozen=True)
class Tie:
    at: int  # Its place in the text without ties.
    code: str


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    kind: Kind  # Only a quantity must be tied.
    value: Decimal  # Its exponent is the place of the last printed digit.
    hedge: str | None
    within: tuple[int, int]  # The formula or code that holds it, or else the number itself.


def rounds_to(value: float, shown: Decimal, hedge: str | None = None) -> bool:
    """Whether the value rounds to the printed number, in the way that a hedge before it says."""
    digit = 10.0 ** int(shown.as_tuple().exponent)
    # In "about 400" the zeros only fill places. In "about 0.40" the zero is meant.
    place = 10.0 ** int(shown.normalize().as_tuple().exponent) if digit >= 1 else digit
    gap, slack = value - float(shown), digit * 1e-9
    if hedge == "above":
        return -slack <= gap < place - slack
    if hedge == "below":
        return -place + slack < gap <= slack
    rough = min(place / 2, abs(float(shown)) / 10) if hedge == "about" else 0
    return abs(gap) <= max(digit / 2, rough) + slack


def split(markdown: str) -> tuple[str, list[Tie]]:
    """The text that readers get, and the ties that were in it."""
    text, ties, done = "", [], 0
    for comment in COMMENT.finditer(markdown):
        text += markdown[done : comment.start()]
        if markdown.startswith((".", ")"), comment.end()):
            # Left first on its line, "36." could start a list.
            text = re.sub(r"(?<=[^\s>])\n[ >]*(?=\d+\Z)", " ", text)
        in_quote = text.rpartition("\n")[2].lstrip().startswith(">")
        code = re.sub(r"\s*\n[ >]*" if in_quote else r"\s*\n\s*", " ", comment[1])
        ties.append(Tie(len(text), code.strip()))
        done = comment.end()
    return text + markdown[done:], ties


def numbers(text: str) -> list[Number]:
    """Every number of a text without ties, in order."""
    found: list[Number] = []
    for span in SPAN.finditer(text):
        if span["formula"]:
            found += _in_formula(text, span)
        elif span["code"]:
            matches = IN_TEXT.finditer(text, *span.span())
            found += [_number(text, match, "code", span.span()) for match in matches]
    labels = [label.span() for label in (*LABEL.finditer(text), *_list_markers(text))]
    prose = _blank(SPAN, text)
    for match in IN_TEXT.finditer(prose):
        is_label = any(start <= match.start("digits") < end for start, end in labels)
        found.append(_number(text, match, "label" if is_label else "quantity", match.span()))
    for match in IN_WORDS.finditer(prose):
        count = sum(WORDS.get(word, 1) for word in match["words"].lower().split("-"))
        value = Decimal(count).scaleb(UNITS.get((match["unit"] or "").lower(), 0))
        found.append(Number(*match.span(), "word", value, _hedge(text, match), match.span()))
    return sorted(found, key=lambda number: number.start)


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "\0" * len(match[0]), text)


def _list_markers(text: str) -> Iterator[re.Match[str]]:
    """A wrapped sentence may put "36. " first on a line. A list starts at 1 or after a gap."""
    expected = 1
    for marker in LIST_MARKER.finditer(text):
        line_before = text[: marker.start()].removesuffix("\n").rpartition("\n")[2]
        if int(marker[1]) in (1, expected) or not line_before.strip("> "):
            expected = int(marker[1]) + 1
            yield marker


def _in_formula(text: str, span: re.Match[str]) -> Iterator[Number]:
    """Among symbols and in powers, 0, 1 and 2 are algebra, except in a setting such as K = 1."""
    formula = " " * span.start() + _blank(TYPESETTING, span[0]).replace("\0", "}")
    has_symbols = bool(SYMBOL.search(formula)) and not SETTING.fullmatch(span[0])
    for match in IN_FORMULA.finditer(formula, span.start()):
        if match["sign"] and OPERAND.search(formula[span.start() : match.start()]):
            match = IN_FORMULA.match(formula, match.end("sign")) or match  # A subtraction.
        before, after = formula[: match.start()], formula[match.end() :]
        in_power = before.endswith(("^", "^{")) or after.startswith("^")
        is_algebra = match[0].lstrip("- ") in ("0", "1", "2") and (has_symbols or in_power)
        yield _number(text, match, "algebra" if is_algebra else "quantity", span.span())


def _number(text: str, match: re.Match[str], kind: Kind, within: tuple[int, int]) -> Number:
    digits = re.sub(r"[{,}]", "", match["digits"] or "1")
    power = re.findall(r"-?\d+", (match["power"] or "0").replace("−", "-"))[-1]
    unit = re.findall(r"%|\w+", match["unit"] or "")
    value = Decimal(digits).scaleb(int(power) + (UNITS[unit[-1]] if unit else 0))
    return Number(
        *match.span(), kind, -value if match["sign"] else value, _hedge(text, match), within
    )


def _hedge(text: str, match: re.Match[str]) -> str | None:
    before = re.sub(_SPACE, " ", text[max(0, match.start() - 30) : match.start()])
    hedge = HEDGE.search(before)
    return hedge.lastgroup if hedge else None
