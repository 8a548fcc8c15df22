"""Lay a figure out once, and record each of its frames in that layout."""

import base64
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import lru_cache
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from .vectors import BITMAP_DPI, POINTS_PER_INCH, Recording

Rearrange = Callable[[Figure], AbstractContextManager]

# The book's build adds a layout for phones, and its preview asks for a PNG of every film.
LAYOUTS: dict[str, Rearrange] = {"wide": nullcontext}
FORMATS: set[str] = set()

_MARGIN = 0.06  # Inches.
_NO_LAYOUT: Any = {"figure.constrained_layout.use": False, "figure.autolayout": False}


class Film:
    """The frames of a figure in one layout.

    `crop` trims the blank margins of the first frame, and `formats` saves it as files.
    """

    def __init__(self, layout: str, *, crop: bool = False, formats: Iterable[str] = ()) -> None:
        self._layout, self._crop, self._formats = layout, crop, FORMATS.union(formats)
        self._recording: Recording | None = None
        self._places: dict[tuple[int, ...], list[Bbox]] = {}
        self._files: dict[str, str] = {}

    def add(self, fig: Figure) -> None:
        """Record a frame, and leave the figure as it was."""
        with _restoring(fig), LAYOUTS[self._layout](fig), _remembering_ticks(fig):
            if self._recording:
                fig.set_size_inches(self._recording.inches, forward=False)
            self._place_axes(fig)
            self._recording = self._recording or self._begin(fig)
            fig.set_dpi(POINTS_PER_INCH)
            self._recording.add(fig)

    def finish(self) -> dict[str, Any]:
        """The finished recording, and the `files` of its first frame in base 64."""
        assert self._recording
        return self._recording.finish() | {"files": self._files}

    def _place_axes(self, fig: Figure) -> None:
        """Frames share a layout, so that axes do not jump, unless their titles need more room."""
        titles = [ax.get_title(side) for ax in fig.axes for side in ("left", "center", "right")]
        shape = tuple(len(title.splitlines()) for title in [*titles, fig.get_suptitle()])
        if shape not in self._places or fig.subfigs:
            FigureCanvasAgg(fig)
            fig.set_dpi(BITMAP_DPI)
            if engine := fig.get_layout_engine():
                engine.execute(fig)
            self._places[shape] = [ax.get_position(original=True) for ax in fig.axes]
        fig.set_layout_engine("none")
        for ax, place in zip(fig.axes, self._places[shape], strict=True):
            ax.set_position(place)

    def _begin(self, fig: Figure) -> Recording:
        if any(ax.name == "3d" for ax in fig.axes):
            fig.draw_without_rendering()  # Only drawing puts their labels in place.
        inked, page = fig.get_tightbbox(), fig.bbox_inches.frozen()
        view = inked.padded(_MARGIN) if self._crop else Bbox.union([inked, page])
        for form in sorted(self._formats):
            file = io.BytesIO()
            with rc_context(_NO_LAYOUT):
                fig.set_layout_engine(None)  # With "none", saving would draw the figure twice.
                fig.savefig(file, format=form, dpi=BITMAP_DPI, bbox_inches=view, facecolor="white")
            self._files[form] = base64.b64encode(file.getvalue()).decode()
        return Recording((page.width, page.height), view)


@contextmanager
def _restoring(fig: Figure) -> Iterator[None]:
    with ExitStack() as undo:
        undo.callback(fig.set_canvas, fig.canvas)
        undo.callback(fig.set_dpi, fig.dpi)
        undo.callback(fig.set_size_inches, fig.get_figwidth(), fig.get_figheight(), forward=False)
        undo.callback(fig.set_layout_engine, fig.get_layout_engine() or "none")
        for ax in fig.axes:
            undo.callback(ax.set_in_layout, ax.get_in_layout())
            undo.callback(ax.set_position, ax.get_position(original=True))
        yield


@contextmanager
def _remembering_ticks(fig: Figure) -> Iterator[None]:
    """matplotlib works an axis's ticks out again whenever it measures anything near them."""
    with ExitStack() as undo:
        for ax in fig.axes:
            for axis in (ax.xaxis, ax.yaxis) if ax.name == "rectilinear" else ():
                _remember_ticks(axis)
                undo.callback(delattr, axis, "_update_ticks")
        yield


def _remember_ticks(axis: Any) -> None:
    update = axis._update_ticks
    ticks = lru_cache(maxsize=1)(lambda *size_and_limits: update())
    axis._update_ticks = lambda: ticks(*axis.axes.bbox.size, *axis.axes.viewLim.bounds)
