"""Rearrange a finished figure for a phone: one column of panels, each with its own labels."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import is_math_text
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.gridspec import GridSpec
from matplotlib.legend import Legend
from matplotlib.offsetbox import VPacker
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import ScalarFormatter

from .vectors import POINTS_PER_INCH

# Shown 320 pixels wide, the smallest type is 10 pixels high.
WIDTH = 4.0  # Inches, like the other lengths here.
SMALLEST_TYPE = 9.0  # Points.
_PLOT_WIDTH = WIDTH - 0.75  # What the vertical axis and its label leave.
_TITLE_AND_AXIS = 0.75  # The height that they add to a panel.
_WORD = re.compile(r"(?:(?<!\\)\$.*?(?<!\\)\$|\S)+")  # A formula counts as one.


@contextmanager
def for_phone(fig: Figure) -> Iterator[None]:
    """Within this context the figure is `WIDTH` inches wide, and ready to be laid out."""
    with ExitStack() as undo:
        panels = _panels(fig)
        for ax, *_ in panels:
            _label_alone(undo, ax, [panel[0] for panel in panels])
        heights = [_height(panel[0], len(panels)) for panel in panels]
        height = sum(heights) or fig.get_figheight() * min(1, 1.2 * WIDTH / fig.get_figwidth())
        for ax in fig.axes:
            _fit_axes(undo, ax, min(heights, default=height))
        for text in fig.texts:
            _fit_text(undo, text, WIDTH - 0.2 if text.get_rotation() == 0 else height)
            height += _lines_high(text) if text.get_rotation() == 0 else 0
        for legend in fig.legends:
            height += _fit_legend(undo, legend, WIDTH - 0.2)
        if panels:
            column = GridSpec(
                len(panels), 1, fig, height_ratios=np.subtract(heights, _TITLE_AND_AXIS)
            )
            for row, panel in enumerate(panels):
                for ax in panel:
                    _change(undo, ax, "subplotspec", column[row])
        undo.callback(fig.set_size_inches, fig.get_figwidth(), fig.get_figheight(), forward=False)
        fig.set_size_inches(WIDTH, height, forward=False)
        yield


def _change(undo: ExitStack, artist: Any, name: str, value: Any) -> None:
    setter = getattr(artist, f"set_{name}")
    undo.callback(setter, getattr(artist, f"get_{name}")())
    setter(value)


def _panels(fig: Figure) -> list[list[Axes]]:
    """The axes of each cell of the grid (twins share a cell), in reading order."""
    cells: dict[Any, list[Axes]] = {}
    for ax in [] if fig.subfigs else fig.axes:
        if ax.get_visible() and (cell := ax.get_subplotspec()):
            cells.setdefault(cell, []).append(ax)

    def place(cell: Any) -> tuple[float, float]:
        box = cell.get_position(fig)
        return -round(box.y1, 2), box.x0

    return [cells[cell] for cell in sorted(cells, key=place)]


def _height(ax: Any, panels: int) -> float:
    """A panel's height in the column, with its title and its horizontal axis."""
    cell = ax.get_subplotspec()
    before = ax.figure.get_figheight() * len(cell.rowspan) / cell.get_gridspec().nrows
    if ax.name != "rectilinear":
        return min(before, 0.9 * WIDTH)
    if shape := ax.get_box_aspect():
        return min(before, _PLOT_WIDTH * shape + _TITLE_AND_AXIS)
    if ax.get_aspect() != "auto" and ax.get_adjustable() == "box":
        shape = ax.get_aspect() * ax.get_data_ratio()
        return min(before, _PLOT_WIDTH * shape + _TITLE_AND_AXIS)
    # Names up the side need all the height that they had.
    if panels == 1 or len(ax.get_yticks()) > 10:
        return max(before * 0.9, 2 * _TITLE_AND_AXIS)
    return float(np.clip(before, 2 * _TITLE_AND_AXIS, 2.8))


def _label_alone(undo: ExitStack, ax: Any, panels: list[Any]) -> None:
    """Give a panel the labels that it borrowed from others in its row or its column."""
    for name, across, span in (("x", "y", "colspan"), ("y", "x", "rowspan")):
        axis = getattr(ax, f"{name}axis")
        in_line = [
            other
            for other in panels
            if getattr(other.get_subplotspec(), span) == getattr(ax.get_subplotspec(), span)
        ]
        sharing = getattr(ax, f"get_shared_{name}_axes")().get_siblings(ax)
        shared = [getattr(other, f"{name}axis") for other in in_line if other in sharing]
        if not _has_tick_labels(axis) and any(map(_has_tick_labels, shared)):
            side = {"x": "labelbottom", "y": "labelleft"}[name]
            axis.set_tick_params(which="both", **{side: True})
            undo.callback(axis.set_tick_params, which="both", **{side: False})
            _change(undo, axis.get_offset_text(), "visible", True)
        # Without sharing, one label serves a whole line of panels only if they are alike.
        line = [getattr(other, f"{name}axis") for other in in_line]
        numeric = all(isinstance(each.get_major_formatter(), ScalarFormatter) for each in line)
        against = {getattr(other, f"get_{across}label")() for other in in_line} - {""}
        alike = line if numeric and len(against) <= 1 else shared
        labels = {each.get_label_text() for each in alike} - {""}
        if len(labels) == 1 and not axis.get_label_text():
            _change(undo, axis.label, "text", labels.pop())


def _has_tick_labels(axis: Axis) -> bool:
    tick = axis.majorTicks[0]
    return tick.label1.get_visible() or tick.label2.get_visible()


def _fit_axes(undo: ExitStack, ax: Any, height: float) -> None:
    notes = list(ax.texts)
    for child in ax.get_children():
        if isinstance(child, Text):  # Those that are not notes are titles.
            _fit_text(undo, child, np.inf if child in notes else _PLOT_WIDTH)
        elif isinstance(child, Legend):
            _fit_legend(undo, child, _PLOT_WIDTH)
        elif isinstance(child, Axes):
            _fit_axes(undo, child, height)
        elif isinstance(child, Axis):
            _fit_text(undo, child.label, height - 0.4 if child is ax.yaxis else _PLOT_WIDTH)
            if (size := float(child.majorTicks[0].label1.get_fontsize())) < SMALLEST_TYPE:
                child.set_tick_params(labelsize=SMALLEST_TYPE)
                undo.callback(child.set_tick_params, labelsize=size)


def _fit_text(undo: ExitStack, text: Text, room: float) -> None:
    """Make it large enough to read, and break it into lines no longer than `room`."""
    if float(text.get_fontsize()) < SMALLEST_TYPE:
        _change(undo, text, "fontsize", SMALLEST_TYPE)
    if room == np.inf or _length(text.get_text(), text) <= room:
        return
    lines: list[str] = []
    for paragraph in text.get_text().split("\n"):
        for place, word in enumerate(_WORD.findall(paragraph)):
            if place and _length(f"{lines[-1]} {word}", text) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    _change(undo, text, "text", "\n".join(lines))


def _fit_legend(undo: ExitStack, legend: Legend, room: float) -> float:
    """Deal its entries into as many of its columns as fit, and return its height."""
    texts = legend.get_texts()
    for text in [*texts, legend.get_title()]:
        _fit_text(undo, text, room - 0.6)
    columns: list[Any] = legend.get_children()[0].get_children()[1].get_children()
    em = legend.prop.get_size_in_points() / POINTS_PER_INCH
    key = em * (legend.handlelength + legend.handletextpad + legend.columnspacing)
    lengths = [key + _length(text.get_text(), text) for text in texts]
    count = max(len(columns), 1)
    while count > 1 and sum(map(max, np.array_split(lengths, count))) > room + em:
        count -= 1
    if count < len(columns):
        entries = [entry for column in columns for entry in column.get_children()]
        undo.callback(columns.__setitem__, slice(None), list(columns))
        columns[:] = [
            VPacker(0, columns[0].sep, align="baseline", children=[entries[i] for i in part])
            for part in np.array_split(range(len(entries)), count)
        ]
        for column in columns:
            column.set_figure(legend.figure)
    return 1.2 * sum(map(_lines_high, texts)) / count


def _lines_high(text: Text) -> float:
    return 1.3 * float(text.get_fontsize()) * len(text.get_text().splitlines()) / POINTS_PER_INCH


def _length(words: str, like: Text) -> float:
    font = like.get_fontproperties().copy()
    return max((_line_length(line, font) for line in words.splitlines() if line), default=0)


@lru_cache(maxsize=1024)
def _line_length(line: str, font: FontProperties) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(line, font, is_math_text(line))
    return width / POINTS_PER_INCH
