"""Choose what of a built lesson goes on its slides: one idea to each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from .sentences import (
    Sentence,
    as_paragraph,
    definitions,
    ending,
    explanation,
    has_class,
    sentences,
)

_LEAD_WORDS = 40  # Of prose on either side of an equation.
_MOST_POINTS = 4
_MOST_WORDS = 70  # In a list.
_MOST_ROWS = 8
_PAGE_ONLY = ".headerlink, .page-downloads, .figure-downloads, details.hide, .cell_input"
_HEADINGS = ("h1", "h2", "h3")


@dataclass
class Slide:
    kind: str
    title: str  # HTML, like the rest.
    body: str
    section: str = ""
    terms: list[list[Sentence]] = field(default_factory=list)


def outline(page: BeautifulSoup) -> list[Slide]:
    """The slides of a lesson. This takes the page apart."""
    article = page.select("article")[0]
    for element in article.select(_PAGE_ONLY):
        element.decompose()
    for link in article.select("a"):  # A deck may be far from the book.
        link.unwrap()
    for element in article.select("[id], [tabindex], [loading]"):
        for name in ("id", "tabindex", "loading"):
            del element[name]
    heading = article.select("h1")[0]
    slides, section = [_title(heading)], heading.decode_contents()
    for block in _blocks(article):
        if block.name in _HEADINGS:
            section = block.decode_contents()
        elif block.name == "div" and has_class(block, "math"):
            _add_equation(slides, block, section)
        elif new := _slides(block, section):
            slides += new
        elif block.name in ("p", "ul", "ol") and block.parent is not heading.parent:
            _add_terms(slides, block, section)
    shown = "".join(slide.body for slide in slides)
    return [part for slide in slides for part in _written_out(slide, shown)]


def _blocks(parent: Tag) -> Iterator[Tag]:
    for child in parent.find_all(True, recursive=False):
        yield from _blocks(child) if child.name == "section" else [child]


def _slides(block: Tag, section: str) -> list[Slide]:
    if _is_answer(block):
        return _question(block, _asking(block), section)
    if has_class(block, "box"):
        return _box(block, section)
    if has_class(block, "book-figure"):
        return [_figure(block, section)]
    if explorer := block.select_one(".explorer"):
        return [Slide("explorer", section, str(explorer))]
    if block.name in ("ul", "ol") and all(map(_opens_in_bold, items := _items(block))):
        return _notes(block, items, section)
    if block.name == "details" or has_class(block, "cell"):  # A folded proof, or code.
        return []
    if 0 < len(block.select("tr")) <= _MOST_ROWS:
        return [Slide("table", section, str(block))]
    return []


def _title(heading: Tag) -> Slide:
    """The lesson's name, its place in the textbook and the question with which it opens."""
    body = ""
    for paragraph in heading.find_next_siblings("p", limit=2):
        if paragraph.em and paragraph.em.text == paragraph.text.strip():
            body += f'<p class="source">{paragraph.em.decode_contents()}</p>'
            continue
        opening = sentences(paragraph)
        asked = [i for i, each in enumerate(opening) if each.text.rstrip().endswith("?")]
        body += as_paragraph(opening[: asked[0] + 1 if asked else 2])
        break
    return Slide("title", heading.decode_contents(), body)


def _add_equation(slides: list[Slide], equation: Tag, section: str) -> None:
    """With the words that lead to it and follow from it. One sentence stays on one slide."""
    before, after = equation.find_previous_sibling(), equation.find_next_sibling()
    lead = ending(before, _LEAD_WORDS) if before and before.name == "p" else []
    sequel = explanation(after, _LEAD_WORDS) if after and after.name == "p" else []
    last = next(slide for slide in reversed(slides) if not slide.terms)
    if last.kind == "equation" and last.title == section and (not lead or lead[-1].continues):
        slide, lead = last, lead[-1:]
    else:
        slides.append(slide := Slide("equation", section, ""))
        lead = [each for each in lead if not (each.continues and each.is_finished)]
        lead = [each for each in lead if each.html.strip() not in last.body]
    slide.body += f"{as_paragraph(lead)}{equation}{as_paragraph(sequel)}"


def _add_terms(slides: list[Slide], block: Tag, section: str) -> None:
    paragraphs = [block] if block.name == "p" else block.select("li > p")
    if found := [each for paragraph in paragraphs for each in definitions(paragraph)]:
        if not slides[-1].terms or slides[-1].title != section:
            slides.append(Slide("terms", section, ""))
        slides[-1].terms += found


def _written_out(slide: Slide, shown: str) -> list[Slide]:
    """A slide of definitions keeps only those that are not on another."""
    if not slide.terms:
        return [slide]
    new = [each for each in slide.terms if each[-1].html.strip() not in shown]
    points = [f"<li>{as_paragraph(each)}</li>" for each in new]
    return [Slide("terms", slide.title, part) for part in _in_parts("ul", points)]


def _figure(figure: Tag, section: str) -> Slide:
    number, title = (figure.select_one(f".figure-{part}") for part in ("number", "title"))
    lines = [line for line in figure.select("figcaption > p") if not line.select(".figure-title")]
    caption = f'<div class="caption">{"".join(map(str, lines))}</div>'
    picture = figure.select_one("picture")
    shown = picture or figure.select("table")[0]
    name = f'<span class="number">{number.text}</span> ' if number else ""
    heading = name + title.decode_contents() if title else section
    return Slide(_figure_kind(figure), heading, f"{shown}{caption}", section)


def _figure_kind(figure: Tag) -> str:
    """A tall picture has its words beside it, and any other beneath."""
    if not (image := figure.img):
        return "table"
    return "tall" if int(str(image["width"])) < 1.5 * int(str(image["height"])) else "figure"


def _notes(points: Tag, items: list[Tag], section: str) -> list[Slide]:
    """The first sentence of each point, under the figure if the list is about one."""
    firsts = [f"<li>{as_paragraph(sentences(item.p or item)[:1])}</li>" for item in items]
    for block in points.find_previous_siblings(limit=2):
        if has_class(block, "book-figure") and block.picture:
            body = f"{block.picture}<{points.name}>{''.join(firsts)}</{points.name}>"
            return [Slide(_figure_kind(block), "What to notice", body, section)]
    return [Slide("points", section, part) for part in _in_parts(points.name, firsts)]


def _box(box: Tag, section: str) -> list[Slide]:
    heading, *content = box.find_all(True, recursive=False)
    if answer := next(filter(_is_answer, content), None):
        return _question(answer, content[: content.index(answer)], section)
    if box.pre:  # It is about running the notebook.
        return []
    content = [block for block in content if block.name != "details"]
    title = heading.decode_contents().removesuffix(".")
    styles = [name for name in box.get_attribute_list("class") if name.startswith("box-")]
    kind = styles[0].removeprefix("box-") if styles else "aside"
    bodies = ["".join(map(str, content))]
    if [block.name for block in content] == ["ul"]:
        bodies = _in_parts("ul", list(map(str, _items(content[0]))))
    return [Slide(kind, title, body, "" if kind == "summary" else section) for body in bodies]


def _is_answer(block: Tag) -> bool:
    return block.name == "details" and block.text.lstrip().startswith("Answer")


def _asking(answer: Tag) -> list[Tag]:
    """From a question's bold number to its answer or, without one, the paragraph before."""
    run: list[Tag] = []
    for block in answer.find_previous_siblings():
        if block.name in ("details", "figure", *_HEADINGS) or has_class(block, "cell"):
            break
        run.insert(0, block)
        if block.name == "p" and _opens_in_bold(block):
            return run
    return run[max((i for i, block in enumerate(run) if block.name == "p"), default=0) :]


def _question(answer: Tag, asking: list[Tag], section: str) -> list[Slide]:
    question = f'<div class="asked">{"".join(map(str, asking))}</div>'
    _, *reply = answer.find_all(True, recursive=False)
    return [
        Slide("question", section, question),
        Slide("answer", section, f'{question}<div class="reply">{"".join(map(str, reply))}</div>'),
    ]


def _items(points: Tag) -> list[Tag]:
    return list(points.find_all("li", recursive=False))


def _opens_in_bold(block: Tag) -> bool:
    return block.strong is not None and block.text.lstrip().startswith(block.strong.text)


def _in_parts(tag: str, items: list[str]) -> list[str]:
    """A long list as several of about equal length."""
    if not items:
        return []
    words = sum(
        sentence.words
        for paragraph in BeautifulSoup("".join(items), "html.parser").select("p")
        for sentence in sentences(paragraph)
    )
    size = math.ceil(len(items) / math.ceil(max(len(items) / _MOST_POINTS, words / _MOST_WORDS)))
    return [
        f'<{tag} style="counter-reset: list-item {first}">'
        f"{''.join(items[first : first + size])}</{tag}>"
        for first in range(0, len(items), size)
    ]
