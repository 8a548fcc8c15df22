"""Every kind of input, at every entry point: the clean answer, or a message with the cause."""

import copy
import datetime
import unicodedata
from collections import namedtuple
from dataclasses import make_dataclass
from functools import cache

import numpy as np
import pandas as pd
import polars as pl
import pytest
from by_hand import METHODS, assert_close, each, fold_pairs, homes, random_table

import islr_helpers as isl


def own_method(X, y, grid=None):
    return isl.ridge(X, y, grid=grid)


# Each returns numbers that depend on the whole fit.
REGRESSIONS = {m.__name__: lambda X, y, m=m: m(X, y).coef for m in METHODS} | {
    "cv_curve": lambda X, y: isl.cv_curve(isl.lasso, X, y, cv=3).mean,
    "cv_curve, own method": lambda X, y: isl.cv_curve(own_method, X, y, cv=3).mean,
    "compare": lambda X, y: isl.compare(X, y, cv=2).fold_errors,
    "PathRegressor": lambda X, y: isl.PathRegressor(cv=3).fit(X, y).model_.coef,
    "PathRegressor, bic": lambda X, y: (
        isl.PathRegressor(isl.best_subset, "bic").fit(X, y).model_.coef
    ),
    "design_matrix": isl.design_matrix,
}
ENTRY_POINTS = REGRESSIONS | {
    "smoothing_spline": isl.smoothing_spline,
    "logistic": lambda X, y: isl.forward_stepwise(X, y, family="binomial"),
    "knn_errors": lambda X, y: isl.knn_errors(X, y, X, y),
    "knn_probability": lambda X, y: isl.knn_probability(X, y, X),
}
PREDICTORS = {
    "Path": lambda X, y: isl.lasso(X, y).predict,
    "LinearModel": lambda X, y: isl.best_subset(X, y).model(5).predict,
    "PathRegressor": lambda X, y: isl.PathRegressor(isl.ridge).fit(X, y).predict,
    "compare": lambda X, y: isl.compare(X, y, cv=2).models["Least squares"][0].predict,
    "logistic": lambda X, y: isl.best_subset(X, y % 2 < 1, family="binomial").predict,
    "knn": lambda X, y: lambda new: isl.knn_probability(X, y > y.median(), new),
}


@cache
def clean_answer(entry):
    return REGRESSIONS[entry](*homes())


@cache
def predictor(name):
    return PREDICTORS[name](*homes())


def with_cell(X, column, value, row=3):
    values = X[column].astype(object if isinstance(value, str) else float).copy()
    values.iloc[row] = value
    return X.assign(**{column: values})


def with_empty_rows(table):
    """As a spreadsheet leaves them: at the top, in the middle and at the end."""
    return table.reindex([-1, *range(20), -2, *range(20, len(table)), -3]).reset_index(drop=True)


def to_polars(X):
    return pl.DataFrame({name: X[name].tolist() for name in X})


SAME_TABLE = {
    "object": lambda X: X.astype(object),
    "nullable": lambda X: X.convert_dtypes(),
    "string": lambda X: X.astype({"town": "string"}),
    "category": lambda X: X.astype({"town": "category", "garden": "category"}),
    "narrow integers": lambda X: X.astype({"rooms": "uint8", "garden": "int8"}),
    "booleans as words": lambda X: X.assign(garden=X["garden"].map({False: "No", True: "Yes"})),
    "spaces": lambda X: X.assign(town=X["town"].where(X.index % 2 == 0, " " + X["town"] + "\xa0")),
    "spaces in names": lambda X: X.rename(columns=" {} ".format),
    "split accents": lambda X: X.assign(
        town=[unicodedata.normalize(["NFC", "NFD"][i % 2], t) for i, t in enumerate(X["town"])]
    ),
    "polars": to_polars,
    "polars categorical": lambda X: to_polars(X).cast({"town": pl.Categorical}),
    "dict": lambda X: X.to_dict("list"),
    "dict of dicts": lambda X: X.to_dict(),
    "list of dicts": lambda X: X.to_dict("records"),
    "list of Series": lambda X: [row for _, row in X.iterrows()],
    "named tuples": lambda X: list(X.itertuples(index=False)),
    "record array": lambda X: X.to_records(index=False),
    "trailing separator": lambda X: X.assign(**{"Unnamed: 5": np.nan}),
}


@pytest.mark.parametrize("entry", REGRESSIONS)
@pytest.mark.parametrize("form", SAME_TABLE)
def test_other_forms_of_a_table_fit_alike(entry, form):
    X, y = homes()
    assert_close(REGRESSIONS[entry](SAME_TABLE[form](X), y), clean_answer(entry))


@pytest.mark.parametrize("name", PREDICTORS)
@pytest.mark.parametrize("form", [form for form in SAME_TABLE if form != "booleans as words"])
def test_other_forms_of_a_table_predict_alike(name, form):
    X, predict = homes()[0], predictor(name)
    assert_close(predict(SAME_TABLE[form](X)), predict(X))


@pytest.mark.parametrize("entry", REGRESSIONS)
def test_arrays_lists_and_empty_rows_fit_alike(entry):
    X, y = homes()
    matrix = pd.get_dummies(X, drop_first=True).iloc[:, [0, 1, 3, 4, 2]].to_numpy(dtype=float)
    for table, response in [
        (matrix, y.to_numpy()),
        (matrix.tolist(), y.tolist()),
        (to_polars(X), pl.Series("price", y.tolist())),
        (X, y.to_frame().convert_dtypes()),
        (with_empty_rows(X), with_empty_rows(y)),
        (with_empty_rows(X).fillna({"town": " "}), with_empty_rows(y)),
    ]:
        assert_close(REGRESSIONS[entry](table, response), clean_answer(entry))


def test_empty_rows_with_splines_neighbours_and_listed_folds():
    X, y = homes()
    gappy_X, gappy_y, dear = with_empty_rows(X), with_empty_rows(y), y > y.median()
    splines = isl.smoothing_spline(gappy_X["area"], gappy_y)
    assert_close(splines.rss, isl.smoothing_spline(X["area"], y).rss)
    gappy = gappy_X, with_empty_rows(dear)
    assert_close(isl.knn_errors(*gappy, *gappy), isl.knn_errors(X, dear, X, dear))
    position = np.flatnonzero(gappy_y.notna())
    folds = [([0, *position[train]], position[test]) for train, test in fold_pairs(48)]
    expected = isl.cv_curve(isl.pcr, X, y, cv=fold_pairs(48)).mean
    assert_close(isl.cv_curve(isl.pcr, gappy_X, gappy_y, cv=folds).mean, expected)


def test_dummies_stand_against_the_first_level_in_a_category_s_own_order():
    X, y = homes()
    order = ["Évry", "Bath", "Ayr"]
    expected = pd.DataFrame({f"town_{town}": X["town"] == town for town in order[1:]}, dtype=float)
    category, enum = pd.CategoricalDtype(order), pl.Enum(order)
    for table in X[["town"]].astype(category), to_polars(X[["town"]]).cast(enum):
        pd.testing.assert_frame_equal(isl.design_matrix(table, y), expected)
    assert list(isl.design_matrix(X["town"], y)) == ["town_Bath", "town_Évry"]


DAYS = pd.Series(pd.Timestamp("2024-01-05") + pd.to_timedelta(np.arange(48) % 4 * 40, "D"))


def extra(values):
    return lambda X: X.assign(extra=np.resize(values, len(X)))


# What goes wrong, and the pieces that the message must hold.
BAD_TABLES = {
    "missing": (lambda X: with_cell(X, "area", np.nan, [3, 4]), ["'area' (2 missing)"]),
    "infinite": (lambda X: with_cell(X, "rooms", -np.inf), ["'rooms' (1 infinite)"]),
    "missing label": (lambda X: X.assign(town=X["town"].mask(X.index == 3)), ["'town' (1 missing"]),
    "blank label": (lambda X: with_cell(X, "town", " "), ["'town' (1 missing"]),
    "pd.NA": (lambda X: with_cell(X, "rooms", np.nan).convert_dtypes(), ["'rooms' (1 missing"]),
    "polars null": (
        lambda X: to_polars(X).with_columns(pl.col("garden", "town").shift()),
        ["'garden' (1 missing", "'town' (1 missing"],
    ),
    "empty column": (extra(np.nan), ["'extra' (48 missing"]),
    "row empty only in X": (lambda X: X.drop(3).reindex(X.index), ["'area' (1 missing"]),
    "question mark": (lambda X: with_cell(X, "area", "?"), ["'area'", "'?'", "na_values"]),
    "question mark, few values": (extra(["0", "1", "?"]), ["'extra'", "'?'", "na_values"]),
    "question mark among labels": (lambda X: with_cell(X, "town", "?"), ["'town'", "na_values"]),
    "digits": (lambda X: X.astype({"rooms": str}), ["'rooms'", "to_numeric"]),
    "decimal comma": (extra(["1,5", "2,5"]), ["'extra'", "'1,5'", "decimal="]),
    "thousands": (extra(["1,200", "900"]), ["'extra'", "'1,200'", "thousands="]),
    "per cent": (extra(["12%", "15%"]), ["'extra'", "'12%'", "str.replace"]),
    "money": (extra(["$12", "$15"]), ["'extra'", "'$12'", "str.replace"]),
    "units": (extra([f"{i} kg" for i in range(10, 30)]), ["'extra'", "'10 kg'", "str.replace"]),
    "ID": (extra([f"home-{i}" for i in range(48)]), ["'extra'", "ID", "'home-0'", "drop"]),
    "datetimes": (lambda X: X.assign(extra=DAYS), ["'extra'", "dates", "2024-01-05", "dt.year"]),
    "date objects": (extra([datetime.date(2024, 1, d) for d in (5, 6)]), ["'extra'", "dates"]),
    "ISO dates": (extra(["2024-01-05", "2024-02-14"]), ["'extra'", "dates", "2024-01-05"]),
    "British dates": (extra(["05/01/2024", "14/02/2024"]), ["'extra'", "dates", "05/01/2024"]),
    "written dates": (extra(["5 Jan 2024", "14 Feb 2024"]), ["'extra'", "dates"]),
    "case": (lambda X: with_cell(X, "town", "bath"), ["'town'", "'Bath'", "'bath'", "replace"]),
    "full stop": (lambda X: with_cell(X, "town", "Bath."), ["'town'", "'Bath'", "'Bath.'"]),
    "spreadsheet error": (lambda X: with_cell(X, "area", "#DIV/0!"), ["'area'", "na_values"]),
    "full-width": (lambda X: with_cell(X, "area", "１６６．９"), ["'area'", "NFKC"]),
    "lost accent": (lambda X: with_cell(X, "town", "Evry"), ["'town'", "'Evry'", "'Évry'"]),
    "one column": (
        lambda X: X.astype(str).agg(";".join, axis="columns").to_frame(";".join(X)),
        ["one column", "area;rooms", "sep=None"],
    ),
    "repeated name": (lambda X: X.rename(columns={"rooms": "area"}), ["repeated", "'area'"]),
    "repeated but for a space": (lambda X: X.rename(columns={"rooms": "area "}), ["repeated"]),
    "name taken by a dummy": (lambda X: X.assign(town_Bath=X["area"]), ["'town_Bath'", "Rename"]),
    "row numbers": (lambda X: X.reset_index(names="Unnamed: 0"), ["'Unnamed: 0'", "index_col=0"]),
    "reset index": (lambda X: X.reset_index(), ["'index'", "row numbers", "drop"]),
    "response": (lambda X: X.assign(price=X["area"]), ["response is among", "'price'", "drop"]),
    "response renamed": (extra(np.arange(48) % 2), ["response is among", "'extra'", "drop"]),
    "lists in cells": (lambda X: X.assign(extra=[[1, 2]] * 48), ["'extra'", "[1, 2]"]),
    "shorter": (lambda X: X.iloc[1:], ["different lengths", "47", "48"]),
    "sorted apart": (lambda X: X.sort_values("area"), ["different indexes", "y.loc[X.index]"]),
    "no columns": (lambda X: X[[]], ["no columns"]),
    "file name": (lambda X: "homes.csv", ["'homes.csv'", "must hold the data"]),
}
BAD_RESPONSES = {
    "missing": (lambda y: y.mask(y.index < 3), ["'price' (3 missing", "45 of 48"]),
    "infinite": (lambda y: y.mask(y.index < 1, np.inf), ["'price' (1 infinite"]),
    "constant": (lambda y: 0 * y + 4, ["'price'", "constant"]),
    "two columns": (lambda y: pd.concat([y, y], axis="columns"), ["one column"]),
    "its name": (lambda y: "price", ["'price'", "must hold the data"]),
    "question mark": (lambda y: y.astype(str).mask(y.index < 1, "?"), ["'price'", "na_values"]),
}


def two_valued():
    """A response that suits both regression and classification."""
    return pd.Series(np.arange(48.0) % 2, name="price")


def assert_refused(pieces, call, *arguments):
    with pytest.raises(ValueError) as caught:
        call(*arguments)
    assert [piece for piece in pieces if piece not in str(caught.value)] == [], caught.value


@pytest.mark.parametrize("fault", BAD_TABLES)
def test_a_bad_table_is_refused_everywhere(fault):
    spoil, pieces = BAD_TABLES[fault]
    X = spoil(homes()[0])
    for entry in ENTRY_POINTS.values():
        assert_refused(pieces, entry, X, two_valued())


@pytest.mark.parametrize("fault", BAD_RESPONSES)
def test_a_bad_response_is_refused_everywhere(fault):
    spoil, pieces = BAD_RESPONSES[fault]
    for entry in ENTRY_POINTS.values():
        assert_refused(pieces, entry, homes()[0], spoil(two_valued()))


@pytest.mark.parametrize(
    "labels", [["1,5", "2,5"], ["2024-01-05", "2024-02-14"], ["a", "A"], ["?", "b"], [10, 20]]
)
def test_category_dtype_insists_on_levels(labels):
    X, y = homes()
    X["extra"] = pd.Categorical(np.resize(labels, 48), labels)
    for entry in "ridge", "design_matrix":
        assert REGRESSIONS[entry](X, y).columns[-1] == f"extra_{labels[1]}"
    assert_close(
        REGRESSIONS["cv_curve, own method"](X, y), isl.cv_curve(isl.ridge, X, y, cv=3).mean
    )


@pytest.mark.parametrize(
    "labels",
    [
        ["A", "A+", "A-", "B"], ["Q1", "Q2", "Q3"], ["1st", "2nd", "3rd"], ["Jan", "Feb", "May"],
        ["18-24", "25-34", "35-44", "45+"], ["4WD", "FWD", "RWD"], ["東京", "大阪", "京都"],
        ["Smith, J", "Jones, K"], ["C", "C++", "C#"], ["はは", "ばば", "ぱぱ"],
        ["Market 1", "Market 2"], ["Decile 1", "Decile 2"], ["Junior 1", "Junior 2", "Senior 1"],
        ["1A", "2A", "3A"], ["2G", "3G", "4G"], ["0", "1", "2", "3+"], ["<5", "5-10", ">10"],
        ["AA", "Aa", "aa"], ["C", "c"], ["36 months", "60 months"], ["4-4-2", "4-3-3", "3-5-2"],
        ["1.2.0", "1.10.3"], ["09:00", "13:30"], ["1:10", "1:100"], ["+", "-"], ["<50", "50+"],
        ["1 bed", "2 bed", "3 bed"], ["Partial", "Total"], ["2018-19", "2019-20"],
        ["1.5Fin", "1Story"],
    ],
    ids=str,
)  # fmt: skip
def test_ordinary_labels_are_not_mistaken_for_faults(labels):
    column = pd.Series(np.resize(labels, 48), name="kind")
    expected = pd.get_dummies(column.to_frame(), drop_first=True, dtype=float)
    pd.testing.assert_frame_equal(isl.design_matrix(column, homes()[1]), expected)


@pytest.mark.parametrize("entry", ["cv_curve", "compare", "PathRegressor"])
def test_too_few_rows_for_the_folds(entry):
    assert_refused(["too few rows"], REGRESSIONS[entry], *random_table(0, 2, 3))


@each([isl.ridge, isl.lasso])
def test_a_negative_lambda(method):
    X, y = homes()
    pieces = ["lambda", "negative", "-1"]
    assert_refused(pieces, lambda: method(X, y, grid=[1, -1]))
    assert_refused(pieces, lambda: isl.cv_curve(method, X, y, grid=[1, -1]))
    assert_refused(pieces, lambda: isl.PathRegressor(method, grid=[1, -1]).fit(X, y))
    assert_refused(pieces, lambda: isl.bias_variance(method, isl.sim_a(), grid=[1, -1]))
    assert_refused(pieces, lambda: isl.convert_lambda(-1, method.__name__, y=y))


@pytest.mark.parametrize(
    ("grid", "piece"),
    [([], "finite values"), ([np.nan], "finite"), ("3", "list"), ([1.5], "whole"), ([9], "rank")],
)
def test_a_bad_grid(grid, piece):
    assert_refused([piece], lambda: isl.pcr(*homes(), grid=grid))


@pytest.mark.parametrize("name", PREDICTORS)
def test_prediction_matches_columns_by_name(name):
    X, predict = homes()[0], predictor(name)
    expected = np.asarray(predict(X))
    assert_close(predict(X.iloc[:, ::-1].assign(sold=DAYS, note=None)), expected)
    assert_close(
        predict(X.astype({"town": pd.CategoricalDtype(["Évry", "X", "Bath", "Ayr"])})), expected
    )
    for town in X["town"].unique():
        assert_close(predict(X[X["town"] == town].head(1)), expected[X["town"] == town][:1])
    assert len(predict(X.head(0))) == 0


@pytest.mark.parametrize("name", PREDICTORS)
def test_a_wholly_empty_row_predicts_nan(name):
    X, predict = homes()[0], predictor(name)
    assert_close(predict(with_empty_rows(X)), with_empty_rows(pd.DataFrame(predict(X))).squeeze())


BAD_NEW_ROWS = {
    "lost column": (lambda X: X.drop(columns="rooms"), ["missing", "'rooms'"]),
    "unseen level": (lambda X: with_cell(X, "town", "York"), ["'town'", "'York'", "'Bath'"]),
    "numbers for labels": (lambda X: X.assign(town=1), ["'town'", "never saw"]),
    "two of a name": (lambda X: pd.concat([X, X["area"]], axis="columns"), ["repeated", "'area'"]),
    "a row as a Series": (lambda X: X.iloc[0], ["X.iloc[[0]]"]),
    "dates for numbers": (lambda X: X.assign(area=DAYS), ["'area'", "dates"]),
    "case": (BAD_TABLES["case"][0], ["'town'", "'bath'", "'Bath'"]),
    **{k: BAD_TABLES[k] for k in ("missing", "infinite", "missing label", "question mark")},
}


@pytest.mark.parametrize("fault", BAD_NEW_ROWS)
def test_bad_new_rows_are_refused_everywhere(fault):
    spoil, pieces = BAD_NEW_ROWS[fault]
    for name in PREDICTORS:
        if (name, fault) != ("PathRegressor", "unseen level"):  # it must survive any fold
            assert_refused(pieces, predictor(name), spoil(homes()[0]))


def test_predictions_keep_the_rows_names():
    X, y = homes()
    new = X.iloc[[5, 2]].set_axis(["five", "two"])
    for predict in predictor("Path"), predictor("LinearModel"), predictor("knn"):
        assert predict(new).index.tolist() == ["five", "two"]
    splines = isl.smoothing_spline(X[["area", "rooms"]], y)
    assert_close(splines.predict(new.iloc[:, ::-1]), splines.predict(X).iloc[[5, 2]])
    assert_refused(["'rooms'"], splines.predict, X[["area"]])


@pytest.mark.parametrize("entry", REGRESSIONS)
def test_inputs_are_never_modified(entry):
    X, y = homes()
    untidy = with_empty_rows(SAME_TABLE["spaces"](X)).rename(columns=" {}".format)
    for table, response in (untidy, with_empty_rows(y)), random_table(0):
        before = copy.deepcopy((table, response))
        REGRESSIONS[entry](table, response)
        pd.testing.assert_frame_equal(table, before[0], check_exact=True)
        pd.testing.assert_series_equal(response, before[1], check_exact=True)
    for order in "CF":
        matrix, values = np.array(table, order=order), np.array(response)
        REGRESSIONS[entry](matrix, values)
        assert (matrix == table.to_numpy()).all() and (values == response.to_numpy()).all()


def test_predicting_does_not_recode_the_user_s_numbers():
    X = pd.DataFrame({"a": np.arange(12.0), "size": np.resize([4.0, 6.0, 8.0], 12)})
    path, before = isl.pcr(X.astype({"size": "category"}), np.sin(X["a"].to_numpy())), X.copy()
    assert_close(path.predict(X), path.predict(X.astype({"size": "category"})))
    pd.testing.assert_frame_equal(X, before)


def test_a_fit_outlives_later_changes_to_its_inputs_and_outputs():
    X, y = (np.array(part) for part in random_table(0))
    new, path, splines = X.copy(), isl.ridge(X, y), isl.smoothing_spline(X[:, :2], y)
    before = path.predict(new), splines.predict(new[:, :2])
    X[:], y[:] = 0, 0
    for table in path.coef, path.rss, path.model(path.grid[0]).coef:
        table.iloc[:] = 0
    assert_close(path.predict(new), before[0], 0)
    assert_close(splines.predict(new[:, :2]), before[1], 0)
    assert path.rss.all()


RECORDS = {
    "dict": lambda row: row,
    "list of dicts": lambda row: [row],
    "list of Series": lambda row: [pd.Series(row)],
    "record array": lambda row: pd.DataFrame([row]).to_records(index=False),
    "one record": lambda row: pd.DataFrame([row]).to_records(index=False)[0],
    "named tuple": lambda row: namedtuple("Row", row)(**row),
    "list of dataclasses": lambda row: [make_dataclass("Row", row)(**row)],
}


@pytest.mark.parametrize("form", RECORDS)
def test_records_are_matched_by_name(form):
    rows = [{"area": 30, "rooms": 1}, {"rooms": 3, "area": 50}, {"rooms": 2, "area": 70}]
    model = isl.ridge(rows, [50, 110, 110], grid=[0]).model(0)  # area + 20 rooms
    assert_close(model.predict(RECORDS[form]({"rooms": 5, "name": "Elm", "area": 50})), [150])
    assert_refused(["missing", "'area'"], model.predict, RECORDS[form]({"foo": 5, "bar": 50}))
