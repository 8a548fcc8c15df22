"""Cut the theme's icon fonts, of 270 kB, down to the icons that the book shows."""

from pathlib import Path

from fontTools.subset import Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

# For an icon that is not listed, a browser fetches the whole font.
ICONS = {
    "fa-brands-400": "github",
    "fa-solid-900": "angle-left angle-right arrow-up bars circle-half-stroke "
    "lightbulb list magnifying-glass moon pencil sun xmark",
}


def write_icon_fonts(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    static = Path(app.outdir, "_static")
    for name, icons in ICONS.items():
        with TTFont(static / f"vendor/fontawesome/webfonts/{name}.ttf") as font:
            subsetter = Subsetter()
            subsetter.populate(glyphs=icons.split())
            subsetter.subset(font)
            font.flavor = "woff"
            font.save(static / f"{name}.woff")
