"""Dress the plain Markdown of docs/authoring.md as a book."""

from typing import Any

from sphinx.application import Sphinx

from .buttons import adjust_buttons
from .cells import dress_notebook
from .gallery import Gallery, Kinds, zip_figures
from .links import redirect_links
from .prose import dress_prose
from .textbook_numbers import TextbookNumbers
from .wheel import Wheel


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", dress_notebook)
    app.connect("source-read", redirect_links)
    app.connect("doctree-read", dress_prose)
    app.connect("html-page-context", adjust_buttons, priority=900)  # After the theme's.
    app.connect("build-finished", zip_figures)
    app.add_directive("figure-kinds", Kinds)
    app.add_directive("gallery", Gallery)
    app.add_directive("textbook-numbers", TextbookNumbers)
    app.add_directive("wheel", Wheel)
    return {"parallel_read_safe": False}
