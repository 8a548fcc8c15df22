"""What the PCR and PLS lesson says of its simulations holds for other draws of them too."""

import numpy as np
import pytest

import islr_helpers as isl

GRID = np.geomspace(1e3, 1, 16)
METHODS = {isl.pcr: None, isl.pls: range(16), isl.ridge: GRID, isl.lasso: GRID}


def five_components(seed):
    points = isl.sim_a(seed).X
    standard = (points - points.mean(axis=0)) / points.std(axis=0)
    first = np.linalg.svd(standard, full_matrices=False).Vh[:5].T
    beta = first @ (np.sqrt(8) / (standard @ first).std(axis=0)) / points.std(axis=0)
    return isl.RegressionProblem(lambda X: X @ beta, points, noise_sd=5)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("make", "winner", "components"),
    [
        (isl.sim_a, isl.ridge, range(11, 45)),
        (isl.sim_b, isl.lasso, range(11, 45)),
        (five_components, isl.pcr, [5]),
    ],
)
def test_each_problem_has_its_own_winner(make, winner, components, seed):
    mse = {
        method: isl.bias_variance(method, make(seed), grid=grid, repeats=40, seed=seed)["test_mse"]
        for method, grid in METHODS.items()
    }
    assert min(mse, key=lambda method: mse[method].min()) is winner
    assert mse[isl.pcr].idxmin() in components
    assert mse[isl.pcr].min() < mse[isl.pcr].loc[45] - 2


@pytest.mark.parametrize("seed", range(10))
def test_pls_leans_towards_population(seed):
    u, v, noise = np.random.default_rng(seed).standard_normal((3, 100))
    related = 0.842 * u + np.sqrt(1 - 0.842**2) * v
    X, y = np.column_stack([u, related]), u - 0.25 * related + 0.5 * noise
    population, budget = isl.pls(X, y).standardised_coef.loc[1]
    assert 0.5 < budget / population < 0.95  # for the principal component it is 1
