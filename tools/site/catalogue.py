"""What the generated pages gather from the book's executed notebooks."""

from collections.abc import Iterator

from docutils import nodes
from nbformat import NotebookNode
from sphinx.util.docutils import SphinxDirective

from .execution import executed, notebook_pages


class Generated(SphinxDirective):
    """A directive that writes Markdown about other pages. Every build reads all pages afresh."""

    def markdown(self) -> str:
        raise NotImplementedError

    def run(self) -> list[nodes.Node]:
        return self.parse_text_to_nodes(self.markdown())

    def cells(self) -> Iterator[tuple[str, NotebookNode]]:
        """Every cell of the book, with its page."""
        for page in notebook_pages(self.env.app):
            yield from ((page, cell) for cell in executed(self.env.app, page).cells)
