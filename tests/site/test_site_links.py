"""A link that means a passage lands on it. docs/authoring.md says how to write one."""

from urllib.parse import urljoin

from tools.site.anchors import GLOSSARY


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
