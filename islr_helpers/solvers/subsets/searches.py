"""The four subset searches. Each returns coefficients for the sizes 0, 1, ... `largest`."""

from collections.abc import Iterator
from math import comb

import numpy as np

from ...support.progress import progress
from .linear import LeastSquaresModel
from .logistic import LogisticModel

Model = LeastSquaresModel | LogisticModel


def _additions(model: Model, largest: int) -> Iterator[None]:
    yield None
    for _ in progress(range(largest), "Adding predictors", largest):
        if not model.add_best():
            return
        yield None


def _weakest(model: Model) -> tuple[int, float]:
    """The member whose loss costs least (the newest, among ties), and the loss without it."""
    losses = model.losses_without()
    least = losses[losses.argmin()]
    position = (losses <= least + model.slack(least)).nonzero()[0][-1]
    return model.members[position], least


def forward(model: Model, largest: int) -> list[np.ndarray]:
    return [model.coef() for _ in _additions(model, largest)]


def backward(model: Model, largest: int) -> list[np.ndarray]:
    factor = model.factor
    if factor.rank >= factor.n - 1:
        raise ValueError(
            f"Backward stepwise starts from the full model, but {factor.p} predictors fit "
            f"{factor.n} rows perfectly (p >= n - 1), so it cannot tell which to drop. "
            "Use forward_stepwise, hybrid_stepwise or the lasso."
        )
    for _ in _additions(model, factor.p):  # leaves out columns that depend on the others
        pass
    coefs, full = [], len(model.members)
    for size in progress(range(full, -1, -1), "Dropping predictors", full + 1):
        if size <= largest:
            coefs.append(model.coef())
        if size:
            model.drop(_weakest(model)[0])
    return coefs[::-1]


def hybrid(model: Model, largest: int) -> list[np.ndarray]:
    # A later drop can improve any smaller size, so the search runs on past `largest`.
    losses, coefs = {0: model.loss}, {0: model.coef()}

    def beats_best(loss: float, size: int) -> bool:
        return loss < losses.get(size, np.inf) - model.slack(loss)

    for _ in progress(iter(model.add_best, False), "Adding and dropping predictors"):
        while True:
            size = len(model.members)
            if beats_best(model.loss, size):
                losses[size] = model.loss
                if size <= largest:
                    coefs[size] = model.coef()
            column, loss = _weakest(model)
            if not beats_best(loss, size - 1):
                break
            model.drop(column)
            losses[size - 1] = np.inf  # so that the next turn records this model
    return list(coefs.values())


def _check_search_size(model: Model, largest: int) -> None:
    p, count = int(np.count_nonzero(model.factor.scaling.shrink)), 0
    for size in range(min(largest, p) + 1):
        count += comb(p, size)
        if count > 2**model.MAX_PREDICTORS:
            raise ValueError(
                f"Best subset on {p} predictors could run for hours. The limit is all the subsets "
                f"of {model.MAX_PREDICTORS} predictors. Use forward_stepwise or hybrid_stepwise, "
                f"or cap the size, as in grid=range({min(size, 4)})."
            )


def exhaustive(model: Model, largest: int) -> list[np.ndarray]:
    _check_search_size(model, largest)
    steps = [(model.members.copy(), model.loss) for _ in _additions(model, largest)]
    subsets = [members for members, _ in steps]
    if len(steps) > 2:  # forward selection's first step is already the best
        # Deciding on the most useful columns first prunes soonest.
        order = list(
            dict.fromkeys([*subsets[-1], *np.flatnonzero(model.factor.scaling.shrink).tolist()])
        )
        subsets = model.best_subsets(order, subsets, [loss for _, loss in steps])
    return refit(model, subsets[::-1])[::-1]


def refit(model: Model, subsets: list[list[int]]) -> list[np.ndarray]:
    """The coefficients of each subset, by moving from one to the next."""
    coefs = []
    for subset in subsets:
        for column in sorted({*model.members} - {*subset}):
            model.drop(column)
        for column in sorted({*subset} - {*model.members}):
            model.add(column)
        coefs.append(model.coef())
    return coefs
