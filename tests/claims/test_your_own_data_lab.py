"""Lab 6's own cells, run on awkward files. The right answers are those of the simulation."""

import re
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import islr_helpers as isl
from tools import pages

LAB = "labs/6-your-own-data"
CELLS = pages.read(LAB).cells
NOISE = 5_000
IDEAL_MARGIN = 1.645 * NOISE


@pytest.fixture
def run_lab(tmp_path, monkeypatch):
    """Run the lab on the text of two files, and read the file that it writes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def run(known, new=None, tasks=False, mend="", **settings):
        for setting, text in ("path", known), ("new_path", new):
            settings[setting] = text and tmp_path / f"{setting}.csv"
            if text:
                settings[setting].write_text(text, encoding="utf-8")
        names = {}
        with plt.rc_context():
            for cell in CELLS:
                if "simulation" in pages.tags(cell) and not tasks:
                    break
                if cell.cell_type == "code" and "remove-cell" not in pages.tags(cell):
                    exec(re.sub("# Changes of your own.*", lambda _: mend, cell.source), names)
                    if cell.source.startswith("path = "):
                        names |= {"response": "Sale Price", **settings}
        options = {"sep": names["separator"], "decimal": names["decimal"], "keep_default_na": False}
        return SimpleNamespace(**names, written=pd.read_csv("predictions.csv", **options))

    return run


def houses(n, seed):
    """No row is complete, and both "None" and a blank mean something."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "Parcel ID": 5000 + rng.permutation(n),
            "Living Area": rng.uniform(50, 1500, n).round(1),
            "Garage Area": np.where(np.arange(n) % 2, rng.uniform(10, 40, n).round(1), np.nan),
            "Pool": np.where(np.arange(n) % 10, None, "heated"),
            "Cladding": rng.choice(["None", "brick", None], n),
            "Bedrooms": rng.choice(["1", "2", "3+"], n),
            "Street": [f"Street {i}" for i in rng.geometric(0.2, n)],
        }
    )
    price = 90_000 + 100 * table["Living Area"] - 30_000 * table["Garage Area"].isna()
    price += 40_000 * table["Pool"].notna() - 20_000 * table["Cladding"].eq("None")
    price += 15_000 * table["Bedrooms"].eq("3+") + rng.normal(0, NOISE, n)
    return table.assign(**{"Sale Price": price.round()})


KNOWN, FRESH = houses(200, 0), houses(2000, 1)
NEW = FRESH.drop(columns="Sale Price")


def csv(table, **options):
    return table.to_csv(index=False, **options)


def dollars(table):
    money = table.filter(["Sale Price", "Living Area"]).map("{:,.1f}".format)
    return csv(table.assign(**money).replace({"Sale Price": {"^": "$"}}, regex=True), na_rep="NA")


def euros(table):
    money = table.filter(["Sale Price", "Living Area"]).map("{:_.1f}".format)
    money = money.replace({r"\.": ","}, regex=True).replace({"_": "."}, regex=True)
    table = table.assign(**money).replace({"Sale Price": {"$": " €"}}, regex=True)
    return "\ufeff" + csv(table, sep=";", decimal=",")


WAYS = {
    "dollars": (dollars, {}),
    "euros and semicolons": (euros, {"decimal": ","}),
    "spaces everywhere": (lambda table: csv(table, na_rep="?").replace(",", " , "), {}),
    "tabs at every end": (lambda table: csv(table, sep="\t", lineterminator="\t\r\n"), {}),
    "title and row numbers": (lambda t: "Sales\n" + t.to_csv(), {"read_options": {"skiprows": 1}}),
}


@pytest.mark.parametrize("way", WAYS)
def test_from_a_raw_file_to_intervals_that_cover(run_lab, way):
    write, settings = WAYS[way]
    assert KNOWN.dropna().empty and set(NEW["Street"]) - set(KNOWN["Street"])
    lab = run_lab(write(KNOWN), write(NEW), **settings)
    assert lab.X.shape == (200, 6) and lab.written["Parcel ID"].equals(NEW["Parcel ID"])
    assert lab.margin == pytest.approx(IDEAL_MARGIN, rel=0.15)
    covered = FRESH["Sale Price"].between(lab.written["low"], lab.written["high"])
    assert covered.mean() == pytest.approx(0.9, abs=0.05)


def test_one_new_row_with_other_columns_and_labels(run_lab, capsys):
    new = "Street,Note,Bedrooms,Cladding,Pool,Garage Area,Living Area\nNew Road,hi,2,None,,,1000\n"
    lab = run_lab(csv(KNOWN.assign(Deposit=KNOWN["Sale Price"] / 10)), new, leave_out=["Deposit"])
    assert lab.written["prediction"].item() == pytest.approx(140_000, abs=NOISE)
    assert "New labels in 'Street'" in capsys.readouterr().out


@pytest.mark.parametrize("way", ["dollars", "euros and semicolons"])
def test_new_rows_with_one_column_and_so_no_separator(run_lab, way):
    write, settings = WAYS[way]
    lab = run_lab(
        write(KNOWN[["Living Area", "Sale Price"]]), write(NEW[["Living Area"]]), **settings
    )
    assert np.allclose(lab.new_X["Living Area"], NEW["Living Area"])


def test_many_factors_and_rows_without_a_response(run_lab):
    rng = np.random.default_rng(0)
    table = FRESH.head(300).assign(**{f"f{j}": rng.choice(list("abcde"), 300) for j in range(15)})
    lab = run_lab(csv(table.assign(**{"Sale Price": table["Sale Price"].head(200)})))
    assert (lab.written["prediction"] - table["Sale Price"].to_numpy()[200:]).std() < 1.4 * NOISE


def test_a_yes_no_response_gets_probabilities_and_plausible_classes(run_lab, capsys):
    def sold(table, seed):
        chance = 1 / (1 + np.exp((table["Living Area"] - 700) / 300))
        return chance, np.where(
            np.random.default_rng(seed).random(len(table)) < chance, "yes", "no"
        )

    lab = run_lab(csv(KNOWN.assign(Sold=sold(KNOWN, 2)[1])), csv(FRESH), True, response="Sold")
    chance, truth = sold(FRESH, 3)
    assert (lab.written["probability of yes"] - chance).abs().mean() < 0.08
    lists = lab.written["plausible"].str.split(" or ")
    assert np.mean(list(map(list.__contains__, lists, truth))) == pytest.approx(0.9, abs=0.05)
    assert capsys.readouterr().out.count("Correct.") == 4


def test_dollar_signs_in_a_label_are_not_read_as_maths(run_lab, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: (plt.gcf().canvas.draw(), plt.close("all")))
    lab = run_lab(csv(KNOWN.replace({"Pool": {"heated": "$5_$10"}})))
    assert any("$5_$10" in name for name in lab.names)


def noise(n, p):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(n, p + 1))).add_prefix("v")


def test_groups_and_copies_stay_in_one_fold(run_lab):
    """There is nothing to learn but each group's own response, which 30 columns could memorise."""
    twice = pd.concat([noise(25, 30)] * 2)
    jittered = (twice + 0.01 * noise(50, 30).to_numpy()[::-1]).assign(patient=twice.index)
    for table, group in (twice, None), (jittered, "patient"):
        lab = run_lab(csv(table), response="v0", group=group)
        assert len(set(lab.groups)) == 25 and lab.mse.min() > 0.6 * lab.y.var()


def test_a_message_s_code_mends_both_files(run_lab, capsys):
    known, new = (
        t.assign(**{"Living Area": t["Living Area"].map("{} m²".format)}) for t in (KNOWN, NEW)
    )
    assert "Living Area" not in run_lab(csv(known), csv(new)).X
    said = capsys.readouterr().out
    assert "first run" not in said  # such a step would fail inside `predictors`
    advice = re.search(r"Left out 'Living Area'.*?`(.+?)`", said, re.DOTALL)[1]
    lab = run_lab(csv(known), csv(new), mend=advice)
    assert (lab.written["prediction"] - FRESH["Sale Price"]).std() < 1.15 * NOISE


TOTAL = KNOWN.sum(numeric_only=True).drop("Parcel ID").to_frame().T


@pytest.mark.parametrize(
    ("known", "new", "cause"),
    [
        (csv(pd.concat([KNOWN, TOTAL])), None, "totals row"),
        (euros(KNOWN), None, "'Sale Price' should hold numbers.*decimal"),
        (csv(KNOWN.assign(**{"Sale Price": KNOWN["Street"]})), None, "just two labels.*'Street"),
        (csv(KNOWN.rename(columns={"Sale Price": "price"})), None, "no column.*'price'"),
        (csv(KNOWN.assign(Copy=KNOWN["Sale Price"])), None, "response is among"),
        (csv(KNOWN), csv(NEW.drop(columns="Pool")), "no column.*'Pool'"),
        (csv(KNOWN), csv(NEW.assign(**{"Living Area": "big"})), "'Living Area'.*'big'"),
    ],
    ids=["totals", "decimal commas", "classes", "no response", "leak", "no column", "new text"],
)
def test_a_fault_stops_the_lab_with_its_cause(run_lab, known, new, cause):
    with pytest.raises(ValueError, match=cause):
        run_lab(known, new)


@pytest.fixture(scope="module")
def simulated(lesson):
    return [lesson(LAB, seed) for seed in range(12)]


def test_the_margin_is_the_conformal_order_statistic(simulated):
    margin_of, misses = simulated[0].margin_of, -np.arange(1.0, 31)
    assert [margin_of(misses[:n]) for n in (9, 10, 19, 30)] == [9, 10, 18, 28]  # ceil(0.9 (n + 1))
    assert margin_of(np.repeat(misses, range(1, 31)), np.repeat(range(30), range(1, 31))) == 28
    with pytest.raises(ValueError, match=r"0\.88 at most"):
        margin_of(misses, np.arange(30) % 7)


def test_intervals_cover_new_groups_only_if_groups_are_respected(simulated):
    coverage = pd.DataFrame([draw.coverage for draw in simulated])
    assert 0.88 < coverage["respected"].mean() < 0.95
    assert coverage["ignored"].max() < 0.7


def test_intervals_cover_skewed_real_salaries(simulated):
    lab, hitters, covered = simulated[0], isl.load("Hitters").dropna(), []
    for seed in range(12):
        X = hitters.sample(frac=1, random_state=seed)
        y = X.pop("Salary")
        margin = lab.margin_of(y[:130] - lab.held_out(isl.ridge, X[:130], y[:130]))
        misses = y[130:] - lab.predict(lab.fit(isl.ridge, X[:130], y[:130]), X[130:])
        covered.append(np.mean(misses.abs() <= margin))
    assert np.mean(covered) == pytest.approx(0.9, abs=0.03)
