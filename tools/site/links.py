"""Authors link to a page's Markdown, but Sphinx is given its executed notebook."""

import re
from pathlib import Path

from sphinx.application import Sphinx

LINK = re.compile(r"\]\(([\w./-]+)\.md(?=[#)])")


def redirect_links(app: Sphinx, docname: str, source: list[str]) -> None:
    folder = Path(app.srcdir, docname).parent

    def redirect(link: re.Match[str]) -> str:
        return f"]({link[1]}.ipynb" if (folder / f"{link[1]}.ipynb").exists() else link[0]

    source[0] = LINK.sub(redirect, source[0])
