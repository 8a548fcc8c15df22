"""The links under the title of a notebook page."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from tools import pages
from tools.address import colab_url

from .downloads import PDF, PDF_LINK
from .markup import to_root


def adjust_buttons(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if page not in app.env.found_docs or not pages.is_notebook(page):
        return
    stem = f"{to_root(page)}notebooks/{page}"
    files = {"Download this page as a notebook": f"{stem}.ipynb"}
    if page.startswith("labs/"):
        files = {"Download the lab": f"{stem}.ipynb", "With solutions": f"{stem}-solved.ipynb"}
    links = f'<a href="{url}">Open in Colab</a>' if (url := colab_url(page)) else ""
    links += "".join(f'<a href="{url}" download>{text}</a>' for text, url in files.items())
    links += f'<a href="{to_root(page)}book/running-the-labs.html">How to run it</a>'
    if pages.is_lesson(page):
        links += f'<a href="{to_root(page)}{pages.deck(page)}">Slides</a>'
    links += PDF_LINK.format(to_root(page) + PDF)
    bar = f'</h1>\n<p class="page-downloads">{links}</p>'
    context["body"] = context["body"].replace("</h1>", bar, 1)
    # A screen reader should say "Show the code", as the screen does.
    context["body"] = context["body"].replace(' aria-label="Toggle hidden content"', "")
