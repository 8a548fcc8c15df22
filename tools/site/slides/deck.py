"""The HTML of a deck, and of the page that lists the decks."""

from html import escape
from pathlib import PurePosixPath

from .. import maths
from ..markup import to_root
from ..pictures import PHONE
from .outline import Slide

BOOK = "ISLR Companion"
_UPRIGHT = "screen and (orientation: portrait) and (max-width: 719px)"  # As in slides.css.
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="../_static/logo.svg">
{styles}
<link rel="stylesheet" href="slides.css">
"""
_DECK = """<script defer src="../_static/explorer.js"></script>
<script defer src="slides.js"></script>
<main>
{slides}
</main>
<nav aria-label="Slides">
<a href="index.html">All decks</a>{lesson}
<button type="button" data-step="-1" aria-label="Previous slide">←</button>
<output></output>
<button type="button" data-step="1" aria-label="Next slide">→</button>
</nav>
</html>
"""
_INDEX = """<main class="decks">
<h1>Slides of the {book}</h1>
<p>One deck for each lesson. Move with the arrow keys or a swipe, and press F for the full screen.
Print a deck to get one slide to a page.</p>
<ol>{decks}</ol>
{download}
</main>
</html>
"""


def deck_html(title: str, slides: list[Slide], page: str, site: str) -> str:
    """`site` is the address of the book, as seen from the deck, or empty if it has none."""
    shown = "\n".join(_slide(slide, number, title) for number, slide in enumerate(slides, 1))
    shown = shown.replace(f'"{to_root(page)}figures/', '"../figures/').replace(PHONE, _UPRIGHT)
    lesson = f' <a href="{site}/{page}.html">The lesson</a>' if site else ""
    head = _head(f"{title}: slides", [*maths.STYLES, "explorer.css"])
    return head + _DECK.format(slides=shown, lesson=lesson)


def index_html(titles: dict[str, str], download: str | None) -> str:
    decks = "".join(
        f'<li><a href="{PurePosixPath(deck).name}">{escape(title)}</a></li>'
        for deck, title in titles.items()
    )
    link = f'<p><a href="{download}" download>Download them all</a></p>' if download else ""
    return _head(f"Slides of the {BOOK}", []) + _INDEX.format(book=BOOK, decks=decks, download=link)


def _head(title: str, styles: list[str]) -> str:
    links = "\n".join(f'<link rel="stylesheet" href="../_static/{style}">' for style in styles)
    return _HEAD.format(title=escape(title), styles=links)


def _slide(slide: Slide, number: int, lesson: str) -> str:
    heading = "h1" if slide.kind == "title" else "h2"
    place = slide.section if slide.section not in ("", slide.title) else escape(lesson)
    return (
        f'<section class="slide slide-{slide.kind}" id="{number}" tabindex="-1">'
        f'<{heading}>{slide.title}</{heading}><div class="body">{slide.body}</div>'
        f"<footer><span>{BOOK if number == 1 else place}</span><span>{number}</span></footer>"
        "</section>"
    )
