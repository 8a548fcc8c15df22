"""A table saved the ways people do, and read with a plain pd.read_csv."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from by_hand import assert_close, homes

import islr_helpers as isl

TABLE = pd.concat(homes(), axis="columns")
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CLEAN.splitlines()


def saved(table=TABLE, **options):
    return table.to_csv(index=False, **options)


def lines(*parts):
    return "\n".join(parts) + "\n"


def fit(text):
    df = pd.read_csv(io.BytesIO(text.encode()))
    last = df.columns[~df.columns.str.startswith("Unnamed") | df.notna().any()][-1]
    return isl.best_subset(df.drop(columns=last), df[last])


HARMLESS = {
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "a separator ends every line": CLEAN.replace("\n", ",\n"),
    "byte order mark": "\ufeff" + CLEAN,
    "everything quoted": saved(quoting=1),
    "blank lines": lines("", HEADER, *ROWS[:9], "", *ROWS[9:], ""),
    "rows of commas": lines(HEADER, *ROWS[:9], ",,,,", *ROWS[9:], ",,,,", ",,,,"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces around commas": CLEAN.replace(",", " , "),
    "spaces around some labels": CLEAN.replace("Bath", " Bath ", 5),
    "booleans in mixed case": CLEAN.replace("True", "TRUE", 5).replace("False", "false", 5),
    "accents stored two ways": CLEAN.replace("É", "E\u0301", 5),
    "scientific notation": saved(float_format="%.8E"),
}
# Each of these may give the clean answer too, but never another one.
DOUBTFUL = {
    "semicolons": (saved(sep=";"), "one column"),
    "tabs": (saved(sep="\t"), "one column"),
    "semicolons and decimal commas": (saved(sep=";", decimal=","), "one column"),
    "quoted decimal commas": (saved(decimal=","), "decimal="),
    "title row": (lines("House prices,,,,", HEADER, *ROWS), "skiprows"),
    "title without commas": (lines("House prices", HEADER, *ROWS), "skiprows"),
    "title and a gap": (lines("House prices,,,,", ",,,,", HEADER, *ROWS), "skiprows"),
    "units under the header": (lines(HEADER, "m2,count,name,flag,GBP", *ROWS), "skiprows"),
    "header repeated": (lines(HEADER, *ROWS[:9], HEADER, *ROWS[9:]), "header is repeated"),
    "total row": (lines(HEADER, *ROWS, "Total,,,,99999"), "'Total'.*skipfooter"),
    "rows of spaces": (lines(HEADER, *ROWS, " , , , , "), "missing|empty|blank"),
    "row numbers": (TABLE.to_csv(), "index_col=0"),
    "mixed case": (CLEAN.replace("Bath", "BATH", 3), "'town'.*case"),
    "dates": (saved(TABLE.assign(rooms=np.resize(["1/2/24", "3/2/24"], 48))), "'rooms'.*dates"),
    "accent lost": (CLEAN.replace("É", "E", 3), "'town'.*accents"),
    "thousands": (saved(TABLE.assign(price=TABLE["price"].map("{:,}".format))), "thousands="),
    "currency": (saved(TABLE.assign(price=TABLE["price"].map("£{}".format))), "'price'.*'£"),
    "name repeated": (CLEAN.replace("rooms", "area"), "'area'.*repeated"),
}


@pytest.mark.parametrize("way", HARMLESS)
def test_the_clean_answer(way):
    assert_close(fit(HARMLESS[way]).coef, isl.best_subset(*homes()).coef)


@pytest.mark.parametrize("way", DOUBTFUL)
def test_the_clean_answer_or_the_cause(way):
    text, cause = DOUBTFUL[way]
    try:
        path = fit(text)
    except ValueError as error:
        assert re.search(cause, str(error)), error
    else:
        assert_close(path.coef, isl.best_subset(*homes()).coef)


def test_rows_of_spaces_are_empty_rows():
    assert_close(fit(DOUBTFUL["rows of spaces"][0]).coef, isl.best_subset(*homes()).coef)


def test_commas_that_end_every_row_but_not_the_header():
    # pandas takes the first column as the index, and every name then sits over the wrong column.
    with pytest.raises(ValueError, match="index_col=False"):
        fit(lines(HEADER, *(f"{row}," for row in ROWS)))


def test_a_file_without_a_header():
    # pandas takes the first row as the names, so a fit would silently lose it.
    with pytest.raises(ValueError, match="header=None"):
        fit(saved(TABLE.drop(columns=["town", "garden"]), header=False))
