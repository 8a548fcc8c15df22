"""Typeset maths while the book is built: KaTeX gives HTML to see, and MathML to hear."""

import json
import re
from functools import cache
from html import escape, unescape
from pathlib import Path

from docutils import nodes
from quickjs_rs import Context, JSError, Runtime
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

KATEX = Path("book/_static/katex/katex.min.js")
STYLES = ["katex/katex-swap.min.css", "maths.css"]
# As in Markdown, "$5 to $10" is not a formula.
FORMULA = re.compile(r"\$(?!\s)([^$<>]+)(?<!\s)\$(?!\d)")


def add_maths(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (_write_inline, None), (_write_display, None))
    for style in STYLES:
        app.add_css_file(style)
    app.connect("doctree-read", typeset_tables)


def typeset(tex: str, place: nodes.Node, *, display: bool = False) -> str:
    """The formula as HTML. One that KaTeX cannot read is a warning, which fails the build."""
    try:
        return _render(tex, display)
    except JSError as error:
        logging.getLogger(__name__).warning(f"In ${tex}$: {error}", location=place)
        return escape(tex)


@cache
def _katex() -> Context:
    context = Runtime().new_context(timeout=60)
    context.eval(KATEX.read_text(encoding="utf-8"))
    return context


@cache
def _render(tex: str, display: bool) -> str:
    options = {"displayMode": display, "strict": "ignore"}
    return _katex().eval(f"katex.renderToString({json.dumps(tex)}, {json.dumps(options)})")


def _inline(tex: str, place: nodes.Node) -> str:
    return f'<span class="math">{typeset(tex, place)}</span>'


def _write_inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(_inline(node.astext(), node))
    raise nodes.SkipNode


def _write_display(writer: HTML5Translator, node: nodes.math_block) -> None:
    number = f'<span class="eqno">({escape(node["number"])})</span>' if node.get("number") else ""
    formula = typeset(node.astext(), node, display=True)
    writer.body.append(f"{writer.starttag(node, 'div', CLASS='math')}{formula}{number}</div>\n")
    raise nodes.SkipNode


def typeset_tables(app: Sphinx, doctree: nodes.document) -> None:
    """As JupyterLab does, which also spares a table that is marked `mathjax_ignore`."""
    for raw in doctree.findall(nodes.raw):
        html = raw.astext()
        if "<table" in html and "mathjax_ignore" not in html:
            html = FORMULA.sub(lambda tex: _inline(unescape(tex[1]), doctree), html)
            raw[:] = [nodes.Text(html)]
