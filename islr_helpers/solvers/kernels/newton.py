"""Newton's method with an elastic-net penalty, for least squares and for logistic regression.

It minimises half the RSS or deviance, plus ``l1 * sum(|b|) + l2 / 2 * sum(b ** 2)``. `H` holds the
loss's second derivatives, and `pull` minus its first. The first `free` coefficients have no
penalty. The first k entries of `active` are the coefficients that are not held at zero, and
``R.T @ R`` is their part of H, with ``age[0]`` added down the diagonal. That is l2, or an
earlier, larger one, which only shortens the steps; ``age[1]`` counts the extra steps so far.
"""

from math import exp

import numpy as np
from numpy import ndarray

from . import WORK_PER_CALL, compiled
from .vectors import (
    add_multiple,
    back_substitute,
    close_gap,
    dot,
    eliminate,
    forward_substitute,
    set_multiple,
)

# Stiffening H by this share turns a step along dependent columns into a long one, which ends when
# a coefficient reaches zero. It slows the steps a little, but does not move their goal.
STIFFER = 1 + 1e-11
SLIGHT = 0.01  # beside a diagonal of 1


@compiled
def factorise(
    H: ndarray, l2: float, free: int, R: ndarray, active: ndarray, k: int, age: ndarray
) -> None:
    part, age[0], age[1] = np.empty((k, k)), l2, 0
    for a in range(k):
        for b in range(a + 1):
            part[a, b] = H[active[a], active[b]]
        part[a, a] = part[a, a] * STIFFER + (l2 if active[a] >= free else 0.0) + 1e-300
    lower = np.linalg.cholesky(part)
    for a in range(k):
        for b in range(a, k):
            R[a, b] = lower[b, a]


@compiled
def admit(
    H: ndarray, pull: ndarray, least: float, l2: float, R: ndarray, active: ndarray, k: int,
    signs: ndarray, scratch: ndarray,
) -> int:  # fmt: skip
    """Make active the few coefficients whose pull is furthest above `least`. Return the new k."""
    column, strength, before = scratch[0], scratch[1], k
    for j in range(len(pull)):
        strength[j] = abs(pull[j])
    for i in range(k):
        strength[active[i]] = 0.0
    for _ in range(4 + k // 8):
        best, most = -1, least
        for j in range(len(pull)):
            if strength[j] > most:  # among equals the earlier column wins
                best, most = j, strength[j] * (1 + 1e-11)
        if best < 0:
            break
        strength[best] = 0.0
        for i in range(k):
            column[i] = H[best, active[i]]
        forward_substitute(R, k, column)
        spare = H[best, best] * STIFFER + l2 - dot(column[:k], column[:k])
        # A column that depends on the others comes in only if they cannot do its work.
        if spare > 1e-9 * H[best, best] or k == before:
            for i in range(k):
                R[i, k] = column[i]
            R[k, k] = max(spare, (STIFFER - 1) * H[best, best], 1e-300) ** 0.5
            active[k], signs[best] = best, 1.0 if pull[best] > 0 else -1.0
            k += 1
    return k


@compiled
def minimise_quadratic(
    H: ndarray, pull: ndarray, coef: ndarray, l1: float, l2: float, free: int, floor: float,
    R: ndarray, active: ndarray, k: int, age: ndarray, signs: ndarray, scratch: ndarray,
) -> int:  # fmt: skip
    """Move `coef` and `pull` to the exact minimum, were H constant. Return k, or -1 on failure."""
    step, moved, gap = scratch[0], scratch[1], scratch[2]
    refinements = 0
    for turn in range(100 + 2 * len(pull)):
        before = k
        if turn or not k:  # moving the active ones first spares most of the false entries
            k = admit(H, pull, l1 * (1 + 1e-10) + floor, age[0], R, active, k, signs, scratch)
        worst = size = 0.0
        for i in range(k):
            j = active[i]
            gap[i] = pull[j] - l1 * signs[j] - (l2 * coef[j] if j >= free else 0.0)
            worst, size = max(worst, abs(gap[i])), max(size, abs(pull[j]))
        refinements = refinements + 1 if k == before else 0
        if (turn or not k) and k == before:
            if worst <= 1e-9 * size + floor or refinements > 9:
                return k
            age[1] += 1
        if age[0] > l2 and (age[1] >= k // 16 or refinements > 8 or age[0] > 2 * l2 + SLIGHT):
            factorise(H, l2, free, R, active, k, age)
            refinements = 0
        for j in range(len(moved)):
            moved[j] = 0.0
        while True:
            set_multiple(step, 1.0, gap[:k])
            forward_substitute(R, k, step)
            back_substitute(R, k, step, step)
            share, leaving = 1.0, -1
            for i in range(k):
                j = active[i]
                if signs[j] * (coef[j] + share * step[i]) < 0:
                    share, leaving = -coef[j] / step[i], i
            for i in range(k):
                change = -coef[active[i]] if i == leaving else share * step[i]
                coef[active[i]] += change
                moved[active[i]] += change
                gap[i] *= 1 - share
            if leaving < 0:
                break
            close_gap(gap[leaving:k])
            for i in range(k):
                close_gap(R[i, max(leaving, i - 1) : k])
            for i in range(leaving, k - 1):
                active[i] = active[i + 1]
                eliminate(R[i, i : k - 1], R[i + 1, i : k - 1])
            k -= 1
        for j in range(len(moved)):
            if moved[j] != 0:
                add_multiple(pull, -moved[j], H[j])
    return -1


@compiled
def logistic_pull(
    columns: ndarray, y: ndarray, coef: ndarray, log_odds: ndarray, pull: ndarray
) -> tuple[float, float]:
    """Fill `log_odds` and `pull`. Return the most that a row has moved, and the mean p(1 - p)."""
    rows, most, variance = np.dot(coef, columns), 0.0, 0.0
    for i in range(len(y)):
        most = max(most, abs(rows[i] - log_odds[i]))
        log_odds[i], side = rows[i], 2 * y[i] - 1
        wrong = 1 / (1 + exp(min(side * rows[i], 700.0)))
        rows[i], variance = side * wrong, variance + wrong * (1 - wrong)
    np.dot(columns, rows, pull)
    return most, variance / len(y)


@compiled
def learn(H: ndarray, scale: float, step: ndarray, expected: ndarray, seen: ndarray) -> None:
    """Scale H, then mend it by BFGS: it `expected` one fall of the pull, but another was `seen`."""
    thought, was, diagonal = dot(step, expected), dot(step, seen), 0.0
    for j in range(len(H)):
        diagonal += H[j, j] * step[j] ** 2
    is_clear = min(thought, was) > 1e-3 * diagonal  # otherwise the subtraction is all rounding
    for j in range(len(H)):
        if is_clear:
            add_multiple(H[j], -expected[j] / thought, expected)
            add_multiple(H[j], seen[j] / (was * scale), seen)
        set_multiple(H[j], scale, H[j])


@compiled
def follow(
    H: ndarray, pull: ndarray, coef: ndarray, l1s: ndarray, l2s: ndarray, floor: float,
    close_enough: float, found: ndarray, done: int, columns: ndarray, y: ndarray, log_odds: ndarray,
) -> int:  # fmt: skip
    """Fill the rows of `found` from `done` on, and return how far that got, or -1 on failure.

    Least squares passes no `columns`, `y` or `log_odds`. For logistic regression H need only be
    near the truth, since each step is taken on the true pull. The call changes H as it learns, and
    returns when a fresh one would pay.
    """
    m, free = len(coef), min(len(y), 1)
    R, scratch, signs, age = np.empty((m, m)), np.empty((8, m)), np.empty(m), np.empty(2)
    old_coef, old_pull, step = scratch[3], scratch[4], scratch[5]
    expected, seen = scratch[6], scratch[7]
    active, k = np.empty(m, np.int64), int(np.int64(0))  # a bare 0 would compile callees twice
    for j in range(m):
        smooth = j < free or l1s[done] == 0
        signs[j] = 0.0 if smooth else 1.0 if coef[j] > 0 else -1.0
        if smooth or coef[j] != 0:
            active[k] = j
            k += 1
    factorise(H, l2s[done], free, R, active, k, age)
    work, patience, variance = 0, 3 + m / 10, H[0, 0] if free else 1.0
    while done < len(l1s) and work < 10 * WORK_PER_CALL and patience > 0:
        l1, l2 = l1s[done], l2s[done]
        last_gap, work = 0.0, work + k**3 // 30 + 5 * k * (m + len(y))
        for turn in range(50):
            set_multiple(old_coef, 1.0, coef)
            set_multiple(old_pull, 1.0, pull)
            k = minimise_quadratic(
                H, pull, coef, l1, l2, free, floor, R, active, k, age, signs, scratch
            )
            if k < 0:
                return -1
            gap = size = longest = 0.0
            for j in range(m):
                step[j], expected[j] = coef[j] - old_coef[j], old_pull[j] - pull[j]
                gap, size = max(gap, abs(expected[j])), max(size, abs(pull[j]))
                longest = max(longest, abs(step[j]))
            rate = gap / last_gap if gap < last_gap else 1.0
            left = max(rate, 0.03)  # the share of this step that may remain to be made
            if not free or left * gap <= 3e-9 * size + floor or left * longest <= close_enough:
                break
            # Halve the step until the loss is sure to have fallen.
            promised, share = dot(step, expected), 1.0
            moved, now = logistic_pull(columns, y, coef, log_odds, pull)
            while share * moved > 1e-7:
                spent = dot(step, old_pull) - dot(step, pull)
                if spent <= promised * (1.5 if share * moved < 0.5 else 1):
                    break
                share /= 2
                add_multiple(coef, -share, step)
                logistic_pull(columns, y, coef, log_odds, pull)
            patience -= turn > (1 if close_enough else 2)
            if share < 1 or moved > 2 or (turn > 1 and rate > 0.3) or turn == 49:
                return done
            if not turn and moved > 0.01:
                for j in range(m):
                    seen[j] = old_pull[j] - pull[j]
                learn(H, (now + 1e-9) / (variance + 1e-9), step, expected, seen)
                factorise(H, l2, free, R, active, k, age)
                variance = now
            last_gap = gap
        set_multiple(found[done], 1.0, coef)
        done += 1
    return done
