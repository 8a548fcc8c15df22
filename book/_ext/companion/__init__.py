"""Dress the plain Markdown of docs/authoring.md as a book."""

from typing import Any

from sphinx.application import Sphinx

from .buttons import adjust_buttons
from .cells import dress_notebook
from .prose import dress_prose


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", dress_notebook)
    app.connect("doctree-read", dress_prose)
    app.connect("html-page-context", adjust_buttons, priority=900)  # After the theme's.
    return {"parallel_read_safe": False}
