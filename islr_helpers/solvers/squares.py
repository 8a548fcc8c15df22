"""Penalised least squares on given columns, with penalties as in `kernels/quadratic.py`."""

from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from .fits import Unsolved
from .team import Team

MAX_COLUMNS = 5000


class Squares:
    """Solves the rounds of a `Descent`, for a team of one."""

    def __init__(self, team: Team) -> None:
        self.team, self.sample = team, team.leader
        self._columns, self._products = np.empty(0, int), np.empty((0, 0))
        self._settled: Quadratic | None = None  # once the columns change no more

    def __call__(
        self, columns: np.ndarray, is_complete: bool, coef: np.ndarray, level: np.ndarray,
        l1s: np.ndarray, l2s: np.ndarray,
    ) -> tuple:  # fmt: skip
        sample, levels, l1s, l2s = self.sample, np.full(l1s.shape, level), l1s.ravel(), l2s.ravel()
        if sample.has_products:
            return self._on_products(l1s, l2s)[:, None, columns], levels, None
        if self._settled:
            return self._settled(l1s, l2s)[:, None], levels, None
        Z, start = self.team.columns(columns)[:, : sample.n], coef[0].copy()
        if l2s[-1] and is_complete and len(columns) > 2 * sample.n:
            y = sample.y - level
            try:
                return _solve_by_rows(Z, y, y - start @ Z, l1s, l2s)[:, None], levels, Z
            except Unsolved:  # l2 is tiny. That is no harm if l1 is enough to decide the fit.
                if len(columns) > MAX_COLUMNS or l1s[-1] < 1e-8 * np.linalg.norm(y):
                    raise
        self._move_to(columns, Z)
        quadratic = Quadratic(self._products, np.ones(len(Z)), sample.pull[columns], start)
        self._settled = quadratic if is_complete else None
        return quadratic(l1s, l2s)[:, None], levels, Z

    @cached_property
    def _on_products(self) -> "Quadratic":
        """On all the sample's cross-products, as they are: a scale of 0 keeps y's out."""
        scale, target = np.append(self.sample.scaling.shrink, 0), np.append(self.sample.pull, 0)
        return Quadratic(self.sample.moments.products, scale, target, 0 * target)

    def _move_to(self, columns: np.ndarray, Z: np.ndarray) -> None:
        """Keep the cross-products of the columns that stay, unless new ones cost as little."""
        old, self._columns = self._columns, columns
        places = old.searchsorted(columns).clip(max=len(old) - 1)
        new = np.flatnonzero(old[places] != columns) if len(old) else columns
        if 3 * len(new) >= len(columns):
            self._products = Z @ Z.T
            return
        self._products, rows = self._products.take(places, 0).take(places, 1), Z[new] @ Z.T
        self._products[new], self._products[:, new] = rows, rows.T


class Quadratic:
    """From the cross-products ``scale[:, None] * H * scale``. Each call goes on from the last."""

    def __init__(
        self, H: np.ndarray, scale: np.ndarray, target: np.ndarray, coef: np.ndarray
    ) -> None:
        from .kernels.quadratic import empty_faces

        m, pull = len(H), target - scale * (H @ (scale * coef)) if coef.any() else target.copy()
        self.problem, self.floor = (H, scale, pull, coef), 1e-14 * np.abs(target).max(initial=0)
        self.face = tuple(each[0] for each in empty_faces(1, m))

    def __call__(self, l1s: np.ndarray, l2s: np.ndarray) -> np.ndarray:
        from .kernels.quadratic import empty_room, follow

        m = len(self.problem[0])
        found, done, state = np.empty((len(l1s), m)), 0, (self.face, empty_room(m))
        while done < len(l1s):
            if (done := follow(*self.problem, l1s, l2s, self.floor, *state, found, done)) < 0:
                raise Unsolved
        return found


def _solve_by_rows(
    Z: np.ndarray, y: np.ndarray, residual: np.ndarray, l1s: np.ndarray, l2s: np.ndarray
) -> np.ndarray:
    """For far more active predictors than rows: Newton's method on the residual."""

    def at(residual: np.ndarray, l1: float, l2: float) -> tuple[np.ndarray, float]:
        pull = Z @ residual
        excess = pull - np.clip(pull, -l1, l1)
        return excess, l2 * residual @ (residual - 2 * y) + excess @ excess

    # The residual sums to zero, so this start changes nothing but to keep the matrix invertible.
    found, used, products = [], np.zeros(len(Z), bool), np.full((len(y), len(y)), 1 / len(y))
    for l1, l2 in zip(l1s, l2s, strict=True):
        excess, value = at(residual, l1, l2)
        for _ in range(200):
            now = excess != 0
            joined, left, used = Z[now & ~used], Z[used & ~now], now
            products += joined.T @ joined - left.T @ left
            gap = l2 * (y - residual) - excess @ Z
            _, step, failed = lapack.dposv(products + l2 * np.eye(len(y)), gap)
            if failed or l2 < 1e-14:
                raise Unsolved
            signs, before = np.sign(excess), value
            for share in 0.5 ** np.arange(40):
                excess, value = at(residual + share * step, l1, l2)
                if value <= before + 1e-14 * abs(before):
                    break
            residual = residual + share * step
            if share == 1 and (np.sign(excess) == signs).all():
                break
        else:
            raise Unsolved
        if l2 * np.linalg.norm(y) < 1e-9 * np.linalg.norm(residual):
            raise Unsolved  # dividing by l2 would blow up the pulls' rounding
        found.append(excess / l2)
    return np.array(found)
