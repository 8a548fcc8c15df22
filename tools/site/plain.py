"""What a part of a page says, as plain text with no TeX."""

import re
from html import unescape

from docutils import nodes
from docutils.utils.math import tex2unichar as tex

SYMBOLS = tex.mathalpha | tex.mathbin | tex.mathrel | tex.mathord | tex.mathop
SYMBOLS |= {name: f" {name} " for name in ("log", "exp", "sin", "cos", "min", "max", "arg")}
SYMBOLS |= dict.fromkeys(("lvert", "rvert", "vert", "mid"), "|") | {"lVert": "‖", "rVert": "‖"}
SYMBOLS |= {"Pr": "Pr", "sqrt": "√", "top": "ᵀ", "dots": "…", "varepsilon": "ε", "phi": "φ"}
SYMBOLS |= {"quad": " ", "qquad": " ", "{": "(", "}": ")", "%": "%"}
ACCENTS = tex.mathaccent | {"widehat": tex.mathaccent["hat"]}
SCRIPTS = {
    "^": dict(zip("0123456789-+npᵀ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵖᵀ", strict=True)),
    "_": dict(zip("0123456789ijkmnp", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙₚ", strict=True)),
}
TOKEN = re.compile(r"\\[a-zA-Z]+|\\?.", re.DOTALL)


def plain(node: nodes.Node) -> str:
    return " ".join(_text(node).split())


def plain_markdown(text: str) -> str:
    """For captions, whose only markup is maths, links, emphasis and code."""
    text = re.sub(r"\$(.+?)\$", lambda formula: plain_tex(formula[1]), text, flags=re.DOTALL)
    return " ".join(re.sub(r"\[([^]]*)\]\([^)]*\)|[*`]", r"\1", text).split())


def plain_tex(formula: str) -> str:
    """A formula as one might type it in a message: good enough to recognise, not to study."""
    formula = re.sub(r"\\(begin|end)\{\w+\}|&|\\\\|\\[,;! ]", " ", formula)
    tokens, parts = TOKEN.findall(formula)[::-1], []
    while tokens:
        parts.append(_take(tokens))
    return " ".join("".join(parts).split())


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math | nodes.math_block):
        return plain_tex(node.astext())
    if isinstance(node, nodes.raw):
        return unescape(re.sub(r"<[^>]*>", "", node.astext().replace("<br>", " ")))
    return node.astext() if isinstance(node, nodes.Text) else "".join(map(_text, node.children))


def _take(tokens: list[str]) -> str:
    """Remove the next symbol or group, with its arguments, from the end of the list."""
    token = tokens.pop() if tokens else ""
    name = token.removeprefix("\\")
    if token == "{":
        parts = []
        while tokens and tokens[-1] != "}":
            parts.append(_take(tokens))
        del tokens[-1:]
        return "".join(parts)
    if token in SCRIPTS:
        script = _argument(tokens)
        if set(script) <= set(SCRIPTS[token]):
            return "".join(map(SCRIPTS[token].__getitem__, script))
        return f"[{script}]" if token == "_" else f"^{_bracket(script)}"
    if name == token:
        return token
    if name in ("frac", "tfrac", "dfrac"):
        return f"{_bracket(_argument(tokens))}/{_bracket(_argument(tokens))} "
    if name in ACCENTS:
        return _argument(tokens) + ACCENTS[name]
    return SYMBOLS.get(name, "")  # The rest set only a font or a size.


def _argument(tokens: list[str]) -> str:
    argument = ""
    while tokens and not argument:
        argument = _take(tokens).strip()
    return argument


def _bracket(text: str) -> str:
    return f"({text})" if re.search(r"[-+ /]", text) else text
