"""Each guess catches its fault, and lets honest data pass."""

import numpy as np
import pandas as pd
import pytest
from by_hand import homes

from islr_helpers.tables import prepare, read_test_set


def refuses(X, y, family="gaussian"):
    try:
        prepare(X, y, family)
    except ValueError as error:
        return str(error)
    return ""


def with_total(table, **cells):
    total = pd.DataFrame([{**table.sum(numeric_only=True), **cells}], index=["last"])
    return pd.concat([table, total])


FLATS = pd.concat(homes(), axis=1).astype({"garden": int})
NUMBERS = FLATS.drop(columns="town")
PROFITS = pd.DataFrame(
    np.random.default_rng(0).normal(0, 50, (40, 3)).round(2), None, ["a", "b", "price"]
)
TOTALLED = {
    "last": with_total(NUMBERS),
    "first": with_total(NUMBERS).iloc[::-1],
    "shuffled": with_total(NUMBERS).sample(frac=1, random_state=0),
    "rounded after adding": with_total(NUMBERS).round(),
    "float32": with_total(NUMBERS).astype("float32"),
    "with a label": with_total(FLATS, town="All towns"),
    "with a blank": with_total(FLATS),
    "the mean of y": with_total(NUMBERS, price=FLATS["price"].mean()),
    "only y, and a label": with_total(FLATS[["town", "price"]], town="Grand total"),
    "gains and losses": with_total(PROFITS).sample(frac=1, random_state=0),
    "among gaps": with_total(NUMBERS.mask(np.eye(48, 4, dtype=bool))),
    "after an empty row": with_total(NUMBERS.reindex(range(49))),
    "six rows": with_total(NUMBERS.head(6)),
}


@pytest.mark.parametrize("form", TOTALLED)
def test_a_totals_row_is_named(form):
    table = TOTALLED[form]
    assert "Row 'last' holds the sums" in refuses(table.drop(columns="price"), table["price"])


def test_a_totals_row_beside_classes_and_in_a_test_set():
    table = with_total(NUMBERS)
    assert "totals row" in refuses(table.drop(columns="garden"), table["garden"], "binomial")
    encoding = prepare(NUMBERS.drop(columns="price"), NUMBERS["price"]).encoding
    with pytest.raises(ValueError, match="totals row"):
        read_test_set(encoding, None, table, table["price"])


HONEST = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "one decimal": lambda rng, shape: rng.normal(size=shape).round(1),
    "small integers": lambda rng, shape: rng.integers(-2, 4, shape),
    "counts": lambda rng, shape: rng.poisson(0.7, shape),
    "two levels": lambda rng, shape: rng.choice([-1.414, 1.414], shape),
    "centred": lambda rng, shape: (table := rng.integers(0, 3, shape)) - table.mean(axis=0),
    "heavy tails": lambda rng, shape: rng.lognormal(0, 2, (shape[0], 1)) * rng.uniform(1, 2, shape),
    "doubling": lambda rng, shape: 2.0 ** np.arange(shape[0])[:, None] * rng.random(shape[1]),
}  # fmt: skip


@pytest.mark.parametrize("kind", HONEST)
def test_chance_makes_no_totals_row(kind):
    rng = np.random.default_rng(0)
    for _ in range(150):
        table = HONEST[kind](rng, (rng.choice([4, 5, 6, 8, 12, 40]), rng.choice([2, 3, 6, 30])))
        assert "totals" not in refuses(table[:, 1:], table[:, 0])


@pytest.mark.parametrize(
    "name",
    ["id", "ID", "Account ID", "customer_id", "PassengerId", "userID", "id_cliente", "PID", "No.",
     "#", "Row", "index", "level_0", "Serial No", "record_number"],
)  # fmt: skip
def test_a_numbered_id_is_refused(name):
    X, y = homes()
    shuffled = np.random.default_rng(0).permutation(48) + 1001
    assert "row numbers" in refuses(X.assign(**{name: shuffled}), y)
    assert not refuses(X.assign(**{name: shuffled % 5}), y)


@pytest.mark.parametrize(
    "name",
    ["Year", "t", "x", "Day", "Week number", "Run order", "acid", "Paid", "COVID", "Price index"]
)  # fmt: skip
def test_a_counter_with_an_honest_name_passes(name):
    X, y = homes()
    assert not refuses(X.assign(**{name: np.arange(1, 49)}), y)


def test_a_measurement_with_a_counter_s_name_passes():
    X, y = homes()
    assert not refuses(
        X.assign(NO=np.arange(48) ** 2, Index=np.arange(48) * 7, ID=X["area"] / 7), y
    )
