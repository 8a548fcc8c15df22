"""Write a cell's plot to the site's `figures` folder."""

import base64
import io
from html import escape
from pathlib import Path

from PIL import Image


def write_picture(data: dict[str, str], stem: Path, root: str, alt: str, *, numbered: bool) -> str:
    """Write the files, and return the HTML of a light copy that links to the full-size PNG."""
    png = base64.b64decode(data["image/png"])
    stem.parent.mkdir(exist_ok=True)
    stem.with_suffix(".png").write_bytes(png)
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.save(stem.with_suffix(".webp"), quality=82, method=2)
    # Plots are drawn at twice the screen's resolution.
    size = f'width="{image.width // 2}" height="{image.height // 2}"'
    if numbered:
        stem.with_suffix(".svg").write_text(data["image/svg+xml"], encoding="utf-8")
        image.thumbnail((560, 400))
        image.save(f"{stem}-small.webp", quality=82, method=2)
    url = f"{root}figures/{stem.name}"
    return (
        f'<a class="picture" href="{url}.png" title="Open at full size">'
        f'<img src="{url}.webp" alt="{escape(" ".join(alt.split()))}" {size}></a>'
    )
