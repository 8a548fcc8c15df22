"""What the principal components lesson says of its cities holds for other draws of them too."""

import numpy as np
import pytest


def cities(seed):
    u, v = np.random.default_rng(seed).standard_normal((2, 100))
    table = np.column_stack([9.547 * u, 6.195 * (0.842 * u + np.sqrt(1 - 0.842**2) * v)])
    return table - table.mean(axis=0)


def test_the_first_direction_averages_to_the_textbooks():
    draws = [cities(seed) for seed in range(100)]
    unscaled = [abs(np.linalg.svd(draw, full_matrices=False).Vh[0]) for draw in draws]
    standardised = [draw.std(axis=0) / np.hypot(*draw.std(axis=0)) for draw in draws]
    assert np.mean(unscaled, axis=0) == pytest.approx([0.857, 0.516], abs=0.008)
    assert np.mean(standardised, axis=0) == pytest.approx([0.839, 0.544], abs=0.008)


@pytest.mark.parametrize("seed", range(10))
def test_only_the_first_score_tracks_the_predictors(seed):
    table = cities(seed) / cities(seed).std(axis=0)
    scores = np.linalg.svd(table, full_matrices=False).U
    first, second = abs(np.corrcoef(scores.T, table.T)[:2, 2:])
    assert first.min() > 0.9
    assert second.max() < 0.4
