"""Small pieces of HTML that several parts of the extension share."""

from html import escape

KINDS = {
    "exact": "The textbook's data or formula, so the curves coincide with the printed ones",
    "same set-up": "The textbook's data or true function, with our own random draw or split",
    "stand-in": "The textbook's data or set-up is not available; ours is simulated to behave alike",
    "diagram": "No data",
}


def badge(kind: str) -> str:
    name = kind.replace(" ", "-")
    return f'<span class="kind kind-{name}" title="{escape(KINDS[kind])}">{kind}</span>'


def to_root(docname: str) -> str:
    return "../" * docname.count("/")
