"""Levels, precision and partial tables: what the methods rely on once a table is read."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from by_hand import METHODS, assert_close, each, homes

import islr_helpers as isl
from islr_helpers.tables import prepare, read_test_set

X, Y = homes()
DATA = prepare(X, Y)
DECLARED = pd.CategoricalDtype(["Aa", "Ayr", "Bath", "Bb", "Évry", "Zz"])


@each(METHODS)
def test_levels_without_rows_change_no_fit(method):
    fit = method(X.astype({"town": DECLARED}), Y)
    pd.testing.assert_frame_equal(fit.coef, method(X, Y).coef)


def test_a_declared_level_without_rows_gets_the_average_effect():
    table = pd.DataFrame({"g": pd.Categorical(list("bbbc"), list("abcd"))})
    model = isl.ridge(table, [100, 100, 100, 110], grid=[0]).model(0)
    assert_close(model.predict({"g": list("abcd")}), [102.5, 100, 110, 102.5])


def test_new_labels_are_averaged_on_request_but_slips_never():
    new = X.head(1).assign(town="York")
    assert_close(DATA.encoding.transform(new, unseen="average")[0][0, 2:4], [1 / 3, 1 / 3])
    for label, unseen in (
        ("York", "refuse"),
        ("bath", "average"),
        ("Evry", "average"),
        (1, "average"),
    ):
        with pytest.raises(ValueError, match=f"'town'.*{label}"):
            DATA.encoding.transform(new.assign(town=label), unseen=unseen)


@pytest.mark.parametrize("levels", [[4, 6, 8], ["4", "6", "8+"]])
def test_levels_that_look_like_numbers_match_however_they_are_read(levels):
    data = prepare(pd.DataFrame({"size": pd.Categorical(np.resize(levels, 48))}), Y)
    for new in [6, 4], [6.0, 4.0], ["6", "4"], pd.Categorical([6, 4]):
        assert data.encoding.transform({"size": new})[0].tolist() == [[1, 0], [0, 0]]
    assert_close(prepare(data.as_table(), Y).X, data.X)


def test_only_the_needed_columns_are_read():
    assert DATA.encoding.source.tolist() == [0, 1, 2, 2, 3]
    needed = np.array([False, True, False, True, False])
    for table in X[["town", "rooms"]], X.assign(area=np.nan, garden=pd.Timestamp(0)):
        matrix = DATA.encoding.transform(table, needed)[0]
        assert np.isfinite(matrix).all()
        assert_close(matrix[:, needed], DATA.X[:, needed])
    with pytest.raises(ValueError, match=r"missing columns.*: 'town'\."):
        DATA.encoding.transform(X[["rooms"]], needed)
    with pytest.raises(ValueError, match=r"'rooms' \(48 missing"):
        DATA.encoding.transform(X.assign(rooms=np.nan), needed)
    nothing = DATA.encoding.transform(X[["area"]].reindex([0, -1]), np.zeros(5, bool))[0]
    assert np.isnan(nothing).any(axis=1).tolist() == [False, True]


def test_precision_follows_the_dtype():
    half, single, double = (float(np.finfo(kind).eps) for kind in ("f2", "f4", "f8"))
    fractions = X.assign(area=X["area"] + 0.1, rooms=X["rooms"] + 0.1)
    data = prepare(fractions.astype({"area": "Float32", "rooms": "float16"}), Y.astype("float32"))
    assert data.precision.tolist() == [single, half, double, double, double, single]
    assert prepare(data.as_table(), Y).precision.tolist() == [single, half, *[double] * 4]
    whole_numbers_are_exact = [single, single, *[double] * 4]
    assert prepare(data.X.astype("f4"), Y).precision.tolist() == whole_numbers_are_exact
    polars = pl.DataFrame(
        {"a": [1.1, 2, 4, None], "b": [3, 1, 2, None], "c": [5, 1, 2, None]},
        {"a": pl.Float32, "b": pl.Int8, "c": pl.UInt16},
    )
    assert prepare(polars, [1, 2, 9, None]).precision.tolist() == [single, *[double] * 3]


@pytest.mark.parametrize("seed", range(20))
def test_a_split_is_encoded_as_its_training_rows_would_be_alone(seed):
    rng = np.random.default_rng(seed)
    table = X.astype({"area": "float32"}).assign(
        kind=rng.choice(list("abcd"), 48, p=[0.04, 0.46, 0.46, 0.04])
    )
    table = table[["kind", *X]].astype({"kind": "category"})
    test, train = np.split(rng.permutation(48), [20])
    data, alone = prepare(table, Y), prepare(table.iloc[train], Y.iloc[train])
    training, testing = data.split(train, test)
    assert training.encoding.names == alone.encoding.names
    assert training.precision.tolist() == alone.precision.tolist()
    assert_close(training.X, alone.X, 0)
    assert_close(testing.X, alone.encoding.transform(table.iloc[test])[0], 0)
    assert testing.as_table()["kind"].tolist() == table["kind"].iloc[test].tolist()
    assert data.loses_level(test) == (table["kind"].iloc[train].nunique() < table["kind"].nunique())


def test_a_test_set_loses_its_empty_rows_and_no_others():
    rows = [0, -1, 1, 2]
    matrix, y = read_test_set(DATA.encoding, None, X.reindex(rows), Y.reindex(rows))
    assert_close(np.column_stack([matrix, y]), np.column_stack([DATA.X, Y])[:3])
    assert read_test_set(DATA.encoding, ["no", "yes"], X.head(2), ["yes", "no"])[1].tolist() == [
        1,
        0,
    ]
    for table, response, cause in [
        (X.reindex(rows), [1, 2, 3, 4], "missing"),
        (X.head(2), [1, None], "missing"),
        (X.head(2), Y.tail(2), "different indexes"),
        (X.head(0), Y.head(0), "no rows"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read_test_set(DATA.encoding, None, table, response)
