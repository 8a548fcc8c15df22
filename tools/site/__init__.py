"""The Sphinx extension: it executes the pages, dresses them as a book and adds the downloads."""

from typing import Any

from sphinx.application import Sphinx

from . import execution, settings
from .anchors import AimLinks, anchor_passages
from .buttons import adjust_buttons
from .cells import dress_notebook
from .downloads import write_downloads
from .gallery import Gallery, Kinds, zip_figures
from .icons import write_icon_fonts
from .maths import add_maths
from .pictures import add_explorer_files
from .prose import dress_prose
from .slides import Decks, write_decks
from .textbook_numbers import TextbookNumbers
from .wheel import Wheel


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("reuse_outputs", False, "env")
    app.add_config_value("whole_book", True, "env")  # False under `make page`.
    app.connect("config-inited", settings.work_in_top_folder, priority=0)
    app.connect("config-inited", settings.be_strict)
    app.connect("config-inited", settings.start_afresh, priority=0)
    app.connect("config-inited", settings.set_addresses)
    app.connect("builder-inited", execution.start, priority=0)
    app.connect("env-before-read-docs", execution.order_reading)
    app.connect("source-read", execution.supply_outputs, priority=0)
    app.connect("env-updated", execution.finish, priority=0)
    app.connect("build-finished", execution.abandon)
    app.connect("build-finished", write_downloads)

    add_maths(app)
    app.connect("config-inited", add_explorer_files)
    app.connect("source-read", dress_notebook)
    app.connect("doctree-read", dress_prose)
    app.connect("doctree-read", anchor_passages)
    app.add_post_transform(AimLinks)
    app.setup_extension("tools.site.search")
    app.connect("html-page-context", adjust_buttons, priority=900)  # After the theme's.
    app.connect("build-finished", zip_figures)
    app.connect("build-finished", write_decks)
    app.connect("build-finished", write_icon_fonts)
    app.add_directive("figure-kinds", Kinds)
    app.add_directive("gallery", Gallery)
    app.add_directive("slide-decks", Decks)
    app.add_directive("textbook-numbers", TextbookNumbers)
    app.add_directive("wheel", Wheel)
    return {"parallel_read_safe": False}
