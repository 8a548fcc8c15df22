"""Record many frames of a figure as SVG, keeping each piece that they share only once."""

import base64
import io
import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, partialmethod
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxBase, Transform, TransformedPath
from PIL import Image

POINTS_PER_INCH = 72
BITMAP_DPI = 200
_PIXELS_PER_INCH = 100
_MOST_SHAPES = 600  # A mesh or a cloud of more shapes than this is lighter as a bitmap.
_SETTINGS: Any = {"svg.fonttype": "path", "svg.hashsalt": "islr", "svg.image_inline": True}
_DEFINITIONS = re.compile(r"<defs>(.*?)</defs>", re.DOTALL)
# A mesh repeats one style for every cell. Each of these properties can be inherited from a group.
_INHERITED = r'(?:(?:fill|stroke)(?:-opacity|-width)?: [^;"]*(?:; )?)*'
_ALIKE = re.compile(
    rf'<path d="[^"]*"( clip-path="[^"]*" style="{_INHERITED}")/>(?:<path d="[^"]*"\1/>)+'
)


class Recording:
    """Frames of one size, in inches, of which the part `view` is shown."""

    def __init__(self, inches: tuple[float, float], view: Bbox) -> None:
        self.inches, self.view = inches, view
        self._frames: list[list[int]] = []
        self._renderer = _Pieces(*inches)
        self._axes_seen: dict[Hashable, list[int]] = {}
        self._boxes_seen: dict[Hashable, Bbox | None] = {}
        self._mixed: MixedModeRenderer | None = None

    def add(self, fig: Figure) -> None:
        """Record the figure as it stands. It must be laid out, at 72 dots to the inch."""
        # Text is measured afresh for each new renderer, so one serves while the figure lasts.
        if self._mixed is None or self._mixed.figure is not fig:
            self._mixed = MixedModeRenderer(fig, *self.inches, BITMAP_DPI, self._renderer)
        self._frames.append([])
        self._renderer.drawn = self._frames[-1]
        with rc_context(_SETTINGS), self._shortcuts(fig):
            fig.draw(self._mixed)  # type: ignore[arg-type]

    def finish(self) -> dict[str, Any]:
        """The size in pixels, and the SVG: `head`, a frame's `pieces` in order, then `</svg>`."""
        with rc_context(_SETTINGS):
            definitions = self._renderer.definitions()
        left, bottom, width, height = np.multiply(self.view.bounds, POINTS_PER_INCH)
        top = self.inches[1] * POINTS_PER_INCH - bottom - height
        size = [round(inches * _PIXELS_PER_INCH) for inches in self.view.size]
        head = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{size[0]}" height="{size[1]}" '
            f'viewBox="{left:.1f} {top:.1f} {width:.1f} {height:.1f}" style="background:#fff">'
            f"<defs>{definitions}</defs>"
        )
        pieces = self._renderer.pieces
        return {"size": size, "head": head, "pieces": pieces, "frames": self._frames}

    @contextmanager
    def _shortcuts(self, fig: Figure) -> Iterator[None]:
        """Ticks take most of a figure's drawing time, so an axis is drawn once for each look."""
        with ExitStack() as undo:
            for ax in fig.axes:
                for collection in ax.collections:
                    if _shapes(collection) > _MOST_SHAPES and not collection.get_rasterized():
                        collection.set_rasterized(True)
                        undo.callback(collection.set_rasterized, False)
                for axis in (ax.xaxis, ax.yaxis) if ax.name == "rectilinear" else ():
                    look = _look(axis)
                    for name, cached in ("draw", self._draw), ("get_tightbbox", self._measure):
                        setattr(axis, name, partial(cached, look, getattr(axis, name)))
                        undo.callback(delattr, axis, name)
            yield

    def _draw(self, look: Hashable, draw: Callable, renderer: Any) -> None:
        drawn = self._renderer.drawn
        if look in self._axes_seen:
            drawn += self._axes_seen[look]
        else:
            before = len(drawn)
            draw(renderer)
            self._axes_seen[look] = drawn[before:]

    def _measure(self, look: Hashable, measure: Callable, *args: Any) -> Bbox | None:
        if look not in self._boxes_seen:
            self._boxes_seen[look] = measure(*args)
        return self._boxes_seen[look]


def svg(recording: dict[str, Any], frame: int = 0) -> str:
    """One frame of a finished recording."""
    pieces = (recording["pieces"][piece] for piece in recording["frames"][frame])
    return f"{recording['head']}{''.join(pieces)}</svg>"


def _shapes(collection: Collection) -> int:
    if isinstance(collection, QuadMesh):
        return np.size(collection.get_coordinates()) // 2
    return max(len(collection.get_paths()), np.size(collection.get_offsets()) // 2)


def _look(axis: Any) -> Hashable:
    """All that decides how an axis is drawn."""
    ax = axis.axes
    look = [type(axis), axis.get_visible(), axis.get_scale(), axis.get_label_position()]
    look += [ax.bbox, ax.viewLim.bounds, ax.get_aspect(), axis.labelpad]
    look += [spine.get_position() for name, spine in ax.spines.items() if name != "outline"]
    labels = [axis.label]
    for which in ("major", "minor"):
        ticker, ticks = getattr(axis, which), getattr(axis, f"{which}Ticks")
        places = ticker.locator()
        look += [places, ticker.formatter.format_ticks(places), axis.get_tick_params(which)]
        labels += [tick.label1 for tick in ticks[: len(places)]]
    styles = [
        (text.get_color(), text.get_fontproperties(), text.get_rotation(), text.get_visible())
        for text in labels
    ]
    return _frozen([look, axis.label.get_text(), styles])


def _frozen(value: Any) -> Hashable:
    """A key that is equal for values that draw alike."""
    match value:
        case None | str() | float() | int():
            return value
        case list() | tuple():
            return tuple(map(_frozen, value))
        case np.ma.MaskedArray():
            return _frozen([value.data, np.ma.getmaskarray(value)])
        case np.ndarray():
            return value.shape, value.tobytes()
        case dict():
            return _frozen(sorted(value.items()))
        case GraphicsContextBase():
            return _frozen(list(vars(value).values()))
        case Path():
            return _frozen([value.vertices, value.codes])
        case TransformedPath():
            return _frozen(value.get_transformed_path_and_affine())
        case BboxBase():
            return value.get_points().round(3).tobytes()
        case Transform():
            return value.get_matrix().tobytes()
        case FontProperties():
            return hash(value)
        case Text():  # Passed beside its string, place and font, which say it all.
            return None
    return value if isinstance(value, Hashable) else object()


class _Pieces(RendererSVG):
    """Turns each distinct drawing call into a numbered piece of SVG, and lists those drawn."""

    def __init__(self, width: float, height: float) -> None:
        self._file = io.StringIO()
        self._numbers: dict[Hashable, int] = {}
        self._defined: list[str] = []
        self._busy = False
        self.pieces: list[str] = []
        self.drawn: list[int] = []
        points = width * POINTS_PER_INCH, height * POINTS_PER_INCH
        super().__init__(*points, self._file, image_dpi=BITMAP_DPI)
        self._defined += _DEFINITIONS.findall(self._written())

    def definitions(self) -> str:
        self.finalize()
        return _compact("".join(self._defined + _DEFINITIONS.findall(self._written())), 2)

    def _written(self) -> str:
        text = self._file.getvalue()
        self._file.seek(0)
        self._file.truncate()
        return text

    def _record(self, method: str, *args: Any, **options: Any) -> None:
        draw = getattr(super(), method)
        if self._busy:  # One drawing method has called another.
            return draw(*args, **options)
        key = _frozen([method, args, options])
        if key not in self._numbers:
            self._busy = True
            draw(*args, **options)
            self._busy = False
            text = self._written()
            self._defined += _DEFINITIONS.findall(text)
            self._numbers[key] = len(self.pieces)
            self.pieces.append(_compact(_DEFINITIONS.sub("", text), 1))
        self.drawn.append(self._numbers[key])

    def _skip(self, *args: Any, **options: Any) -> None:
        """Groups only name the parts of a picture."""

    open_group = close_group = _skip
    draw_path: Any = partialmethod(_record, "draw_path")
    draw_markers: Any = partialmethod(_record, "draw_markers")
    draw_path_collection: Any = partialmethod(_record, "draw_path_collection")
    draw_gouraud_triangles: Any = partialmethod(_record, "draw_gouraud_triangles")
    draw_image: Any = partialmethod(_record, "draw_image")
    draw_text: Any = partialmethod(_record, "draw_text")
    draw_tex: Any = partialmethod(_record, "draw_tex")


def _compact(text: str, decimals: int) -> str:
    """The same SVG without needless digits, spaces and styles, and with its bitmaps as WebP."""

    def shorten(attribute: re.Match[str]) -> str:
        digits = re.sub(rf"(\.\d{{{decimals}}})\d+", r"\1", attribute[0])
        return re.sub(r"\s*([MLQCz])\s*", r"\1", digits)

    text = re.sub(r' [dxy]="[^"]*"', shorten, text)
    text = re.sub(r'data:image/png;base64,([^"]*)', _as_webp, text)
    text = re.sub(r">\s+<", "><", text).strip()
    return _ALIKE.sub(lambda run: f"<g{run[1]}>{run[0].replace(run[1], '')}</g>", text)


def _as_webp(png: re.Match[str]) -> str:
    image, file = Image.open(io.BytesIO(base64.b64decode(png[1]))), io.BytesIO()
    # An image with one pixel for each cell is enlarged by the browser, so must stay exact.
    image.save(file, "WEBP", quality=75, method=1, lossless=min(image.size) < BITMAP_DPI)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
