"""Name the equations and tables that a phone's reader has to scroll sideways."""

from playwright.sync_api import Page

from tools import pages
from tools.browser import PHONE, chromium, serve, unfold

FIND = """() => [...document.querySelectorAll('article :is(.katex-display, table)')].flatMap(it => {
    const isTable = it.matches('table'), box = isTable ? it.closest('.more-to-the-right') : it;
    const hidden = box ? box.scrollWidth - box.clientWidth : 0;
    const text = isTable ? [...it.rows[0].cells].map(cell => cell.innerText).join(' | ')
        : it.querySelector('annotation').textContent;
    const words = text.replace(/\\s+/g, ' ').trim().slice(0, 70);
    const name = `${isTable ? 'table' : 'equation'} in #${it.closest('[id]:not(table)').id}`;
    return hidden > 1 ? [`${name}, by ${hidden} px: ${words}`] : [];
})"""


def cut_on(tab: Page) -> list[str]:
    return tab.evaluate(FIND)


def report_cut(page: str | None) -> None:
    """In the last build of the book, or given a page, in its last `make page`."""
    names = [page.removesuffix(".md")] if page else pages.all_pages()
    folder = pages.preview_folder(names[0]) / "html" if page else pages.HTML
    if not (folder / f"{names[0]}.html").exists():
        raise pages.BuildError(f"First run `make {f'page PAGE={page}' if page else 'book'}`.")
    with serve(folder) as site, chromium() as browser:
        tab = browser.new_page(**PHONE)
        for name in names:
            tab.goto(f"{site}{name}.html")
            unfold(tab)
            print(f"{name}:", *cut_on(tab) or ["nothing is cut"], sep="\n  ")
