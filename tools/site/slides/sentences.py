"""Cut a paragraph of HTML into sentences, leaving its formulas and other markup whole."""

import re
from dataclasses import dataclass
from html import escape
from itertools import pairwise, takewhile

from bs4 import Tag

_END = re.compile(r"[.?!][)”’]?$")
_GAP = re.compile(r"(?<=[.?!)”’])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bal\.)(?=\s+(?![a-z\s]))")

_POINTS_BACK = re.compile(
    r"(This|That|These|Those|It|Its|They|Their|Such|So|But|Then|Here)\b|.*\bcall (this|that|it)\b"
)


@dataclass
class Sentence:
    html: str = ""
    text: str = ""  # With one letter in place of each formula.

    @property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def is_finished(self) -> bool:
        return bool(_END.search(self.text.rstrip()))

    @property
    def continues(self) -> bool:
        """Whether it began before its paragraph did, as in "where n is ..."."""
        return self.text.lstrip()[:1].islower()

    @property
    def defines(self) -> bool:
        """A lesson sets a term in bold where it defines it."""
        return "<strong" in self.html

    @property
    def explains(self) -> bool:
        """Whether, after an equation, it is likely to be about that equation."""
        return self.continues or self.defines or 'class="math' in self.html


def sentences(paragraph: Tag) -> list[Sentence]:
    found = [Sentence()]
    for child in paragraph.children:
        if isinstance(child, Tag):
            parts = [(str(child), "X" if has_class(child, "math") else child.text)]
        else:
            # A gap may follow a bold sentence, whose full stop is not in this text.
            last = found[-1].text[-1:]
            first, *rest = _GAP.split(last + child.text)
            parts = [(escape(text, quote=False), text) for text in [first[len(last) :], *rest]]
        for place, (html, text) in enumerate(parts):
            if place and found[-1].is_finished:
                found.append(Sentence())
            found[-1].html += html
            found[-1].text += text
    return [sentence for sentence in found if sentence.words]


def ending(paragraph: Tag, words: int) -> list[Sentence]:
    """Its last sentence, and as many before it as fit in this many words."""
    kept = sentences(paragraph)
    while len(kept) > 1 and sum(sentence.words for sentence in kept) > words:
        del kept[0]
    return kept


def explanation(paragraph: Tag, words: int) -> list[Sentence]:
    """Its first sentences, for as long as they explain the equation above and fit."""
    kept = list(takewhile(lambda each: each.explains and each.is_finished, sentences(paragraph)))
    while sum(each.words for each in kept) > words and not kept[-1].continues:
        del kept[-1]
    return kept


def definitions(paragraph: Tag) -> list[list[Sentence]]:
    """Each sentence that defines a term, after the one before it if it leans on that."""
    found: list[list[Sentence]] = []
    for before, sentence in pairwise([Sentence(), *sentences(paragraph)]):
        if not sentence.defines or not sentence.is_finished or sentence.continues:
            continue
        if not before.words or not _POINTS_BACK.match(" ".join(sentence.text.split())):
            found.append([sentence])
        elif found and found[-1][-1] is before:
            found[-1].append(sentence)
        else:
            found.append([sentence] if before.continues else [before, sentence])
    return found


def as_paragraph(parts: list[Sentence]) -> str:
    return f"<p>{''.join(part.html for part in parts).strip()}</p>" if parts else ""


def has_class(element: Tag, name: str) -> bool:
    return name in element.get_attribute_list("class")
