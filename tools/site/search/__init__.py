"""The site's search, in place of Sphinx's. `book/_static/search.js` ranks what is listed here."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from ..plain import plain
from .passages import passages

# A script, since a page that is opened from disk may not fetch data.
INDEX = "search-index.js"


def setup(app: Sphinx) -> None:
    app.config.templates_path.append(str(Path(__file__).with_name("templates")))
    app.add_css_file("search.css")
    app.add_js_file("search.js", loading_method="defer")
    app.connect("builder-inited", _replace_sphinx_search)
    app.connect("doctree-resolved", _list_passages, priority=0)
    app.connect("html-collect-pages", _write_search)


def _replace_sphinx_search(app: Sphinx) -> None:
    cast(StandaloneHTMLBuilder, app.builder).search = False


def _list_passages(app: Sphinx, doctree: nodes.document, page: str) -> None:
    app.env.metadata[page]["passages"] = list(passages(app, page, doctree))


def _write_search(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    found = [
        {key: value for key, value in asdict(passage).items() if value}
        | {"place": plain(app.env.titles[passage.page])}
        for page in app.config.external_site_map
        for passage in app.env.metadata[page]["passages"]
    ]
    listing = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
    Path(app.outdir, INDEX).write_text(f"window.bookPassages = {listing};\n", encoding="utf-8")
    yield "search", {"title": "Search"}, "search.html"
