"""The second derivatives of a logistic loss: cross-products with each row weighted by p(1 - p).

They only steer Newton's method, and never move its goal, so near values will do.
"""

import numpy as np

from .summaries import BLOCK_CELLS, has_eigenvalues_above
from .team import Team

ALIKE = 0.4  # where the folds' log-odds are this near the leader's, its weight serves them all
COSTLY = 3e6  # multiplications, from which float32 pays
CLEAR_OF_FLOAT32 = 1e-3  # an eigenvalue, beside a diagonal of 1


class Hessians:
    """Call it for each member's matrix. It uses float32 until one comes out nearly singular."""

    def __init__(self, team: Team) -> None:
        self.team, self._may_round = team, True

    def __call__(
        self, design: np.ndarray, stretch: np.ndarray, log_odds: np.ndarray, may_share: bool
    ) -> np.ndarray:
        design = design[:, : self.team.leader.n]
        if self._may_round and design.size * len(design) > COSTLY:
            matrices = self._compute(design, stretch, log_odds, may_share, np.float32)
            if all(has_eigenvalues_above(CLEAR_OF_FLOAT32, H, np.float32) for H in matrices):
                return matrices
            self._may_round = False
        return self._compute(design, stretch, log_odds, may_share, np.float64)

    def _compute(
        self, design: np.ndarray, stretch: np.ndarray, log_odds: np.ndarray, may_share: bool,
        dtype: type,
    ) -> np.ndarray:  # fmt: skip
        team = self.team
        if len(log_odds) == 1:
            return weighted_products(design, root_weights(log_odds[0]), dtype)[None]
        is_shared = np.full(team.leader.n, may_share and bool(team.parts))
        members = list(zip(log_odds, team.has_row, strict=True))
        for own, has_row in members:
            is_shared &= ~has_row | (np.abs(own - log_odds[0]) < ALIKE)
        rest = design[:, ~is_shared]
        rest_roots = (root_weights(own[~is_shared]) * has[~is_shared] for own, has in members)
        matrices = np.array([weighted_products(rest, roots, dtype) for roots in rest_roots])
        if is_shared.any():
            roots = root_weights(log_odds[0]) * is_shared
            parts = [weighted_products(design[:, rows], roots[rows], dtype) for rows in team.parts]
            matrices += np.tensordot(team.has_row[:, [rows.start for rows in team.parts]], parts, 1)
        matrices *= stretch[:, None] * stretch[:, :, None]
        return matrices


def root_weights(log_odds: np.ndarray) -> np.ndarray:
    """The square root of each row's p(1 - p)."""
    return 0.5 / np.cosh(np.minimum(np.abs(log_odds) / 2, 700))


def weighted_products(design: np.ndarray, roots: np.ndarray, dtype: type = float) -> np.ndarray:
    step = max(BLOCK_CELLS // len(design), 4 * len(design))
    weighted = np.multiply(design[:, :step], roots[:step], dtype=dtype)
    total = (weighted @ weighted.T).astype(float, copy=False)
    for block in (slice(start, start + step) for start in range(step, len(roots), step)):
        total += weighted_products(design[:, block], roots[block], dtype)
    return total
