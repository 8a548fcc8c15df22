"""A link that means a passage lands on it. docs/authoring.md says how to write one."""

import re
from urllib.parse import urljoin

from tools import pages
from tools.site.anchors import GLOSSARY, stems

LESSONS = [page for page in pages.all_pages() if re.match(r"book/(ch\d+|beyond)/", page)]


def follow(page, link):
    file, _, anchor = urljoin(f"{page}.html", link["href"]).partition("#")
    return file.removesuffix(".html"), anchor


def test_every_glossary_entry_leads_to_a_passage(article):
    entries = article(GLOSSARY).select("dd")
    assert len(entries) > 150
    adrift = [
        entry.find_previous("dt").text
        for entry in entries
        if not all(follow(GLOSSARY, link)[1] for link in entry.select("a"))
    ]
    assert adrift == [], "Put these terms in bold on the page that the glossary names"


def test_a_term_leads_to_its_bold_definition_whatever_its_ending(article):
    for term, bold in [("Standardising", "standardis"), ("Greedy search", "greedy")]:
        entry = article(GLOSSARY).find("dt", string=term).find_next("dd")
        page, anchor = follow(GLOSSARY, entry.a)
        assert bold in article(page).find("strong", id=anchor).text.lower()


def test_a_link_to_the_top_of_a_lesson_names_the_lesson(article):
    adrift = []
    for page in [*LESSONS, "book/reference/notation", "book/reference/numbers-dont-match"]:
        for link in article(page).select("a.reference.internal"):
            lesson, anchor = follow(page, link)
            if lesson in LESSONS and lesson != page and not anchor:
                title = stems(f"{article(lesson).h1.text} {lesson}")
                words = set(stems(link.text))
                if "lesson" not in words and not words <= set(title):
                    adrift.append(f"{page}: [{' '.join(link.text.split())}]({lesson})")
    assert not adrift, "\n".join(["These need an anchor, or words from the title:", *adrift])
