"""A default grid of lambdas reaches the least error, and ends early only where that is harmless."""

from functools import partial

import numpy as np
import pytest

import islr_helpers as isl
from islr_helpers.evaluation.leftover import Leftover
from islr_helpers.methods.penalised import Penalised
from islr_helpers.solvers.sample import Sample
from islr_helpers.tables import prepare


def spectra(n, rng):
    """Five overlapping peaks on a wandering baseline: the signal is a faint direction of X."""
    peaks = np.exp(-(((np.linspace(0, 1, 200) - np.c_[[0.3, 0.36, 0.42, 0.5, 0.56]]) / 0.15) ** 2))
    amounts = rng.uniform(size=(n, 5))
    X = amounts @ peaks + rng.normal(size=(n, 1)) * 2 + 1e-4 * rng.normal(size=(n, 200))
    return X, amounts[:, 2] + 0.01 * rng.normal(size=n)


def one_giant(n, rng, p=150):
    X = rng.standard_normal((n, p))
    return X, 1000 * X[:, 0] + X[:, 1:4].sum(axis=1) + 0.3 * rng.standard_normal(n)


PENALISED = [isl.ridge, isl.lasso, isl.elastic_net, isl.relaxed_lasso]


@pytest.mark.parametrize("method", PENALISED, ids=repr)
def test_spectra_are_fitted_down_to_their_noise(method):
    rng = np.random.default_rng(1)
    training, test = spectra(60, rng), spectra(2000, rng)
    assert isl.cv_curve(method, *training).select().error(*test) < 2 * 0.01**2


@pytest.mark.parametrize("method", [isl.lasso, isl.relaxed_lasso], ids=repr)
def test_small_effects_are_found_beside_a_giant_one(method):
    rng = np.random.default_rng(0)
    training, test = one_giant(100, rng), one_giant(2000, rng)
    assert isl.cv_curve(method, *training).select().error(*test) < 2 * 0.3**2


@pytest.mark.parametrize("method", PENALISED, ids=repr)
@pytest.mark.parametrize("n", [60, 400])
@pytest.mark.parametrize("make", [spectra, one_giant])
def test_no_smaller_lambda_does_clearly_better(make, n, method):
    X, y = make(n, np.random.default_rng(2))
    curve = isl.cv_curve(method, X, y, cv=4)
    further = isl.cv_curve(method, X, y, cv=4, grid=curve.grid[-1] * np.array([0.3, 0.1, 0.01]))
    assert curve.mean.min() < 1.01 * further.mean.min()


@pytest.mark.parametrize("seed", [8, 13, 24])
def test_a_second_dip_is_found_on_wide_smooth_curves(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, 120)).cumsum(axis=1).cumsum(axis=1)
    y = X[:, 40] - 2 * X[:, 41] + X[:, 42] + 0.05 * rng.normal(size=60)
    curve = isl.cv_curve(isl.lasso, X, y)
    long = isl.cv_curve(isl.lasso, X, y, grid=curve.grid[0] * np.geomspace(1, 1e-6, 60))
    assert curve.mean.min() < 1.05 * long.mean.min()


@pytest.mark.parametrize("method", [isl.ridge, isl.lasso, isl.elastic_net], ids=repr)
@pytest.mark.parametrize("trouble", ["far values", "near twins"])
def test_a_logistic_grid_reaches_what_no_penalty_would(method, trouble):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((400, 6))
    y = 3 * X[:, 0] + X[:, 1] + rng.logistic(size=400) > 0
    if trouble == "far values":
        X[np.flatnonzero(y)[:3], 0] = 1e6
    else:
        X[:, 0] = X[:, 2] + 1e-4 * X[:, 0]
    tuned, plain = (isl.cv_curve(m, X, y, family="binomial") for m in (method, isl.least_squares))
    assert tuned.mean.min() < 1.01 * plain.mean.min()


def twins(seed, n, p, effect):
    """The `effect` lies in the small difference between the first two columns."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p))
    y = effect * X[:, 1] + X[:, 2:5].sum(axis=1) + rng.standard_normal(n)
    X[:, 1] = X[:, 0] + 0.06 * X[:, 1]
    return X, y


@pytest.mark.parametrize("seed", range(6))
def test_one_effect_hidden_between_twins_is_reached(seed):
    X, y = twins(seed, 300, 60, 1.5)
    logistic = partial(isl.lasso, family="binomial")
    whole = isl.cv_curve(logistic, X, y > 0, grid=logistic(X, y > 0).grid)
    assert isl.cv_curve(logistic, X, y > 0).mean.min() < 1.0001 * whole.mean.min()


@pytest.mark.parametrize("n", [200, 400])
@pytest.mark.parametrize("effect", [0, 1.5])
def test_the_residuals_show_a_hidden_effect_and_invent_none(n, effect):
    for seed in range(5):
        sample, solver = Sample(prepare(*twins(seed, n, 200, effect))), isl.lasso.solver()
        fits = solver.solve(sample, solver.grid(sample, None)[:30])
        assert Leftover(fits, sample, solver.family).hides_an_effect() == bool(effect)


@pytest.mark.parametrize("method", [isl.ridge, isl.lasso], ids=repr)
def test_tuning_survives_a_fold_in_which_no_predictor_varies(method):
    X, y = np.eye(60, 1), np.arange(60) % 2
    result = isl.compare(X, y, methods=[method], cv=3, family="binomial")
    assert result.predictions.iloc[0].to_numpy() == pytest.approx(0.5, abs=0.02)


def test_a_flat_logistic_curve_does_not_go_on_for_ever():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((2000, 4))
        y = X.sum(axis=1) / 2 + rng.uniform(-4, 4, 2000) > 0  # a straight line fits this better
        assert len(isl.cv_curve(isl.lasso, X, y, family="binomial").grid) <= 100


def sparse(X, rng):
    return X[:, :5].sum(axis=1)


def dense(X, rng):
    return X @ rng.standard_normal(X.shape[1]) / 4


def two_scales(X, rng):
    """Many faint effects, which pay only long after the three strong ones have entered."""
    return 3 * X[:, :3].sum(axis=1) + X @ rng.choice([-0.12, 0.12], X.shape[1])


def second_dip(X, rng):
    """Pairs of near twins whose differences carry the signal, and so enter very late."""
    X[:, 10:20] = X[:, :10] + 0.02 * X[:, 10:20]
    return X[:, 20] + 20 * (X[:, 10:20] - X[:, :10]).sum(axis=1)


def noise(X, rng):
    return 0


@pytest.mark.parametrize("truth", [sparse, dense, two_scales, second_dip, noise])
@pytest.mark.parametrize(
    ("method", "family", "n", "p"),
    [
        (isl.lasso, "gaussian", 700, 210),
        (isl.lasso, "gaussian", 150, 210),
        (isl.lasso, "gaussian", 80, 500),
        (isl.ridge, "gaussian", 500, 410),
        (isl.elastic_net, "gaussian", 450, 210),
        (isl.lasso, "binomial", 500, 30),
        (isl.lasso, "binomial", 80, 200),
    ],
    ids=str,
)
def test_ending_early_changes_neither_rule_s_choice(method, family, n, p, truth, monkeypatch):
    def curves():
        for seed in range(2):
            rng = np.random.default_rng(seed)
            X = rng.standard_normal((n, p))
            y = truth(X, rng) + rng.standard_normal(n)
            yield isl.cv_curve(method, X, y > 0 if family == "binomial" else y, family=family)

    quick = list(curves())
    monkeypatch.setattr("islr_helpers.evaluation.open_grid._Curve.has_turned_up", lambda _: False)
    monkeypatch.setattr(
        "islr_helpers.evaluation.open_grid._Curve.may_fall_further", lambda _: False
    )
    for early, full in zip(quick, curves(), strict=True):
        if len(early.grid) <= len(full.grid):
            assert [early.select(rule).at for rule in early.rows] == pytest.approx(
                [full.select(rule).at for rule in full.rows]
            )
        assert early.mean.min() <= full.mean.min() * (1 + 1e-6)
    if truth is noise and method is not isl.ridge:  # ridge stays flat for long
        assert min(len(curve.grid) for curve in quick) < 100


def test_every_method_with_a_lambda_is_covered_here():
    methods = [getattr(isl, name) for name in isl.__all__]
    solvers = {method: method.solver() for method in methods if hasattr(method, "solver")}
    with_lambda = {method for method, solver in solvers.items() if isinstance(solver, Penalised)}
    assert with_lambda == {*PENALISED, isl.least_squares}
