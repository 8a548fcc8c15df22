"""Number equations by their \\tag, and turn block quotes that open in bold into boxes."""

import re
from typing import cast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.util import logging

from tools.pages import anchor

TAG = re.compile(r"\\tag\{(.+?)\}")
BOXES = {"You will learn": "box-goals", "A common mistake": "box-mistake", "Summary": "box-summary"}


def add_target(app: Sphinx, name: str) -> None:
    """Let any page link to `#name` on the page being read."""
    labels = cast(StandardDomain, app.env.get_domain("std"))
    if name in labels.anonlabels:
        other = labels.anonlabels[name][0]
        logging.getLogger(__name__).warning(f"{name} is also in {other}", location=app.env.docname)
    labels.note_hyperlink_target(name, app.env.docname, name, name)


def dress_prose(app: Sphinx, doctree: nodes.document) -> None:
    for equation in doctree.findall(nodes.math_block):
        if tag := TAG.search(equation.astext()):
            equation[:] = [nodes.Text(TAG.sub("", equation.astext()).strip())]
            equation["number"] = tag[1]
            equation["ids"].insert(0, anchor("eq", tag[1]))
            add_target(app, equation["ids"][0])
    for quote in list(doctree.findall(nodes.block_quote)):
        _make_box(quote)


def _make_box(quote: nodes.block_quote) -> None:
    opening = quote.next_node(nodes.paragraph)
    words = [node for node in opening.children if node.astext().strip()] if opening else []
    if not words or not isinstance(words[0], nodes.strong):
        return
    title = words[0]
    opening.remove(title)
    if len(words) == 1:
        opening.parent.remove(opening)
    style = [name for start, name in BOXES.items() if title.astext().startswith(start)]
    heading = nodes.paragraph("", "", *title.children, classes=["box-title"])
    # With is_div, the theme's padding for Bootstrap's containers stays off.
    box = nodes.container("", heading, *quote.children, classes=["box", *style], is_div=True)
    quote.replace_self(box)
