"""An IPython extension for the book's build: figures and explorers come out in two layouts."""

import os
from typing import Any

from matplotlib.figure import Figure

from . import frames
from .explorer import Explorer
from .phone import for_phone

MIME = "application/vnd.islr-helpers.pictures+json"
PREVIEW = "ISLR_HELPERS_PREVIEW"  # Set this variable to get a PNG of every layout too.


def load_ipython_extension(shell: Any) -> None:
    frames.LAYOUTS["phone"] = for_phone
    frames.FILES["wide"] = ["png", "svg"]
    if os.environ.get(PREVIEW):
        frames.FILES["phone"] = ["png"]
    shell.display_formatter.mimebundle_formatter.for_type(Figure, _figure)
    shell.display_formatter.mimebundle_formatter.for_type(Explorer, _explorer)


def _figure(fig: Figure) -> dict[str, Any]:
    films = {layout: frames.Film(layout, crop=layout == "wide") for layout in frames.LAYOUTS}
    for film in films.values():
        film.add(fig)
    return {MIME: {"films": {layout: film.finish() for layout, film in films.items()}}}


def _explorer(explorer: Explorer) -> dict[str, Any]:
    about = {"alt": explorer.alt, "label": explorer.label, "controls": explorer.controls}
    return {MIME: {"films": explorer.films, **about}}
