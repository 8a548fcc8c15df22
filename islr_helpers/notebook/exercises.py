"""Instant feedback on an exercise."""

from collections.abc import Iterable
from typing import Any

import numpy as np


def check(
    answer: Any,
    expected: Any,
    *,
    hint: str,
    mistakes: Iterable[tuple[Any, str]] = (),
    rtol: float = 1e-3,
) -> None:
    """Say whether an answer is right, with a hint if it is not. It never raises.

    Parameters
    ----------
    answer
        The learner's answer, or None if there is none yet.
    expected : number, array, text, list of text or set
        Numbers must agree to `rtol`, text up to case, and a set in any order.
    hint : str
        Shown for a wrong answer.
    mistakes : list of (wrong answer, hint)
        Likely slips, each with a hint of its own.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.check(20, 2**10, hint="Each predictor is in or out.")
    Not yet. Each predictor is in or out.
    >>> isl.check(1024, 2**10, hint="Each predictor is in or out.")
    Correct.
    """
    if answer is None:
        print("Not answered yet.")
    elif _agree(answer, expected, rtol):
        print("Correct.")
    else:
        hints = [advice for wrong, advice in mistakes if _agree(answer, wrong, rtol)]
        print("Not yet.", [*hints, hint][0])


def _agree(answer: Any, expected: Any, rtol: float) -> bool:
    try:
        if isinstance(expected, set):
            answer = [answer] if isinstance(answer, str) else answer
            answer, expected = (sorted(v, key=lambda x: str(x).lower()) for v in (answer, expected))
        ours, theirs = np.squeeze(np.asarray(expected)), np.squeeze(np.asarray(answer))
        if ours.shape != theirs.shape:
            return False
        if ours.dtype.kind in "UO":
            pairs = zip(ours.flat, theirs.flat, strict=True)
            return all(str(a).strip().lower() == str(b).strip().lower() for a, b in pairs)
        tolerance = rtol if ours.dtype.kind == "f" else 1e-12  # a count is right or wrong
        return np.allclose(theirs.astype(float), ours, rtol=tolerance, atol=1e-9)
    except (TypeError, ValueError, OverflowError):
        return False
