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
    if os.environ.get(PREVIEW):
        frames.FORMATS.add("png")
    wanted: list[str] = []

    def offer_downloads(line: str) -> None:
        """Save the next figure in these formats too."""
        wanted[:] = line.split()

    def show_figure(fig: Figure) -> dict[str, Any]:
        formats, wanted[:] = list(wanted), []
        return {MIME: figure_data(fig, formats)}

    shell.register_magic_function(offer_downloads)
    formatter = shell.display_formatter
    formatter.mimebundle_formatter.for_type(Figure, show_figure)
    formatter.mimebundle_formatter.for_type(Explorer, lambda shown: {MIME: explorer_data(shown)})
    formatter.formatters["text/html"].for_type(Explorer, lambda shown: None)


def figure_data(fig: Figure, formats: list[str]) -> dict[str, Any]:
    films = {"wide": frames.Film("wide", crop=True, formats=formats), "phone": frames.Film("phone")}
    for film in films.values():
        film.add(fig)
    return {"films": {layout: film.finish() for layout, film in films.items()}}


def explorer_data(explorer: Explorer) -> dict[str, Any]:
    return {name: getattr(explorer, name) for name in ("films", "label", "alt", "controls")}
