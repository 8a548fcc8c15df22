"""Feedback on a task. tests/site/test_site_labs.py tries it on the labs' own tasks."""

from decimal import Decimal
from fractions import Fraction
from itertools import count

import numpy as np
import pandas as pd
import pytest

import islr_helpers as isl

MORE_DIGITS = "Not yet. That is close, but there are too few digits to tell. Give it unrounded."


@pytest.fixture
def verdict(capsys):
    def say(answer, expected, **options):
        isl.check(answer, expected, hint="Think again.", **options)
        return capsys.readouterr().out.removesuffix("\n")

    return say


def kind(value):
    return type(value).__name__


def test_no_answer(verdict):
    assert verdict(None, 3) == "Not answered yet."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (3.0, 3),
        (np.True_, True),
        (0.234, 0.2336),
        (0.23, 0.2336),
        (0.70, 0.69787),
        (1.0, 0.996),
        (410, 407.56),
        (4.2, 4.25),
        (4.3, 4.25),
        (0.1 + 0.2, 0.304),
        (np.float32(0.23), 0.2336),
        (Fraction(1, 3), 0.33333),
        (Decimal("0.23"), 0.2336),
        ("−0.32", -0.31959),
        ("23.4%", 0.2336),
        ("524,288", 524288),
        (np.inf, np.inf),
        ([1.9999999, 1.3e-07], [2.0, 0.0]),
        ("2.6, 36", [2.561, 35.865]),
        ({"train": 2.6, "test": 35.9}, [2.561, 35.865]),
        ({"train": 2.6, "test": 35.9}.values(), [2.561, 35.865]),
        ({"b": 2, "a": 1}, {"a": 1, "b": 2}),
        (pd.Series([1.0, 2.0], ["a", "b"]), [1.0, 2.0]),
        (pd.DataFrame({"mse": [2.09, 1.01]}), [2.0889, 1.0139]),
        ([np.array([1, 2]), (3, 4)], [[1.0, 2.0], [3.0, 4.0]]),
        (" Lasso", "lasso"),
        ("c.", "c"),
        ("(C)", "c"),
        ("ｃ", "c"),
        ("The variance.", "variance"),
        ("c. One time in 3.", "c"),
        ("Semi supervised", "semi-supervised"),
        ("too_low", "too low"),
        ("ridge and lasso", ["ridge", "lasso"]),
        (pd.Index(["b", "A"]), {"a", "b"}),
        ("a", {"a"}),
        ([], set()),
        ([10, 9], {9, 10}),
        (pd.Timestamp("1987-04-06"), pd.Timestamp("1987-04-06")),
    ],
    ids=kind,
)
def test_right_answers_in_any_form(verdict, answer, expected):
    assert verdict(answer, expected) == "Correct."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (2047, 2048),
        (30, 29),
        (0.24, 0.2336),
        (0.235, 0.2336),
        (-0.234, 0.2336),
        (0, 0.004),
        (1, 0.6),
        (0.001, 0.0),
        (5.0, np.inf),
        (np.inf, 5.0),
        (np.nan, 3.0),
        (..., 3.0),
        ("b.", "c"),
        ("a or c", "c"),
        ("<", ">"),
        ("x1.5", "x15"),
        (["lasso", "ridge"], ["ridge", "lasso"]),
        ({"b": "x", "a": "y"}, {"a": "x", "b": "y"}),
    ],
    ids=kind,
)
def test_wrong_answers_stay_wrong(verdict, answer, expected):
    assert verdict(answer, expected) == "Not yet. Think again."


def test_a_rounding_is_right_and_its_neighbours_are_not(verdict):
    rng = np.random.default_rng(0)
    for expected in rng.choice([-1, 1], 300) * 10 ** rng.uniform(-6, 9, 300):
        for digits in range(2, 8):
            assert verdict(float(f"{expected:.{digits}g}"), expected) == "Correct."
        rounded = Decimal(f"{expected:.1e}")
        for step in (-1, 1):
            neighbour = float(rounded + step * Decimal(10) ** (rounded.adjusted() - 1))
            assert verdict(neighbour, expected).startswith("Not yet.")


@pytest.mark.parametrize(
    ("answer", "expected", "options"),
    [
        (0.2, 0.2336, {}),
        (0.233, 0.2336, {}),
        (520_000, 524_288, {}),
        (11, 11.143, {"mistakes": [(10.573, "Keep the fee.")]}),
        (0.23, 0.2336, {"rtol": 1e-6}),
    ],
)
def test_more_digits_are_asked_for_where_they_matter(verdict, answer, expected, options):
    assert verdict(answer, expected, **options) == MORE_DIGITS


def test_a_listed_mistake_gets_its_own_hint_rounded_or_not(verdict):
    mistakes = [(10.573, "Keep the fee."), (190, "Count the empty model.")]
    assert verdict(10.6, 11.143, mistakes=mistakes) == "Not yet. Keep the fee."
    assert verdict(11.1, 11.143, mistakes=mistakes) == "Correct."
    assert verdict(190, 191, mistakes=iter(mistakes)) == "Not yet. Count the empty model."


def test_a_part_of_a_listed_mistake_is_right_only_if_it_is_so_unrounded(verdict):
    mistakes = [([0.30513, 0.20067], "Use ddof=0."), ([0.35233, 9.0], "Centre it.")]
    assert verdict([0.31, 0.2], [0.35233, 0.23171], mistakes=mistakes) == "Not yet. Use ddof=0."
    assert "Value 1 is right" in verdict([0.35, 9], [0.35233, 0.23171], mistakes=mistakes)


@pytest.mark.parametrize(
    ("answer", "expected", "says"),
    [
        ([36, 2.6], [2.561, 35.865], "Those are the right values, in the wrong order."),
        ({2.6, 36}, [2.561, 35.865], "A set has no order. Give a list of 2 numbers."),
        (23.4, 0.2336, "That is 100 times too large. Is it a percentage?"),
        ([3, 3], 3, "Give one number. Think again."),
        ("0,234", 0.2336, "Give one number. Think again."),
        (3, "c", "Give one label. Think again."),
        (2.6, [2.561, 35.865], "Give a list of 2 numbers. Think again."),
        (len, 3.0, "Give one number. Think again."),
        ([2.6, 9], [2.561, 35.865], "Value 1 is right, but value 2 is not. Think again."),
        ([None, 36], [2.561, 35.865], "Value 2 is right, but value 1 is not. Think again."),
        ("a,x,c", list("abc"), "Values 1 and 3 are right, but value 2 is not. Think again."),
        (["costs", "guess"], {"takings", "guess"}, "You are right about guess. Think again."),
    ],
    ids=kind,
)
def test_slips_and_right_halves_are_named(verdict, answer, expected, says):
    assert verdict(answer, expected) == f"Not yet. {says}"


class Unreadable:
    def __array__(self, *args, **kwargs):
        raise RuntimeError


@pytest.mark.parametrize("expected", [3, 0.0, [1.5, 2.5], "c", {"a", "b"}], ids=kind)
def test_no_answer_makes_it_raise_warn_or_hang(verdict, expected):
    loop = []
    loop.append(loop)
    odd = [loop, count(), range(10**12), 10**400, 1j, b"c", "", [], {}, [[1], [2, 3]], pd.NA, np]
    odd += [pd.NaT, np.zeros((500, 500)), np.array([1e308, -np.inf]), pd.DataFrame, Unreadable()]
    for answer in odd:
        assert verdict(answer, expected).startswith("Not yet.")
