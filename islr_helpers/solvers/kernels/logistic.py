"""Newton's method for logistic regression, for several fits that share their `columns`.

Each array but `columns` has a row for each fit. `sides` is 1 or -1 by class, and 0 at a row that
the fit leaves out. A fit sees the columns times its `stretch`; the first is the intercept. H need
only be near the truth, since each step of `quadratic.py` is taken on the true pull.
"""

from math import exp
from typing import Any

import numpy as np
from numpy import ndarray

from . import WORK_PER_CALL, compiled
from .blocks import add_dots, add_rows, aligned
from .cholesky import modify
from .quadratic import SHIFT, SIZE, UNMADE, begin, empty_faces, empty_room, minimise
from .vectors import add_multiple, dot, set_multiple

ROWS_AT_ONCE = 768  # so that they are still in the cache when the residuals need them
# Each fit has these numbers in `notes`, and these vectors about its `last` step.
MOVED, VARIANCE, MODELLED_VARIANCE, GAP, RATE = range(5)
STEP, OLD_PULL, EXPECTED_FALL = range(3)


def empty_state(count: int, m: int, n: int) -> tuple:
    """For so many fits: their faces, a room, their `notes`, `last` steps and a list of them, and
    the numbers that `evaluate` works on."""
    sums = *np.empty((2, count, m)), aligned(count, n), np.empty(n)
    each = np.empty((count, 5)), np.empty((count, 3, m)), np.arange(count)
    return empty_faces(count, m), empty_room(m), *each, sums


@compiled
def evaluate(rows: tuple, fits: ndarray, coef: ndarray, pull: ndarray, state: tuple) -> None:
    """Fill `log_odds` and `pull`. Note the most that a row has moved, and the mean p(1 - p)."""
    columns, stretch, sides, log_odds = rows
    _, (_, every, used), notes, _, _, (weights, totals, values, odds) = state
    m, n, count = coef.shape[1], sides.shape[1], 0
    weights, totals, values = weights[: len(fits)], totals[: len(fits)], values[: len(fits)]
    for j in range(m):
        is_used = False
        for place, f in enumerate(fits):
            weights[place, j], totals[place, j] = coef[f, j] * stretch[f, j], 0.0
            is_used |= coef[f, j] != 0
        used[count] = j
        count += is_used
    for f in fits:
        notes[f, MOVED] = notes[f, VARIANCE] = 0.0
    for start in range(0, n, ROWS_AT_ONCE):
        stop = min(start + ROWS_AT_ONCE, n)
        block = range(np.uint64(start), np.uint64(stop))
        for place in range(len(fits)):
            for i in block:
                values[place, i] = 0.0
        add_rows(values, 1.0, weights, columns, used[:count], start, stop)
        for place, f in enumerate(fits):
            most, variance = notes[f, MOVED], 0.0
            for i in block:
                most = max(most, abs(sides[f, i] * (values[place, i] - log_odds[f, i])))
                log_odds[f, i] = values[place, i]
                odds[i] = exp(min(sides[f, i] * values[place, i], 700.0))
            for i in block:
                wrong = 1 / (1 + odds[i])
                values[place, i] = sides[f, i] * wrong
                variance += abs(sides[f, i]) * wrong * (1 - wrong)
            notes[f, MOVED], notes[f, VARIANCE] = most, notes[f, VARIANCE] + variance / n
        add_dots(totals, 1.0, values, columns, every, start, stop)
    for place, f in enumerate(fits):
        for j in range(m):
            pull[f, j] = totals[place, j] * stretch[f, j]


@compiled
def is_final(
    coef: ndarray, pull: ndarray, last: ndarray, notes: ndarray, floor: float, close_enough: float
) -> bool:
    """Record the step from the coefficients in `last`, and say whether another could matter."""
    gap = size = longest = 0.0
    for j in range(len(coef)):
        last[STEP, j], last[EXPECTED_FALL, j] = coef[j] - last[STEP, j], last[OLD_PULL, j] - pull[j]
        gap, size = max(gap, abs(last[EXPECTED_FALL, j])), max(size, abs(pull[j]))
        longest = max(longest, abs(last[STEP, j]))
    notes[GAP], notes[RATE] = gap, gap / notes[GAP] if gap < notes[GAP] else 1.0
    left = max(notes[RATE], 0.03)  # the share of this step that may remain to be made
    return left * gap <= 3e-9 * size + floor or left * longest <= close_enough


@compiled
def is_sure_to_fall(pull: ndarray, last: ndarray, moved: float) -> bool:
    """Whether the loss fell along the last step, if that has `moved` a row's log-odds so far."""
    step = last[STEP]
    spent, promised = dot(step, last[OLD_PULL]) - dot(step, pull), dot(step, last[EXPECTED_FALL])
    return moved <= 1e-7 or spent <= promised * (1.5 if moved < 0.5 else 1)


@compiled
def learn(
    H: ndarray, pull: ndarray, last: ndarray, notes: ndarray, face: tuple, work: ndarray
) -> None:
    """Scale H to the rows' variance, then mend it by BFGS: it expected one fall of the pull, but
    another was seen. The face's factor follows."""
    R, active, _, extra, counts = face
    step, expected, seen, diagonal = last[STEP], last[EXPECTED_FALL], work[2, : len(H)], 0.0
    for j in range(len(H)):
        seen[j], diagonal = last[OLD_PULL, j] - pull[j], diagonal + H[j, j] * step[j] ** 2
    thought, was, k = dot(step, expected), dot(step, seen), int(counts[SIZE])
    growth = (notes[VARIANCE] + 1e-9) / (notes[MODELLED_VARIANCE] + 1e-9)
    notes[MODELLED_VARIANCE], counts[SHIFT] = notes[VARIANCE], growth * counts[SHIFT]
    is_clear = min(thought, was) > 1e-3 * diagonal  # otherwise the subtraction is all rounding
    gain, loss = (1 / was, growth / thought) if is_clear else (0.0, 0.0)
    for j in range(len(H)):
        up, down, extra[j] = gain * seen[j], loss * expected[j], growth * extra[j]
        for i in range(len(H)):
            H[j, i] = growth * H[j, i] + up * seen[i] - down * expected[i]
    for i in range(k):
        work[0, i], work[1, i] = gain**0.5 * seen[active[i]], loss**0.5 * expected[active[i]]
    if not (modify(R, k, growth**0.5, 1.0, work[0]) and modify(R, k, 1.0, -1.0, work[1])):
        counts[SHIFT] = UNMADE


@compiled
def follow(
    H: ndarray, rows: tuple, coef: ndarray, pull: ndarray, l1s: ndarray, l2s: ndarray,
    floor: float, close_enough: ndarray, state: tuple, found: ndarray, done: int,
    patience: float,
) -> tuple[int, float]:  # fmt: skip
    """Fill `found` from `done` on. Return how far that got, or -1 on failure, and the `patience`.

    Slow steps use that up. Once it is gone, a fresh H would pay.
    """
    (count, m), n, free = coef.shape, rows[2].shape[1], np.int64(1)
    (Rs, actives, signs, extras, counts), room, notes, last, waiting, _ = state
    unit = rows[1][0]  # the first fit is not stretched

    def face(f: int) -> tuple:
        return Rs[f], actives[f], signs[f], extras[f], counts[f]

    f: Any
    for f in range(count):
        begin(coef[f], l1s[done, f], l2s[done, f], free, face(f))
        notes[f, MODELLED_VARIANCE] = H[f, 0, 0]
    spent = 0.0
    while done < len(l1s) and spent < 10 * WORK_PER_CALL and patience > 0:
        unfinished, l1, l2 = count, l1s[done], l2s[done]
        for f in range(count):
            waiting[f], notes[f, GAP] = f, 0.0
        spent += count * counts[0, SIZE] * (counts[0, SIZE] ** 2 / 30 + m + n)
        for turn in range(50):
            fits, unfinished = waiting[:unfinished], 0
            for f in fits:
                set_multiple(last[f, STEP], 1.0, coef[f])
                set_multiple(last[f, OLD_PULL], 1.0, pull[f])
                at = face(f)
                if not minimise(H[f], unit, pull[f], coef[f], l1[f], l2[f], free, floor, at, room):
                    return -1, patience
                if not is_final(coef[f], pull[f], last[f], notes[f], floor, close_enough[f]):
                    waiting[unfinished] = f
                    unfinished += 1
            if not unfinished:
                break
            fits, is_stale = waiting[:unfinished], turn == 49
            evaluate(rows, fits, coef, pull, state)
            for place, f in enumerate(fits):
                moved, share = notes[f, MOVED], 1.0
                while not is_sure_to_fall(pull[f], last[f], share * moved):
                    share /= 2
                    add_multiple(coef[f], -share, last[f, STEP])
                    evaluate(rows, fits[place : place + 1], coef, pull, state)
                patience -= turn > (1 if close_enough[f] else 2)
                is_stale |= share < 1 or moved > 2 or (turn > 1 and notes[f, RATE] > 0.3)
                if turn < 2 and moved > 1e-4 and not is_stale:
                    learn(H[f], pull[f], last[f], notes[f], face(f), room[0])
            if is_stale:
                return done, 0.0
        for f in range(count):
            set_multiple(found[done, f], 1.0, coef[f])
        done += 1
    return done, patience
