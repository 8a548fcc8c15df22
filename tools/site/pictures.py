"""Write a cell's plot or explorer to the site's `figures` folder, in both layouts."""

import base64
from html import escape
from pathlib import Path
from typing import Any

from PIL import Image
from sphinx.application import Sphinx
from sphinx.config import Config

from islr_helpers.notebook import explorer
from islr_helpers.notebook.vectors import svg

# In a narrower window, the labels of a wide figure would be under 10 pixels.
PHONE = "screen and (max-width: 719px)"


def add_explorer_files(app: Sphinx, config: Config) -> None:
    """The site runs the same script as a notebook does."""
    config.html_static_path += [str(explorer.SCRIPT), str(explorer.STYLE)]
    app.add_js_file(explorer.SCRIPT.name, loading_method="defer")
    app.add_css_file(explorer.STYLE.name)


def write_files(data: dict[str, Any], stem: Path) -> None:
    """`stem-wide.svg` and `stem-phone.svg` are shown, and `stem.png` and `stem.svg` offered."""
    stem.parent.mkdir(exist_ok=True)
    for layout, film in data["films"].items():
        Path(f"{stem}-{layout}.svg").write_text(svg(film, film.get("start", 0)), encoding="utf-8")
        if is_explorer(data):
            script = f"document.currentScript.film = {explorer.as_json(film)};"
            Path(f"{stem}-{layout}.js").write_text(script, encoding="utf-8")
        for form, content in film["files"].items():
            name = stem if layout == "wide" else f"{stem}-{layout}"
            Path(f"{name}.{form}").write_bytes(base64.b64decode(content))


def write_thumbnail(stem: Path) -> None:
    with Image.open(f"{stem}.png") as image:
        image.thumbnail((560, 400))
        image.convert("RGB").save(f"{stem}-small.webp", quality=82, method=2)


def is_explorer(data: dict[str, Any]) -> bool:
    return "controls" in data


def picture_html(data: dict[str, Any], url: str, alt: str) -> str:
    """The picture or the explorer whose files begin with `url`."""
    wide, phone = (
        'width="{}" height="{}"'.format(*data["films"][layout]["size"])
        for layout in ("wide", "phone")
    )
    alt = escape(" ".join(data.get("alt", alt).split()))
    picture = (
        f'<picture><source media="{PHONE}" srcset="{url}-phone.svg" {phone}>'
        f'<img loading="lazy" src="{url}-wide.svg" alt="{alt}" {wide}></picture>'
    )
    if is_explorer(data):
        films = f'data-wide="{url}-wide.js" data-phone="{url}-phone.js"'
        return explorer.markup(data["label"], picture, data["controls"], films)
    return f'<a class="picture" href="{url}-wide.svg" title="Open at full size">{picture}</a>'
