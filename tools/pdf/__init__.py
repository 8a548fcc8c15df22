"""Join the built pages into one document, and print it with Chromium."""

from pathlib import Path

import yaml
from pypdf import PdfReader

from tools import pages
from tools.address import site_url
from tools.browser import chromium, serve, wait_for_fonts
from tools.site.downloads import offer_pdf

PDF = pages.BUILD / "islr-companion.pdf"
FOOTER = '<p class="pageNumber" style="width:100%;text-align:center;font:9px sans-serif"></p>'
NUMBER_CONTENTS = """numbers => document.querySelectorAll('.contents a').forEach(
    link => link.dataset.page = numbers[link.hash.slice(1)])"""


def print_book() -> None:
    toc = yaml.safe_load(Path("_toc.yml").read_text(encoding="utf-8"))
    with serve(pages.HTML) as site, chromium() as browser:
        tab = browser.new_page(color_scheme="light")
        tab.set_default_timeout(0)
        tab.goto(f"{site}{toc['root']}.html")  # It lends its styles.
        tab.add_style_tag(path=Path(__file__).with_name("pdf.css"))
        script = Path(__file__).with_name("pdf.js").read_text(encoding="utf-8")
        tab.evaluate(script, {"toc": toc, "site": site, "published": site_url()})
        wait_for_fonts(tab)

        def print_pdf() -> None:
            tab.pdf(
                path=PDF,
                scale=0.85,
                prefer_css_page_size=True,
                print_background=True,
                display_header_footer=True,
                header_template="<p></p>",
                footer_template=FOOTER,
                outline=True,
                tagged=True,
            )

        # Only a first printing can tell on which page each chapter starts.
        print_pdf()
        tab.evaluate(NUMBER_CONTENTS, _page_numbers())
        print_pdf()
    offer_pdf(PDF, pages.HTML)
    print(f"The PDF is at {PDF}, and the built site now offers it")


def _page_numbers() -> dict[str, int]:
    reader = PdfReader(PDF)
    return {
        name.lstrip("/"): (reader.get_destination_page_number(place) or 0) + 1
        for name, place in reader.named_destinations.items()
    }
