"""The gallery of figures, and the zip of them all."""

from html import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

from tools.pages import anchor

from .catalogue import Generated
from .markup import KINDS, badge, to_root


class Kinds(Generated):
    """`{figure-kinds}`: what each badge means."""

    def markdown(self) -> str:
        rows = [f"| {badge(kind)} | {meaning} |" for kind, meaning in KINDS.items()]
        return "\n".join(["| Kind | Meaning |", "|---|---|", *rows])


class Gallery(Generated):
    """`{gallery} 6`: a card for each figure of that chapter."""

    required_arguments = 1

    def markdown(self) -> str:
        root, cards = to_root(self.env.docname), {}
        for page, cell in self.cells():
            about = cell.metadata.get("figure", {})
            chapter, _, place = about.get("number", "").partition(".")
            if chapter != self.arguments[0]:
                continue
            file = f"{root}figures/{anchor('figure', about.number)}"
            alt = escape(" ".join(about.alt.split()))
            cards[int(place)] = (
                f'<li>\n<a href="{root}{page}.html#{anchor("fig", about.number)}">'
                f'<img src="{file}-small.webp" loading="lazy" alt="{alt}">'
                f'<span class="figure-number">Figure {about.number}</span></a>\n\n'
                f"{about.title}\n\n"
                f'<p class="figure-downloads">{badge(about.kind)} '
                f'<a href="{file}.svg" download>SVG</a> <a href="{file}.png" download>PNG</a></p>'
                "\n</li>"
            )
        return "\n".join(['<ul class="gallery">', *map(cards.__getitem__, sorted(cards)), "</ul>"])


def zip_figures(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    Path(app.outdir, "downloads").mkdir(exist_ok=True)
    with ZipFile(Path(app.outdir, "downloads/islr-figures.zip"), "w", ZIP_DEFLATED) as archive:
        for png in sorted(Path(app.outdir).glob("figures/figure-*[0-9].png")):
            for file in (png.with_suffix(".svg"), png):
                archive.write(file, f"islr-figures/{file.name}")
