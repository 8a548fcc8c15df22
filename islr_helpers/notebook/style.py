"""One colour-blind-safe look for every figure, and labels that sit beside their lines."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.text import Annotation

# Okabe and Ito's palette, and two greys.
COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#222222",
    "grey": "#777777",
    "light": "#C8C8C8",
}
CYCLE = list(COLOURS.values())[:7]
_JAPANESE_FONTS = ["Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic"]


def font_family() -> list[str]:
    """The current font, then any installed font that can fill in Japanese."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fallback = [name for name in _JAPANESE_FONTS if name in installed][:1]
    return list(dict.fromkeys([*plt.rcParams["font.family"], *fallback]))


def use_style() -> None:
    """Give all later matplotlib figures the book's look. ``isl.COLOURS`` names its colours."""
    plt.rcParams["backend"]  # a notebook's backend resets some settings when it first loads
    plt.style.use(Path(__file__).with_name("book.mplstyle"))
    plt.rcParams.update({"axes.prop_cycle": plt.cycler(color=CYCLE), "font.family": font_family()})


def panels(columns: int = 1, rows: int = 1, *, height: float = 3.5, **options: Any) -> tuple:
    """Like ``plt.subplots``, at the width of a page. `height` is in inches for each row.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> fig, (left, right) = isl.panels(2, sharey=True)
    """
    width = 6.4 if columns == 1 else 8.4
    return plt.subplots(rows, columns, figsize=(width, height * rows), **options)


class _EndLabel(Annotation):
    """Finds its height when drawn, since only then are the axes' size and limits known."""

    group: list["_EndLabel"]

    def update_positions(self, renderer: Any) -> None:
        ax: Any = self.axes
        points_per_pixel = 72 / ax.figure.dpi
        wanted = ax.transData.transform([label.xy for label in self.group])[:, 1] * points_per_pixel
        low, high = ax.bbox.intervaly * points_per_pixel
        order = np.argsort(wanted, kind="stable")
        steps = 1.2 * float(self.get_fontsize()) * np.arange(len(order))
        # Average the result of pushing crowded labels up with that of pushing them down.
        base = wanted[order] - steps
        base = (np.maximum.accumulate(base) + np.minimum.accumulate(base[::-1])[::-1]) / 2
        placed = np.clip(base, low + 5, high - steps[-1]) + steps
        mine = self.group.index(self)
        self.xyann = (self.xyann[0], placed[order == mine][0] - wanted[mine])
        super().update_positions(renderer)


def label_lines(ax: Axes, lines: Any = None) -> list[Artist]:
    """Name each labelled line in the right margin, in place of a legend, without overlaps.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> fig, ax = isl.panels()
    >>> _ = ax.plot([0, 1], [0, 1], label="Variance")
    >>> [text.get_text() for text in isl.label_lines(ax)]
    ['Variance']
    """
    if lines is None:
        lines = [line for line in ax.lines if not str(line.get_label()).startswith("_")]
    group: list = []
    for line in lines:
        points = line.get_xydata()[np.isfinite(line.get_xydata()).all(axis=1)]
        if not len(points):
            continue
        height = points[line.get_transform().transform(points)[:, 0].argmax(), 1]
        shade = tuple(0.8 * channel for channel in to_rgb(line.get_color()))  # legible as text
        label = _EndLabel(
            line.get_label(), (1, height), (4, 0), xycoords=("axes fraction", "data"),
            textcoords="offset points", va="center", color=shade, fontsize=9.5, clip_on=False,
            annotation_clip=False, fontfamily=font_family(),
        )  # fmt: skip
        label.group = group
        group.append(ax.add_artist(label))
    return group
