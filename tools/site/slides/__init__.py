"""A deck of slides for each lesson, cut from its built page."""

import posixpath
import re
import shutil
from html import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from tools import pages
from tools.address import site_url

from ..catalogue import Generated
from ..execution import notebook_pages
from ..markup import to_root
from .deck import deck_html, index_html
from .outline import outline

ZIP = "downloads/islr-slides.zip"
_OWN_FILES = [Path(__file__).with_name(name) for name in ("slides.css", "slides.js")]
_NEEDED = re.compile(r'(?:src|srcset|data-wide|data-phone|link [^>]*href)="([^"]+)"')
_FONTS = re.compile(r"url\(([^)]+\.woff2)\)")


class Decks(Generated):
    """`{slide-decks}`: a link to each deck, and to the zip of them all."""

    def markdown(self) -> str:
        root = to_root(self.env.docname)
        links = [
            f'1. <a href="{root}{pages.deck(page)}">{escape(self.env.titles[page].astext())}</a>'
            for page in _lessons(self.env.app)
        ]
        download = f'<a href="{root}{ZIP}" download>Download all the decks</a>'
        return "\n".join([*links, "", f"{download} to present without a connection."])


def write_decks(app: Sphinx, error: Exception | None) -> None:
    if error or not (lessons := _lessons(app)):
        return
    site = Path(app.outdir)
    (site / "slides").mkdir(exist_ok=True)
    for file in _OWN_FILES:
        shutil.copy(file, site / "slides")
    online, offline, titles = {}, {}, {}
    for page in lessons:
        html = (site / f"{page}.html").read_text(encoding="utf-8")
        name, titles[pages.deck(page)] = pages.deck(page), app.env.titles[page].astext()
        slides = outline(BeautifulSoup(html[html.index("<article") :], "html.parser"))
        online[name] = deck_html(titles[name], slides, page, site="..")
        offline[name] = deck_html(titles[name], slides, page, site=site_url())
    online["slides/index.html"] = index_html(titles, download=f"../{ZIP}")
    offline["slides/index.html"] = index_html(titles, download=None)
    for name, html in online.items():
        (site / name).write_text(html, encoding="utf-8")
    if app.config.whole_book:
        _write_zip(site, offline)


def _lessons(app: Sphinx) -> list[str]:
    return list(filter(pages.is_lesson, notebook_pages(app)))


def _beside(file: str, url: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), url))


def _write_zip(site: Path, documents: dict[str, str]) -> None:
    """The decks with every file that they load, in the site's own folders."""
    needed = {
        _beside(name, url) for name, html in documents.items() for url in _NEEDED.findall(html)
    }
    for sheet in [name for name in needed if name.endswith(".css")]:
        urls = _FONTS.findall((site / sheet).read_text(encoding="utf-8"))
        needed |= {_beside(sheet, url) for url in urls}
    (site / ZIP).parent.mkdir(exist_ok=True)
    with ZipFile(site / ZIP, "w", ZIP_DEFLATED) as archive:
        archive.writestr("islr-slides/README.txt", "Unzip this folder. Open slides/index.html.\n")
        for name, html in documents.items():
            archive.writestr(f"islr-slides/{name}", html)
        for name in sorted(needed):
            archive.write(site / name, f"islr-slides/{name}")
