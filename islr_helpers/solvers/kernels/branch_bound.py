"""Exact best subset by branch and bound (Hofmann, Gatu and Kontoghiorghes, 2007).

At depth d the search has chosen d columns. ``factors[d]`` is the triangular factor of the columns
still undecided, from position ``first[d]`` on, and then of y, all with the chosen ones regressed
out. The first undecided column is taken (one level deeper) and afterwards left out. No subset
below a node fits better than all its undecided columns together, which prunes most of the tree.
"""

from numpy import ndarray

from . import compiled
from .vectors import eliminate, tie_slack

SORT_ABOVE = 12  # sorting fewer undecided columns costs more than it prunes


@compiled
def sort_by_importance(factor: ndarray, order: ndarray, start: int, scratch: ndarray) -> None:
    """Put first the columns whose loss would hurt most: leaving those out prunes soonest."""
    p = len(order)
    count, importance, inverse_row = p - start, scratch[0], scratch[1]
    for i in range(count):
        for j in range(i, count):
            inverse_row[j] = 1.0 if j == i else 0.0
        coef = length2 = 0.0
        for j in range(i, count):
            pivot = factor[j, start + j]
            entry = inverse_row[j] / (pivot if abs(pivot) > 1e-12 else 1e-12)
            coef += entry * factor[j, p]
            length2 += entry * entry
            target, source = inverse_row[j + 1 : count], factor[j, start + j + 1 : p]
            for t in range(len(target)):
                target[t] -= entry * source[t]
        importance[i] = coef * coef / length2
    for i in range(1, count):
        while i > 0 and importance[i] > importance[i - 1]:
            j = start + i
            importance[i], importance[i - 1] = importance[i - 1], importance[i]
            order[j], order[j - 1] = order[j - 1], order[j]
            factor[i, j - 1] = 0.0
            for row in range(i + 1):
                factor[row, j], factor[row, j - 1] = factor[row, j - 1], factor[row, j]
            eliminate(factor[i - 1, j - 1 :], factor[i, j - 1 :])
            i -= 1


@compiled
def record(
    rss: float, size: int, chosen: ndarray, subsets: ndarray, best: ndarray, floor: float
) -> None:
    """Keep ``chosen[:size]`` if it beats the best of its size, or ties with earlier columns.

    The rows of `best` are the least RSS of each size, the RSS below which a subset is worth a
    look, and the greatest of those from that size up.
    """
    earlier = 0
    for i in range(size):
        earlier += subsets[size, i] - chosen[i]
    slack = tie_slack(rss, floor)
    if rss < best[0, size] - slack or earlier > 0:
        for i in range(size):
            subsets[size, i] = chosen[i]
        best[0, size], best[1, size] = rss, rss + slack if rss > slack else -1.0
        for s in range(size, 0, -1):
            best[2, s] = max(best[1, s], best[2, s + 1])


@compiled
def search(
    tree: tuple, depth: int, budget: int, subsets: ndarray, best: ndarray, floor: float,
    tolerance: float, scratch: ndarray,
) -> tuple[int, int]:  # fmt: skip
    """Do about `budget` work. Return the depth to resume at (-1 when done) and the work done.

    ``chosen[d]`` is -1 until the first undecided column at depth d has been tried. A column whose
    remaining length is below `tolerance` depends on the chosen ones.
    """
    factors, orders, first, chosen = tree
    rows, p, work = factors.shape[1], orders.shape[1], 0
    while depth >= 0 and work < budget:
        factor, order = factors[depth], orders[depth]
        returning = chosen[depth] >= 0
        first[depth] += returning
        start = first[depth]
        count = p - start
        height = min(rows - depth, count + 1)
        work += 100 + count * height
        if returning:
            for row in range(min(rows - depth, count + 2) - 1):
                eliminate(factor[row, start + row :], factor[row + 1, start + row :])
        bound = factor[count, p] ** 2 if height > count else 0.0

        if count == 0 or bound >= best[2, depth + 1]:
            depth -= 1
            continue
        # When nothing larger can win, one sweep tries each undecided column as the last.
        last = bound >= best[2, depth + 2]
        sortable = height > count > SORT_ABOVE and depth + 3 < len(subsets)
        if sortable and not last and (returning or depth == 0):
            sort_by_importance(factor, order, start, scratch)
            work += count**3 // 4
        for j in range(start, p if last else start + 1):
            reach = min(j - start + 1, height)
            length2 = overlap = rss = 0.0
            for row in range(reach):
                length2 += factor[row, j] ** 2
                overlap += factor[row, j] * factor[row, p]
            chosen[depth] = order[j]
            if length2 > tolerance**2:
                slope = overlap / length2
                for row in range(height):
                    rss += (factor[row, p] - (slope * factor[row, j] if row < reach else 0.0)) ** 2
                if rss < best[1, depth + 1]:
                    record(rss, depth + 1, chosen, subsets, best, floor)
        if last:
            depth -= 1
        elif abs(factor[0, start]) > tolerance:
            depth += 1
            first[depth], chosen[depth] = start + 1, -1
            for j in range(start + 1, p):
                orders[depth, j] = order[j]
            for row in range(1, height):
                target, source = factors[depth, row - 1, start + row :], factor[row, start + row :]
                for j in range(len(source)):
                    target[j] = source[j]
    return depth, work
