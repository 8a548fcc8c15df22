"""Carry out what each message advises, and see that the clean table comes of it."""

import copy
import io
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from by_hand import assert_close, homes

import islr_helpers as isl
from islr_helpers.tables import prepare

X, Y = homes()
AMOUNTS = np.arange(48) * 250.25 - 1500


def objection(X, y, family="gaussian"):
    with pytest.raises(ValueError) as caught:
        prepare(X, y, family)
    return str(caught.value)


def follow(X, y, choice=0, steps=1, family="gaussian"):
    """Run one of the offers in a message, with no names but those that every user has."""
    names = {"X": copy.copy(X), "y": y, "np": np, "pd": pd}
    for _ in range(steps):
        advice, _, first = objection(names["X"], names["y"], family).partition("so first run")
        offers = re.findall("`(.+?)`", advice)
        exec(
            "\n".join([*re.findall("`(.+?)`", first), offers[min(choice, len(offers) - 1)]]), names
        )
    return prepare(names["X"], names["y"], family)


def swap_marks(text):
    return text.translate(str.maketrans(".,", ",."))


WRITTEN = {
    "plain": "{:.2f}".format,
    "thousands": "{:,.2f}".format,
    "decimal comma": lambda v: swap_marks(f"{v:.2f}"),
    "continental": lambda v: swap_marks(f"{v:,.2f}"),
    "French": lambda v: swap_marks(f"{v:,.2f}").replace(".", "\u202f") + "\xa0€",
    "Swiss": lambda v: f"CHF {v:,.2f}".replace(",", "'"),
    "dollars": lambda v: f"${v:,.2f}".replace("$-", "-$"),
    "accounts": lambda v: f"£{v:,.2f}" if v >= 0 else f"(£{-v:,.2f})",
    "true minus": lambda v: f"{v:.2f}".replace("-", "−"),
    "per cent": "{:.2f}%".format,
    "a unit with a digit": "{:.2f} m²".format,
    "exponents and a unit": "{:.8e} kg".format,
    "full width": lambda v: f"{v:.2f}".translate(str.maketrans("0123.", "０１２３．")),
}


@pytest.mark.parametrize("style", WRITTEN)
def test_numbers_as_text(style):
    text = pd.Series(map(WRITTEN[style], AMOUNTS))
    assert_close(follow(X.assign(**{" net ": text}), Y).X[:, -1], AMOUNTS)
    assert_close(follow(X, text).y, AMOUNTS)


def test_an_ambiguous_comma_gets_both_readings():
    text = X.assign(extra=np.resize(["1,200", "3,450", "900"], 48))
    assert follow(text, Y, 0).X[:3, -1].tolist() == [1200, 3450, 900]
    assert follow(text, Y, 1).X[:3, -1].tolist() == [1.2, 3.45, 900]


@pytest.mark.parametrize("odd", ["1.2k", "15%", "1,5"])
def test_no_code_is_offered_for_mixed_units_or_styles(odd):
    message = objection(X.assign(extra=[odd, *map(str, AMOUNTS[1:])]), Y)
    assert "one unit" in message and "to_numeric" not in message


def gaps(table, **rows):
    return table.assign(**{name: table[name].mask(table.index.isin(rows[name])) for name in rows})


EVERY_ROW, NOT_3 = np.arange(48), np.delete(np.arange(48), 3)
TOTALS = pd.concat([X, Y], axis=1).assign(garden=X["garden"] * 1)
TOTALS.loc[48] = {**TOTALS.sum(numeric_only=True), "town": "Total"}
# The faulty X and y, the number of steps, and the rows of the clean table that should be left.
MENDED = {
    "gap": (gaps(X, area=[3]), Y, 1, NOT_3),
    "gap, repeated index": (gaps(X, town=[3]).set_axis([0] * 48), Y.set_axis([0] * 48), 1, NOT_3),
    "gap, empty last column": (gaps(X, area=[3]).assign(**{"Unnamed: 5": None}), Y, 1, NOT_3),
    "gap, polars": (pl.DataFrame(gaps(X, area=[3]).to_dict("list")), pl.Series(Y.values), 1, NOT_3),
    "gap, records": (gaps(X, area=[3]).to_dict("records"), Y.tolist(), 1, NOT_3),
    "gap, array": (gaps(isl.design_matrix(X, Y), area=[3]).to_numpy(), Y.to_numpy(), 1, NOT_3),
    "gap in y": (X, Y.mask(Y.index == 3).convert_dtypes(), 1, NOT_3),
    "infinite y": (X, Y.mask(Y.index == 3, np.inf).to_frame(), 1, NOT_3),
    "infinite": (gaps(X, area=[3]).fillna(np.inf), Y, 2, NOT_3),
    "blank label": (gaps(X, town=[3]).fillna(" "), Y, 2, NOT_3),
    "mark": (gaps(X, area=[3]).astype({"area": object}).fillna({"area": "?"}), Y, 2, NOT_3),
    "empty column": (X.assign(extra=np.nan), Y, 1, EVERY_ROW),
    "spellings": (gaps(X, town=range(9)).fillna({"town": X["town"].str.upper()}), Y, 1, EVERY_ROW),
    "names": (X.assign(owner=[f"owner {i}" for i in range(48)]), Y, 1, EVERY_ROW),
    "numbered ID": (X.assign(**{"Account ID ": EVERY_ROW + 1001}), Y, 1, EVERY_ROW),
    "row numbers": (X.reset_index(names="Unnamed: 0"), Y, 1, EVERY_ROW),
    "text dates": (X.assign(sold=np.resize(["5/1/24", "14/2/24"], 48)), Y, 1, EVERY_ROW),
    "response": (X.assign(price=Y), Y, 1, EVERY_ROW),
    "copy of the response": (X.assign(cost=Y), Y, 1, EVERY_ROW),
    "repeated name": (X.assign(**{"area ": 1.0}), Y, 1, EVERY_ROW),
    "sorted apart": (X, Y.sort_values(), 1, EVERY_ROW),
    "another index": (X, Y.set_axis(EVERY_ROW + 100), 1, EVERY_ROW),
    "totals": (TOTALS.drop(columns="price"), TOTALS["price"], 1, EVERY_ROW),
}  # fmt: skip


@pytest.mark.parametrize("fault", MENDED)
def test_the_first_offer_gives_the_clean_table(fault):
    table, response, steps, rows = MENDED[fault]
    data, clean = follow(table, response, steps=steps), prepare(X, Y)
    assert_close(data.X, clean.X[rows])
    assert_close(data.y, clean.y[rows])


@pytest.mark.parametrize(
    ("name", "values"),
    [("zip", ["101", "102"]), ("day", ["2024-01-05", "2024-02-14"]), ("answer", ["?", "b"]),
     ("id", EVERY_ROW), ("id_home", EVERY_ROW), ("area.1", AMOUNTS), ("price", AMOUNTS)],
)  # fmt: skip
def test_the_last_offer_overrules_a_guess(name, values):
    table = X.assign(**{name: np.resize(values, 48)})
    assert follow(table, Y, choice=9).X.shape == (48, 6)


DAYS = pd.Series(pd.to_datetime(np.resize(["2023-01-05", "2024-02-14"], 48)))


@pytest.mark.parametrize(
    ("dates", "first"),
    [(DAYS, 2023), (DAYS.dt.to_period("M"), 2023), (DAYS.dt.date, 2023),
     (DAYS[1] - DAYS, 405 * 86400),
     (DAYS.dt.strftime("%d/%m/%Y"), 2023), (DAYS.dt.strftime("%B %d, %Y"), 2023)],
)  # fmt: skip
def test_dates_become_numbers(dates, first):
    assert follow(X.assign(sold=dates), Y, choice=1).X[0, -1] == first


@pytest.mark.parametrize("form", [pd.DataFrame.copy, pd.DataFrame.convert_dtypes])
def test_a_table_with_no_complete_row_keeps_its_rows(form):
    table = gaps(X, rooms=[3]).assign(pool=["good", "fair"] + [None] * 46)
    table = form(table.assign(lane=pd.Categorical([None] * 40 + ["paved", "gravel"] * 4)))
    message = objection(table, Y)
    assert re.search(r"'pool' \(46.*'lane' \(40.*'rooms' \(1 .*leaves 0 of 48\. ", message)
    assert follow(table, Y, choice=0, steps=2).X.shape == (47, 5)
    filled = follow(table, Y, choice=1)
    assert filled.X.shape == (48, 9) and filled.X[3, 1] == table["rooms"].median()


DEAR = Y.gt(Y.median())


@pytest.mark.parametrize(
    "y",
    [DEAR, DEAR.to_numpy(), DEAR.tolist(), DEAR.astype("boolean"), DEAR.astype(object),
     DEAR.astype("category"), pl.Series(DEAR.tolist()), DEAR.map({False: "No", True: "Yes"}),
     DEAR.map({False: "class 0", True: "class 1"})],
)  # fmt: skip
def test_two_classes_are_not_fitted_by_least_squares_unasked(y):
    assert 'family="binomial"' in objection(X, y)
    assert_close(prepare(X, y, "binomial").y, DEAR * 1.0)
    assert_close(follow(X, y).y, DEAR * 1.0)
    assert_close(isl.design_matrix(X, y), isl.design_matrix(X, Y))


def test_one_class_against_the_rest():
    data = follow(X[["area"]], X["town"], family="binomial")
    assert_close(data.y, X["town"].eq("Évry") * 1.0)


def test_a_copy_of_a_labelled_response():
    labels = DEAR.map({False: "No", True: "Yes"})
    assert follow(X.assign(sold=labels), labels, family="binomial").X.shape == (48, 5)


NUMBERS = pd.concat([X[["area", "rooms"]], Y], axis=1)
CSV = NUMBERS.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CSV.splitlines()
GROUPED = NUMBERS.assign(price=Y.map("{:,.2f}".format)).to_csv(index=False, sep=";")
FILES = {
    "semicolons": (CSV.replace(",", ";"), {}),
    "decimal commas": (NUMBERS.to_csv(index=False, sep=";", decimal=","), {"sep": ";"}),
    "thousands": (GROUPED, {"sep": ";"}),
    "continental": (swap_marks(GROUPED), {"sep": ";"}),
    "title": ("Homes,,\n" + CSV, {}),
    "row numbers": (NUMBERS.to_csv(), {}),
    "no header": ("\n".join(ROWS), {}),
    "rows end in commas": ("\n".join([HEADER, *(f"{row}," for row in ROWS)]), {}),
    "runs of spaces": (
        "\n".join([HEADER.replace(",", "\t"), *(row.replace(",", "   ") for row in ROWS)]),
        {"sep": "\t"},
    ),
}


@pytest.mark.parametrize("fault", FILES)
def test_reading_the_file_as_advised(fault):
    text, options = FILES[fault]
    table = pd.read_csv(io.StringIO(text), **options)
    message = objection(table.iloc[:, :-1], table.iloc[:, -1])
    advised = eval("dict(" + re.search(r"pd.read_csv\(\.\.\., (.+?\))", message)[1])
    table = pd.read_csv(io.StringIO(text), **options | advised)
    data = prepare(table.iloc[:, :-1], table.iloc[:, -1])
    assert_close(np.column_stack([data.X, data.y]), NUMBERS)
