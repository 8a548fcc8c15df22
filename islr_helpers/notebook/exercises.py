"""Instant feedback on a lab's task."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from enum import IntEnum
from itertools import islice
from typing import Any, SupportsFloat
from unicodedata import normalize

import numpy as np

Value = int | float | str

RTOL = 1e-3
# How far an optimiser may leave a zero or a whole number.
RESIDUE = 1e-4
MOST_VALUES = 100_000


class Match(IntEnum):
    WRONG = 0
    ROUGH = 1  # Right as far as it goes, which is not far enough.
    ROUNDED = 2
    EXACT = 3


def check(
    answer: Any,
    expected: Any,
    *,
    hint: str,
    mistakes: Iterable[tuple[Any, str]] = (),
    rtol: float = RTOL,
) -> None:
    """Say whether an answer is right and, if not, what to look at. No answer makes it raise.

    Parameters
    ----------
    answer
        The learner's answer, or None if there is none yet. Several values may come in a list,
        tuple, dict, array or table, and numbers may come as text.
    expected : number, text, list or array of these, or set of text
        An int is a count, and must be exact. A float may be rounded to two or more significant
        digits. Text is compared without its case, spaces and hyphens, and a set in any order.
    hint : str
        Shown for a wrong answer.
    mistakes : list of (wrong answer, hint)
        Likely slips, each with a hint of its own. An answer so rounded that it could be one of
        these is asked for more digits.
    rtol : float
        The relative error allowed in a float. Below the default, rounding is not allowed either.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.check(0.33, 1 / 3, hint="Count the outcomes.")
    Correct.
    >>> isl.check([10, 20], [10, 2**10], hint="Each predictor is in or out.")
    Not yet. Value 1 is right, but value 2 is not. Each predictor is in or out.
    """
    if answer is None:
        print("Not answered yet.")
        return
    try:
        advice = _advice(answer, expected, hint, mistakes, rtol)
    except Exception:  # A learner's object may fail in any way as it is read.
        advice = f"{_form(expected)} {hint}"
    print("Correct." if advice is None else f"Not yet. {advice}")


def _advice(
    answer: Any, expected: Any, hint: str, mistakes: Iterable[tuple[Any, str]], rtol: float
) -> str | None:
    """What to tell the learner, or None if the answer is right."""
    if isinstance(answer, Mapping) and isinstance(expected, Mapping):
        answer = [answer[key] for key in expected]
    wanted = _values(expected)
    if isinstance(answer, str) and len(wanted) > 1:
        answer = re.split(r"[,;] *| and ", answer.strip("[] "))
    given = _values(answer)
    in_any_order = isinstance(expected, Set)

    def match(ours: list[Value], theirs: list[Value], *, sort: bool = in_any_order) -> Match:
        if len(ours) != len(theirs):
            return Match.WRONG
        if sort:
            ours, theirs = (sorted(values, key=_rank) for values in (ours, theirs))
        matches = (_match(a, b, rtol) for a, b in zip(ours, theirs, strict=True))
        return min(matches, default=Match.EXACT)

    if isinstance(answer, set | frozenset) and not in_any_order and len(wanted) > 1:
        return f"A set has no order. {_form(expected)}"
    found = match(given, wanted)
    listed = [(_values(wrong), say) for wrong, say in mistakes]
    slips = [(wrong, say) for wrong, say in listed if match(given, wrong) >= Match.ROUNDED]
    if found == Match.EXACT or (found == Match.ROUNDED and not slips and rtol >= RTOL):
        return None
    if found == Match.ROUNDED or (found == Match.ROUGH and not slips):
        return "That is close, but there are too few digits to tell. Give it unrounded."

    # Labels in another order are another answer, not a slip.
    if not slips and not any(map(_is_text, wanted)):
        if match(given, wanted, sort=True) >= Match.ROUNDED:
            return "Those are the right values, in the wrong order."
        are_shares = all(0 <= float(value) < 1 for value in wanted)
        percentages: list[Value] = [100.0 * float(value) for value in wanted]
        if are_shares and match(given, percentages) >= Match.ROUNDED:
            return "That is 100 times too large. Is it a percentage?"

    # A listed mistake is known to all its digits, so no part of it passes by being roughly right.
    given, advice = slips[0] if slips else (given, hint)
    enough = Match.EXACT if slips else Match.ROUGH
    if in_any_order:
        right = [str(a) for a in given if any(_match(a, b, rtol) for b in wanted)]
        return f"You are right about {_listed(right)}. {advice}" if right else advice
    if len(given) != len(wanted) or any(map(_is_text, given)) != any(map(_is_text, wanted)):
        return advice if slips else f"{_form(expected)} {advice}"
    are_right = [_match(a, b, rtol) >= enough for a, b in zip(given, wanted, strict=True)]
    if any(are_right) and not all(are_right):
        good, bad = _places(are_right, True), _places(are_right, False)
        return f"{good.capitalize()} right, but {bad} not. {advice}"
    return advice


def _match(given: Value, wanted: Value, rtol: float) -> Match:
    if isinstance(given, str) or isinstance(wanted, str):
        return Match.EXACT if _rank(given) == _rank(wanted) else Match.WRONG
    is_count = isinstance(wanted, int) or wanted == 0
    relative, absolute = (0.0, RESIDUE) if is_count else (rtol, 1e-9)
    if given == wanted or abs(given - wanted) <= relative * abs(wanted) + absolute < math.inf:
        return Match.EXACT
    if not 0 < given * wanted < math.inf:
        return Match.WRONG
    # Seven digits, so that neither a float32 nor the dust of arithmetic adds any.
    digits = len(f"{abs(given):.6e}".split("e")[0].replace(".", "").rstrip("0"))
    last_place = 10.0 ** (math.floor(math.log10(abs(wanted))) - digits + 1)
    shortfall = round((abs(wanted) - abs(given)) / last_place, 9)
    # Python drops the zero of 0.70, so one digit is also tried as two.
    if abs(shortfall) <= (0.5 if digits > 1 else 0.05):
        return Match.ROUGH if is_count else Match.ROUNDED
    is_coarse = digits == 1 and abs(shortfall) <= 0.5
    is_cut_short = digits > 1 and 0 < shortfall < 1
    return Match.ROUGH if (is_coarse or is_cut_short) and not is_count else Match.WRONG


def _values(item: Any) -> list[Value]:
    return list(islice(_flatten(item), MOST_VALUES))


def _flatten(item: Any) -> Iterator[Value]:
    if hasattr(item, "__array__"):
        item = np.asarray(item).flat[:MOST_VALUES].tolist()
    if isinstance(item, str):
        yield _number(item)
    elif isinstance(item, Collection):
        for part in item.values() if isinstance(item, Mapping) else item:
            yield from _flatten(part)
    elif item is None or item is ...:  # A part still to do.
        yield math.nan
    elif isinstance(item, int):
        yield item
    else:
        yield float(item) if isinstance(item, SupportsFloat) else str(item)


def _number(text: str) -> Value:
    """The number that a text such as "−1,024" or "23.4%" stands for, or else the text."""
    bare = text.strip().replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", bare):
        bare = bare.replace(",", "")
    with suppress(ValueError):
        return float(bare[:-1]) / 100 if bare.endswith("%") else float(bare)
    return text


def _rank(value: Value) -> tuple[bool, Value]:
    """A key that sorts numbers and text together, and is blind to how a label was typed."""
    if not isinstance(value, str):
        return False, value
    label = normalize("NFKC", value).casefold().strip(" \n'\"*").removeprefix("the ")
    # "(c)" and "c. One time in 3" both choose c.
    label = re.sub(r"^\(?([a-z])[.)](\s.*)?$", r"\1", label)
    return True, re.sub(r"(?<=[^\W\d])[\s_-]+(?=[^\W\d])|(?<=\w)\.$", "", label)


def _is_text(value: Value) -> bool:
    return isinstance(value, str)


def _form(expected: Any) -> str:
    wanted = _values(expected)
    kind = "label" if any(map(_is_text, wanted)) else "number"
    if isinstance(expected, Set):
        return f"Give a list of {kind}s."
    return f"Give a list of {len(wanted)} {kind}s." if wanted[1:] else f"Give one {kind}."


def _places(flags: list[bool], which: bool) -> str:
    places = [str(place) for place, flag in enumerate(flags, start=1) if flag == which]
    return f"values {_listed(places)} are" if places[1:] else f"value {places[0]} is"


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
