"""What search is given to rank. tests/browser/test_search.py tries the ranking."""

import gzip
import json
import re

import pytest

from tools import pages
from tools.site.plain import plain_markdown, plain_tex
from tools.site.search import INDEX


@pytest.fixture(scope="module")
def passages():
    script = (pages.HTML / INDEX).read_text("utf-8")
    return json.loads(script[script.index("[") : script.rindex(";")])


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\text{RSS} + \lambda \sum_{j=1}^p \beta_j^2", "RSS + λ ∑[j=1]ᵖ βⱼ²"),
        (r"\frac1n \bigl(y_0 - \hat f(x_0)\bigr)^2", "1/n (y₀ - f̂(x₀))²"),
        (r"\frac{\text{RSS}/n}{n - d}", "(RSS/n)/(n - d)"),
        (r"\begin{aligned} a &= 2{,}048 \\ &\le X^\top y \end{aligned}", "a = 2,048 ≤ Xᵀ y"),
        (r"\frac{a", "a/"),
    ],
)
def test_a_formula_reads_as_text(tex, text):
    assert plain_tex(tex) == text


def test_a_caption_reads_as_text():
    caption = "As in [(6.5)](#eq-6-5), `Limit` *shrinks*\nas $\\lambda$ grows."
    assert plain_markdown(caption) == "As in (6.5), Limit shrinks as λ grows."


def test_no_passage_shows_tex_or_markup(passages):
    raw = re.compile(r".{0,30}(\\[a-z]{3}|[_^]\{|\$\$|<!--|</\w+>|\]\()")
    shown = [f"{passage['title']} {passage.get('text', '')}" for passage in passages]
    assert [found[0] for text in shown if (found := raw.search(text))] == []


def test_every_page_has_passages_and_each_has_its_anchor(passages, article):
    assert {passage["page"] for passage in passages} == set(pages.all_pages())
    present = {page: {e["id"] for e in article(page).select("[id]")} for page in pages.all_pages()}
    assert [p["title"] for p in passages if p.get("anchor") not in present[p["page"]]] == []


def test_no_excerpt_can_give_away_an_answer(passages, everywhere):
    searched = " ".join(passage.get("text", "") for passage in passages if "names" not in passage)
    answers = [
        max((" ".join(text.split()) for text in answer.find("p").strings), key=len)
        for _, answer in everywhere("details")
        if answer.summary.text in ("Answer", "Solution") and answer.select(":scope > p")
    ]
    telling = [answer for answer in answers if len(answer) > 60]
    assert len(telling) > 30
    assert [answer for answer in telling if answer in searched] == []


def test_the_index_loads_within_a_second_on_a_slow_line():
    assert len(gzip.compress((pages.HTML / INDEX).read_bytes())) < 1_500_000 / 8
