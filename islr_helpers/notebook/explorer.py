"""A slider over pictures drawn in advance, which therefore needs no running kernel."""

from __future__ import annotations

import base64
import io
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape
from numbers import Real
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL.Image import Image

_DPI = 110
_BLOCK = 16  # WebP stores a picture in blocks of this many pixels a side.

# Inline handlers and styles need no ids, and work alike on the site and in JupyterLab.
# Each frame holds only what differs from the starting frame, which shows through from behind.
# The slider starts disabled, so that it never looks alive where scripts do not run. The
# picture enables it on loading, and so must come after it in the markup.
# Without data-lm-suppress-shortcuts, JupyterLab takes the arrow keys for itself.
_HTML = """\
<div class="explorer mathjax_ignore" role="group" aria-label="Explorer: {label}" \
style="display:flex;flex-direction:column;max-width:{width}px">
<label style="display:block;margin-top:.5em">{label}: \
<strong class="explorer-value" aria-hidden="true">{shown}</strong>
<input type="range" min="0" max="{last}" value="{start}" aria-valuetext="{shown}" \
autocomplete="off" data-lm-suppress-shortcuts="true" disabled \
style="display:block;width:100%;height:2.5em;margin:0;accent-color:#0072B2" \
data-frames="{frames}" data-texts="{texts}" oninput="
this.slides ??= this.dataset.frames.split(' ');
const box = this.closest('.explorer'), text = JSON.parse(this.dataset.texts)[this.value];
const img = box.querySelector('img');
img.style.backgroundImage ||= `url(${{this.slides[this.defaultValue]}})`;
img.src = this.slides[this.value];
box.querySelector('.explorer-value').textContent = text;
this.setAttribute('aria-valuetext', text);"></label>
<p class="explorer-hint">{hint}</p>
<img src="{first}" alt="{alt}" width="{width}" height="{height}" \
style="order:-1;width:100%;height:auto;background-size:100% 100%" \
onload="this.parentNode.querySelector('input').disabled = false">
</div>"""


@dataclass(frozen=True)
class Explorer:
    """What `explorer` returns. A notebook shows it when it is the last value of a cell."""

    label: str
    texts: list[str]
    html: str = field(repr=False)

    def __repr__(self) -> str:
        return f"Explorer: {self.label} from {self.texts[0]} to {self.texts[-1]}"

    def _repr_html_(self) -> str:
        return self.html


def explorer(
    draw: Callable[[Any], Figure],
    values: Iterable[Any],
    *,
    label: str,
    hint: str,
    alt: str,
    text: Callable[[Any], str] | None = None,
    start: Any = None,
) -> Explorer:
    """Draw one picture for each value, and return a slider over the pictures.

    Parameters
    ----------
    draw : callable
        ``draw(value)`` returns a matplotlib figure: a new one each time, or, which is
        quicker, the same one updated. All frames take the layout of the starting frame.
    values : iterable
        The slider's stops, from left to right. About 25 keep a page light.
    label : str
        What the slider changes. Like all the text here it is plain: write λ, not LaTeX.
    hint : str
        What the reader should try.
    alt : str
        A description of the picture, for readers who cannot see it.
    text : callable, optional
        ``text(value)`` is shown beside the label. By default, four significant digits.
    start : optional
        The value shown first, and where scripts do not run. A number goes to the nearest
        stop. By default, the first value.

    Returns
    -------
    Explorer
        Shown as a slider when it is the last value of a notebook cell.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import islr_helpers as isl
    >>> def draw(slope):
    ...     fig, ax = plt.subplots(figsize=(4, 3))
    ...     ax.plot([0, 1], [0, slope])
    ...     ax.set_ylim(0, 3)
    ...     return fig
    >>> isl.explorer(draw, [1, 2, 3], label="Slope", hint="Drag right.", alt="A rising line.")
    Explorer: Slope from 1 to 3
    """
    stops = list(values)
    if len(stops) < 2:
        raise ValueError(f"A slider needs at least two values, but got {len(stops)}.")
    first = _position(start, stops)
    texts = [str((text or _plain)(value)) for value in stops]
    frames, (width, height) = _draw_frames(draw, stops, first)
    html = _HTML.format(
        label=escape(label),
        hint=escape(hint),
        alt=escape(alt),
        shown=escape(texts[first]),
        texts=escape(json.dumps(texts)),
        frames=" ".join(frames),
        first=frames[first],
        start=first,
        last=len(stops) - 1,
        width=round(width * 100 / _DPI),
        height=round(height * 100 / _DPI),
    )
    return Explorer(label, texts, html)


def _plain(value: Any) -> str:
    if not isinstance(value, Real):
        return str(value)
    number = float(value)
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def _position(start: Any, stops: list[Any]) -> int:
    if start is None:
        return 0
    if all(isinstance(value, Real) for value in [start, *stops]):
        return min(range(len(stops)), key=lambda i: abs(float(stops[i]) - float(start)))
    if start not in stops:
        raise ValueError(f"start={start!r} is not one of the values.")
    return stops.index(start)


def _draw_frames(
    draw: Callable[[Any], Figure], stops: list[Any], first: int
) -> tuple[list[str], tuple[int, int]]:
    """Each frame as a data URI, and their common size in pixels."""
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    frames = [""] * len(stops)
    for i in [first, *range(first), *range(first + 1, len(stops))]:
        fig = draw(stops[i])
        if not isinstance(fig, Figure):
            raise TypeError(f"draw must end with `return fig`, but returned {type(fig).__name__}.")
        plt.close(fig)  # Or the notebook would show every frame. It can still be drawn on.
        if i == first:
            inches = fig.get_size_inches()
            base = _render(fig)
            frames[i] = _encode(base)
            boxes = [ax.get_position(original=True) for ax in fig.axes]
            continue
        fig.set_size_inches(*inches)
        # One layout for all frames stops the axes from jumping, and halves the drawing time.
        if len(fig.axes) == len(boxes) and not fig.subfigs:
            fig.set_layout_engine("none")
            for ax, box in zip(fig.axes, boxes, strict=True):
                ax.set_position(box)
        frames[i] = _encode(_changes(_render(fig), base))
    return frames, base.size


def _render(fig: Figure) -> Image:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL.Image import frombuffer

    canvas = FigureCanvasAgg(fig)
    fig.set_dpi(_DPI)
    fig.set_facecolor("white")
    canvas.draw()
    return frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")


def _changes(image: Image, base: Image) -> Image:
    """`image`, transparent in the blocks where it equals `base`."""
    from PIL import ImageChops, ImageFilter
    from PIL.Image import Resampling

    opaque = [0] + [255] * 255
    changed = ImageChops.difference(image, base).point(opaque * 3).convert("L").point(opaque)
    # A margin round each change keeps the seams invisible when a browser scales the picture.
    blocks = changed.filter(ImageFilter.BoxBlur(3)).point(opaque).reduce(_BLOCK).point(opaque)
    mask = blocks.resize((blocks.width * _BLOCK, blocks.height * _BLOCK), Resampling.NEAREST)
    image.putalpha(mask.crop((0, 0, *image.size)))
    return image


def _encode(image: Image) -> str:
    file = io.BytesIO()
    image.save(file, "WEBP", quality=65, method=2)
    return "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()
