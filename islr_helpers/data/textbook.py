"""The textbook's data sets, shipped with the package (see data/NOTICE)."""

from importlib.resources import files

import pandas as pd

from ..support import arguments

NAMES = ["Credit", "Hitters", "Auto", "College", "Boston"]


def load(name: str) -> pd.DataFrame:
    """Return ``"Credit"``, ``"Hitters"``, ``"Auto"``, ``"College"`` or ``"Boston"``.

    Auto is indexed by the car's name; the other files name no rows. Hitters keeps its 59 missing
    salaries, so call ``.dropna()`` before fitting.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.load("Hitters").dropna().shape
    (263, 20)
    """
    arguments.check_choice("name", name, NAMES)
    with (files("islr_helpers.data") / f"{name}.csv").open(encoding="utf-8") as file:
        table = pd.read_csv(
            file, skipinitialspace=True, index_col="name" if name == "Auto" else None
        )
    return table.drop(columns="ID", errors="ignore")
