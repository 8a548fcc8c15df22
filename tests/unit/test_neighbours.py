"""KNN against scikit-learn and, where there are ties, against counting by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsClassifier

import islr_helpers as isl


@pytest.mark.parametrize(("n", "ks"), [(200, [1, 3, 15, 99, 199]), (600, [1, 7])])
def test_without_ties(n, ks):
    problem = isl.MixtureProblem()
    (X, y), (X_test, y_test) = problem.sample(n), problem.sample(700)
    models = [KNeighborsClassifier(k).fit(X, y) for k in ks]
    errors = isl.knn_errors(X, y, X_test, y_test, grid=ks)
    assert_allclose(errors, [1 - model.score(X_test, y_test) for model in models])
    shares = isl.knn_probability(X, y, X_test, grid=ks)
    assert_allclose(shares.T, [model.predict_proba(X_test)[:, 1] for model in models])


def votes_by_hand(X, y, point, k):
    gaps = ((X - point) ** 2).sum(axis=1)
    last = np.sort(gaps)[k - 1]
    inside, tied = gaps < last, gaps == last
    weights = inside + tied * (k - inside.sum()) / tied.sum()
    return np.bincount(y, weights, minlength=3).round(10)


@pytest.mark.parametrize(("n", "side", "most"), [(30, 4, 30), (400, 3, 4), (400, 25, 6)])
@pytest.mark.parametrize("unit", [1, 0.1])
def test_tied_distances_and_votes_on_a_lattice(n, side, most, unit):
    rng = np.random.default_rng(0)
    X, y = rng.integers(side, size=(n, 2)), rng.integers(3, size=n)
    X_test, y_test, ks = (
        rng.integers(side, size=(40, 2)),
        rng.integers(3, size=40),
        range(1, most + 1),
    )
    votes = np.array([[votes_by_hand(X, y, point, k) for k in ks] for point in X_test])
    winners = votes == votes.max(axis=2, keepdims=True)
    errors = 1 - (winners[np.arange(40), :, y_test] / winners.sum(axis=2)).mean(axis=0)

    X, X_test = unit * X, unit * X_test
    assert_allclose(isl.knn_errors(X, y, X_test, y_test, grid=ks), errors)
    assert_allclose(
        isl.knn_probability(X, y, X_test, grid=ks, label=0), votes[..., 0] / ks, atol=1e-9
    )
    names = np.array(["zebra", "ant", "moth"])
    assert_allclose(isl.knn_errors(X[::-1], names[y[::-1]], X_test, names[y_test], grid=ks), errors)


def test_training_error_runs_from_zero_to_a_coin_toss():
    X, y = isl.MixtureProblem().sample(60)
    errors = isl.knn_errors(X, y, X, y)
    assert errors.index.tolist() == list(range(1, 61))
    assert (errors[1], errors[60]) == (0, 0.5)


def test_refusals():
    X, y = isl.MixtureProblem().sample(20)
    for k in 0, 21:
        with pytest.raises(ValueError, match=r"between 1 and .* 20"):
            isl.knn_errors(X, y, X, y, grid=[k])
    with pytest.raises(ValueError, match="different lengths"):
        isl.knn_errors(X, y, X, y[1:])
    with pytest.raises(ValueError, match="never saw"):
        isl.knn_errors(X, y, X, y + 1)
    with pytest.raises(ValueError, match="label must be one of 0, 1"):
        isl.knn_probability(X, y, X, label="blue")
