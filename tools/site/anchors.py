"""Make links land on a passage."""

from docutils import nodes
from sphinx.application import Sphinx


def accept_heading_ids(app: Sphinx, doctree: nodes.document) -> None:
    """Let `page.md#id` work with the id in the address bar, which MyST spells otherwise."""
    slugs = app.env.metadata[app.env.docname].get("myst_slugs", {})
    for heading in list(slugs.values()):
        slugs.setdefault(heading[1], heading)
