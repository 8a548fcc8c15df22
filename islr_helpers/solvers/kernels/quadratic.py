"""Minimise a quadratic loss plus ``l1 * sum(|b|) + l2 / 2 * sum(b ** 2)``, by an active set.

The loss is half an RSS or a deviance. ``scale[:, None] * H * scale`` holds its second derivatives,
and `pull` minus its first. The first `free` coefficients have no penalty.

A `face` is (R, active, signs, extra, counts): the factor of `cholesky.py` for the coefficients that
are not held at zero, and their signs. R may have been made for another l2, which costs a few steps.
"""

import numpy as np
from numpy import ndarray

from . import WORK_PER_CALL, compiled, inlined
from .blocks import add_dots, add_rows, aligned
from .cholesky import BATCH, backward, extend, forward, remove
from .vectors import close_gap, comes_first, set_multiple

# `counts` holds k, the l2 that R was made for, and the steps that this has cost so far.
SIZE, SHIFT, WASTED = range(3)
UNMADE = np.inf  # as that l2, it asks for a new R
SLIGHT = 0.01  # beside a diagonal of 1
MOST_STEPS = 9
VECTORS = 6  # the first rows of `work`; the rest is for a batch of columns


def empty_faces(count: int, m: int) -> tuple:
    """Several faces at once: each of the five arrays has an entry for each."""
    R, active = aligned(count * m, m), np.empty((count, m), np.int64)
    return R.reshape(count, m, R.shape[1]), active, *np.empty((2, count, m)), np.zeros((count, 3))


def empty_room(m: int) -> tuple:
    """Somewhere to `work`, the `places`, and a list of rows. Allocating is slow to compile."""
    return aligned(VECTORS + BATCH, m), np.arange(m), np.empty(m, np.int64)


@compiled
def begin(coef: ndarray, l1: float, l2: float, free: int, face: tuple) -> None:
    """Set up the face that `coef` lies on."""
    _, active, signs, _, counts = face
    k = 0
    for j in range(len(coef)):
        smooth = j < free or l1 == 0
        signs[j] = 0.0 if smooth else 1.0 if coef[j] > 0 else -1.0
        if smooth or coef[j] != 0:
            active[k] = j
            k += 1
    counts[SIZE], counts[SHIFT], counts[WASTED] = k, UNMADE if k else l2, 0


@inlined
def choose(pull: ndarray, least: float, face: tuple, strength: ndarray) -> int:
    """Queue up behind the active ones the few whose pull is furthest above `least`. Count them."""
    _, active, signs, extra, counts = face
    k = end = int(counts[SIZE])
    for j in range(len(pull)):
        strength[j] = abs(pull[j])
    for i in range(k):
        strength[active[i]] = 0.0
    for j in range(len(pull)):
        if strength[j] > least:
            active[end] = j
            end += 1
    count = min(end - k, 4 + k // 8)
    for place in range(k, k + count):
        for i in range(place + 1, end):
            j, best = active[i], active[place]
            if comes_first(strength[j], j, strength[best], best):
                active[place], active[i] = j, best
        best = active[place]
        signs[best], extra[best] = 1.0 if pull[best] > 0 else -1.0, counts[SHIFT]
    return count


@inlined
def slide(
    coef: ndarray, l2: float, free: int, goal: float, slight: float, face: tuple, room: tuple
) -> None:
    """Close the gaps in work[0] to `goal`, by conjugate gradients, and drop any coefficient that
    reaches zero on the way. An exact R needs one step.

    The move goes in work[1], and the fall in the active pulls in work[2]. R gives that without H.
    """
    R, active, signs, extra, counts = face
    work, places, _ = room
    gap, moved, fall, direction, image, step = work[0], work[1], work[2], work[3], work[4], work[5]
    k, steps, last = int(counts[SIZE]), 0, 1.0
    while k and steps < MOST_STEPS:
        first = 0
        while first < k and abs(gap[first]) <= slight:  # often all but the newcomers
            gap[first] = 0.0
            first += 1
        if first == k:
            break
        set_multiple(step, 1.0, gap[:k])
        forward(R, first, k, work[5:6], places)
        backward(R, k, work[5:6], places)
        now = slope = curve = bend = 0.0
        for i in range(k):
            now += gap[i] * step[i]
        for i in range(k):  # `image` is R.T @ R @ direction
            direction[i] = step[i] + (now / last * direction[i] if steps else 0.0)
            image[i] = gap[i] + (now / last * image[i] if steps else 0.0)
            slope, curve = slope + gap[i] * direction[i], curve + image[i] * direction[i]
            bend += ((l2 if active[i] >= free else 0.0) - extra[active[i]]) * direction[i] ** 2
        if not min(slope, curve) > 0:
            break
        length, leaving, worst = slope / max(curve + bend, curve / 4), int(np.int64(-1)), 0.0
        for i in range(k):
            j = active[i]
            if signs[j] * (coef[j] + length * direction[i]) < 0:
                length, leaving = -coef[j] / direction[i], i
        for i in range(k):
            j = active[i]
            change = -coef[j] if i == leaving else length * direction[i]
            fallen = length * image[i] - extra[j] * change
            coef[j], moved[j], fall[j] = coef[j] + change, moved[j] + change, fall[j] + fallen
            gap[i] -= fallen + (l2 * change if j >= free else 0.0)
            worst = max(worst, abs(gap[i]))
        if leaving >= 0:
            close_gap(gap[leaving:k])
            remove(R, active, k, leaving)
            k, steps = k - 1, 0
        elif worst <= goal:
            break
        else:
            steps, last, counts[WASTED] = steps + 1, now, counts[WASTED] + 1
    counts[SIZE] = k


@inlined
def update_pull(H: ndarray, scale: ndarray, pull: ndarray, face: tuple, room: tuple) -> None:
    """Account for a `slide`, from the rows of H that moved or from the inactive ones, if fewer."""
    active, k, m = face[1], int(face[4][SIZE]), len(pull)
    work, _, rows = room
    is_known, moved, fall, product = work[0], work[1], work[2], work[3]
    for j in range(m):
        is_known[j], moved[j], product[j] = 0.0, moved[j] * scale[j], 0.0
    by_inactive, count = 2 * k > m, 0
    for i in range(k if by_inactive else 0):
        is_known[active[i]] = 1.0
    for j in range(m):
        rows[count] = j
        count += not is_known[j] if by_inactive else moved[j] != 0
    if by_inactive:
        add_dots(work[3:4], 1.0, work[1:2], H, rows[:count], np.int64(0), m)
    else:
        add_rows(work[3:4], 1.0, work[1:2], H, rows[:count], np.int64(0), m)
    for j in range(m):
        pull[j] -= fall[j] if is_known[j] else product[j] * scale[j]


@inlined
def minimise(
    H: ndarray, scale: ndarray, pull: ndarray, coef: ndarray, l1: float, l2: float, free: int,
    floor: float, face: tuple, room: tuple,
) -> bool:  # fmt: skip
    """Move `coef` and `pull` to the exact minimum, and return whether that succeeded."""
    R, active, signs, extra, counts = face
    work, places, _ = room
    idle, batch = 0, work[VECTORS:]
    for turn in range(100 + 2 * len(pull)):
        k, shift = int(counts[SIZE]), counts[SHIFT]
        if turn or not k:  # moving the active ones first spares most of the false entries
            queued = choose(pull, l1 * (1 + 1e-10) + floor, face, work[0])
            counts[SIZE] = k = extend(H, scale, R, active, extra, k, queued, 1e-9, batch, places)
            idle = 0 if queued else idle + 1
        worst = size = 0.0
        for i in range(k):
            j = active[i]
            work[0, i] = pull[j] - l1 * signs[j] - (l2 * coef[j] if j >= free else 0.0)
            worst, size = max(worst, abs(work[0, i])), max(size, abs(pull[j]))
        tolerance = 1e-9 * size + floor
        if idle and (worst <= tolerance or idle > 2):
            return True
        if shift != l2 and (counts[WASTED] > k // 8 or idle > 1 or shift > 2 * l2 + SLIGHT):
            # For a falling l2, aim ahead, so that the factor serves the next few too.
            shift = 0.8 * l2 if l2 < shift < UNMADE and idle < 2 else l2
            for i in range(k):
                extra[active[i]] = shift if active[i] >= free else 0.0
            extend(H, scale, R, active, extra, np.int64(0), k, -np.inf, batch, places)
            counts[SHIFT], counts[WASTED] = shift, 0
        for j in range(len(pull)):
            work[1, j] = work[2, j] = 0.0
        # While columns may still enter, a rough answer will do.
        goal = max(tolerance / 2, 0.0 if idle else worst / 8)
        slide(coef, l2, free, goal, tolerance / 10, face, room)
        update_pull(H, scale, pull, face, room)
    return False


@compiled
def follow(
    H: ndarray, scale: ndarray, pull: ndarray, coef: ndarray, l1s: ndarray, l2s: ndarray,
    floor: float, face: tuple, room: tuple, found: ndarray, done: int,
) -> int:  # fmt: skip
    """Fill the rows of `found` from `done` on, and return how far that got, or -1 on failure."""
    spent, free, counts = 0.0, np.int64(0), face[4]
    if not counts[SIZE]:
        begin(coef, l1s[done], l2s[done], free, face)
    while done < len(l1s) and spent < 10 * WORK_PER_CALL:
        if not minimise(H, scale, pull, coef, l1s[done], l2s[done], free, floor, face, room):
            return -1
        set_multiple(found[done], 1.0, coef)
        done, spent = done + 1, spent + counts[SIZE] ** 3 / 30 + 5 * counts[SIZE] * len(coef)
    return done
