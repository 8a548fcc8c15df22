"""Cut a page into what a search can find: terms, figures, equations, API names and sections."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools import pages

from ..anchors import GLOSSARY
from ..execution import executed
from ..plain import plain, plain_markdown

# What a reader might type before a number.
WORDS = {
    "figure": ["figure", "fig", "図"],
    "table": ["table", "表"],
    "equation": ["equation", "eq", "eqn", "formula", "式"],
}
SPOILER = re.compile(r"<summary>(Answer|Solution)")
PROSE = (nodes.paragraph, nodes.term)


@dataclass
class Passage:
    page: str
    anchor: str
    title: str
    text: str
    names: list[str] = field(default_factory=list)  # To type one brings the passage to the top,
    short: str = ""  # and to type this brings it next.
    japanese: list[str] = field(default_factory=list)
    code: str = ""


def passages(app: Sphinx, page: str, doctree: nodes.document) -> Iterator[Passage]:
    if page == GLOSSARY:
        yield from _terms(doctree)
        yield _section(page, doctree.next_node(nodes.section))
        return
    if pages.is_notebook(page):
        yield from _figures(app, page)
    yield from _equations(page, doctree)
    yield from _api(page, doctree)
    yield from (_section(page, section) for section in doctree.findall(nodes.section))


def _terms(glossary: nodes.document) -> Iterator[Passage]:
    """Each entry, leading not to the glossary but to where its last link does."""
    for term, definition in (item[:2] for item in glossary.findall(nodes.definition_list_item)):
        japanese, _, text = plain(definition).partition(" ")
        links = [link["refuri"] for link in definition.findall(nodes.reference) if "refuri" in link]
        if links:  # Under `make page`, there are none.
            file, _, anchor = links[-1].partition(".html")
            page = posixpath.normpath(posixpath.join(posixpath.dirname(GLOSSARY), file))
            text, names = text.rpartition(" See ")[0], plain(term).split(", ")
            yield Passage(page, anchor[1:], plain(term), text, names, "", japanese.split("、"))


def _figures(app: Sphinx, page: str) -> Iterator[Passage]:
    for cell in executed(app, page).cells:
        for kind, prefix in ("figure", "fig"), ("table", "table"):
            if number := (about := cell.metadata.get(kind, {})).get("number"):
                title = f"{kind.title()} {number}: {plain_markdown(about.title)}"
                names = [f"{word} {number}" for word in WORDS[kind]]
                anchor, text = pages.anchor(prefix, number), plain_markdown(about.caption)
                yield Passage(page, anchor, title, text, names, number)


def _equations(page: str, doctree: nodes.document) -> Iterator[Passage]:
    for equation in doctree.findall(nodes.math_block):
        if number := equation.get("number"):
            before = equation.previous_sibling()
            lead = plain(before).rpartition(". ")[2] if isinstance(before, nodes.paragraph) else ""
            names = [f"{word} {number}" for word in WORDS["equation"]]
            text = f"{lead} {plain(equation)}".strip()
            yield Passage(page, equation["ids"][0], f"Equation ({number})", text, names, number)


def _api(page: str, doctree: nodes.document) -> Iterator[Passage]:
    for signature in doctree.findall(addnodes.desc_signature):
        if signature["ids"]:
            name = signature["fullname"]
            text = " ".join(map(plain, _own(signature.parent[-1], PROSE)))
            names, short = [f"isl.{name}", f"islr_helpers.{name}", name], name.rpartition(".")[2]
            yield Passage(page, signature["ids"][0], f"isl.{name}", text, names, short)


def _section(page: str, section: nodes.section) -> Passage:
    prose, code, hidden = [], [], False
    for node in _own(section, (*PROSE, nodes.raw, nodes.literal_block)):
        if isinstance(node, nodes.raw):  # An excerpt must not give an answer away.
            hidden = bool(SPOILER.search(node.astext())) or (
                hidden and "</details>" not in node.astext()
            )
        elif not hidden and isinstance(node, PROSE):
            prose.append(plain(node))
        elif not hidden:
            code += re.findall(r"([A-Za-z]\w{3,})\(", node.astext())
    title, calls = plain(section[0]), " ".join(dict.fromkeys(code))
    label = re.findall(r"^\w+ \d\w*(?=:)", title)  # Such as "Task 4B".
    return Passage(page, section["ids"][0], title, " ".join(prose), label, code=calls)


def _own(parent: nodes.Node, kinds: tuple[type, ...]) -> Iterator[nodes.Node]:
    """The nodes of these kinds, but for those in a passage of their own or in folded code."""
    for node in parent.children:
        if isinstance(node, kinds):
            yield node
        elif isinstance(node, nodes.section | addnodes.desc):
            continue
        elif isinstance(node, nodes.Element) and "tag_hide-input" not in node["classes"]:
            yield from _own(node, kinds)
