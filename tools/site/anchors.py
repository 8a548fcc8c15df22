"""Make links land on a passage: a heading, or the bold words where a page defines a term."""

import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish
from sphinx.transforms.post_transforms import SphinxPostTransform

from .plain import plain

GLOSSARY = "book/reference/glossary"
LONGEST_TERM = 5  # In words. Longer bold text is a point, not a term.

Stems = tuple[str, ...]
_stem = SearchEnglish({}).stem


def stems(text: str) -> Stems:
    """The words without their endings, so that "Centring" is the same term as "centre"."""
    words = re.findall(r"[^\W\d_]\w*", normalize("NFKC", text).lower())
    return tuple(_stem(word) for word in words if word not in ("a", "an", "the"))


def anchor_passages(app: Sphinx, doctree: nodes.document) -> None:
    """Give an id to the first bold use of each term, and let `page.md#id` reach any of them."""
    about = app.env.metadata[app.env.docname]
    slugs, terms = about.setdefault("myst_slugs", {}), about.setdefault("terms", {})
    # MyST drops the punctuation from a heading's anchor, where the address bar shows a hyphen.
    slugs |= {heading[1]: heading for heading in slugs.values()}
    # Bold that ends in a full stop opens a point, so it defines a term only if nothing else does.
    for bold in sorted(doctree.findall(nodes.strong), key=lambda bold: plain(bold).endswith(".")):
        term, name = stems(plain(bold)), nodes.make_id(f"term-{plain(bold)}")
        if 0 < len(term) <= LONGEST_TERM and term not in terms and name not in slugs:
            terms[term], slugs[name] = name, (bold.line, name, plain(bold))
            bold["ids"].append(name)


class AimLinks(SphinxPostTransform):
    """Point a link that names only a page at that page's definition of the link's term."""

    default_priority = 8  # Before MyST resolves it.

    def run(self, **_: Any) -> None:
        here = self.env.docname
        for link in self.document.findall(pending_xref):
            kind, target = (link["reftype"], link["refdomain"]), link["reftarget"]
            if kind == ("myst", None) and target in self.env.metadata[here]["myst_slugs"]:
                # MyST looked for this `#id` before `anchor_passages` had added it.
                link.attributes |= {"refdomain": "doc", "reftarget": here, "reftargetid": target}
            elif kind == ("myst", "doc") and target in self.env.titles and not link["reftargetid"]:
                link["reftargetid"] = self._passage(link, target)

    def _passage(self, link: pending_xref, page: str) -> str | None:
        about, words = self.env.metadata[page], stems(plain(link))
        if self.env.docname == GLOSSARY and isinstance(link.parent.parent, nodes.definition):
            names = plain(link.parent.parent.parent[0]).split(", ")
            return next(_definitions(about, list(map(stems, names))), None)
        means_the_page = set(words) <= set(stems(plain(self.env.titles[page])))
        return None if means_the_page else about["terms"].get(words)


def _definitions(about: dict[str, Any], names: list[Stems]) -> Iterator[str]:
    """The anchors on a page that may define a glossary entry, likeliest first."""
    yield from (about["terms"][name] for name in names if name in about["terms"])
    for bold, anchor in about["terms"].items():
        # "Greedy" defines "greedy search", and "k-fold cross-validation" "cross-validation".
        if any(name[: len(bold)] == bold or bold[-len(name) :] == name for name in names):
            yield anchor
    for _, anchor, heading in about["myst_slugs"].values():
        if any(set(name) <= set(stems(heading)) for name in names):
            yield anchor
