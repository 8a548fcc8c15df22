"""The stored sweep as a short table, a picture and a page of every cell."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .sweep import (
    CLEARLY_WORSE,
    COLUMNS,
    METHODS,
    NOTE,
    PEERS,
    SHAPES,
    SOURCES,
    Results,
    Store,
    cells,
    fastest_peer,
    speed_up,
)
from .tables import markdown

TARGET = 2
BANDS = {"slower": "#F2A072", "1 to 2": "#FBEBC5", "2 to 5": "#CFE6F5", "5 or more": "#86BFE6"}
SUMMARY = [
    "Method", "Worst", "Median", "Best", f"At {TARGET}x or more", "Worst among the accurate",
    "Worst violation: ours, fastest peer", "Our test error over the fastest peer's",
]  # fmt: skip


def _ratio(value: float) -> str:
    """Rounded down, so that no cell seems to reach a target that it misses."""
    return f"{int(value)}" if value >= 10 else f"{int(10 * value) / 10}"


def _summary(column: list[Results]) -> list[str]:
    ratios = np.array([speed_up(cell) for cell in column])
    pairs = [(cell["ours"], cell[fastest_peer(cell) or ""]) for cell in column]
    violations = np.array([[result.violation for result in pair] for pair in pairs]).max(axis=0)
    ours, theirs = np.array([[result.test_error for result in pair] for pair in pairs]).T
    return [
        *(f"{_ratio(value)}x" for value in np.quantile(ratios, [0, 0.5, 1])),
        f"{(ratios >= TARGET).sum()} of {len(ratios)}",
        f"{_ratio(min(speed_up(cell, CLEARLY_WORSE) for cell in column))}x",
        ", ".join(f"{violation:.0e}" for violation in violations),
        f"{min(ours / theirs):.2f} to {max(ours / theirs):.2f}",
    ]


def picture(ratios: np.ndarray) -> Figure:
    """A row for each table and a column for each method, at the width of a phone."""
    figure = Figure((4.2, 7.2), layout="constrained")
    figure.suptitle("Times as fast as the fastest peer", weight="bold")
    axes = figure.subplots()
    norm = BoundaryNorm([0, 1, TARGET, 5, 1e9], len(BANDS))
    colours = ListedColormap(list(BANDS.values()))
    axes.pcolormesh(ratios, cmap=colours, norm=norm, edgecolors="white", linewidth=0.5)
    for (row, column), ratio in np.ndenumerate(ratios):
        axes.text(column + 0.5, row + 0.55, _ratio(ratio), ha="center", va="center")
    titles = [method.title.replace(" ", "\n") for method in METHODS]
    axes.set_xticks(
        np.arange(len(METHODS)) + 0.5, [t.replace("istic", "istic\nlasso") for t in titles]
    )
    settings = [f"{source.truth}, {source.correlation}" for source in SOURCES]
    axes.set_yticks(np.arange(len(SOURCES)) + 0.5, settings)
    shapes = axes.secondary_yaxis("left")
    step = len(SOURCES) // len(SHAPES)
    middles = np.arange(len(SHAPES)) * step + step / 2
    shapes.set_yticks(middles, [f"{n:,}\n× {p:,}" for n, p in SHAPES], weight="bold")
    shapes.tick_params(length=0, pad=86)
    axes.hlines(middles[1:] - step / 2, 0, len(METHODS), color="white", linewidth=4)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.invert_yaxis()
    for label, gap in ("Rows ×\ncolumns", 86), ("Truth,\ncorrelation", 4):
        axes.annotate(label, (0, 0), (-gap, 5), textcoords="offset points", ha="right")
    figure.legend(
        [Patch(color=colour) for colour in BANDS.values()], BANDS, loc="outside lower center",
        ncols=len(BANDS), frameon=False, handlelength=1, handletextpad=0.4, columnspacing=1.2,
    )  # fmt: skip
    for part in axes, shapes:
        part.spines[:].set_visible(False)
    return figure


def write(store: Store, folder: Path) -> None:
    sweep = [[store.read(method, source) for method in METHODS] for source in SOURCES]
    ratios = np.array([[speed_up(cell) for cell in row] for row in sweep])
    if missing := np.isnan(ratios).sum():
        raise SystemExit(f"{missing} cells have no ratio. python -m benchmarks sweep shows which.")
    with rc_context({"svg.hashsalt": "sweep"}):
        picture(ratios).savefig(
            folder / "speed-sweep.svg", metadata={"Date": None, "Creator": None}
        )

    results = [cell for row in sweep for cell in row]
    versions = dict.fromkeys(cell[tool].version for tool in (*PEERS, "ours") for cell in results)
    page = [
        "# Every cell of the speed sweep",
        "`python -m benchmarks report` writes this page. [Speed](speed.md) gives the method.",
        f"Measured with {'; '.join(versions)}.",
        NOTE,
    ]
    summary = []
    for method, column in zip(METHODS, map(list, zip(*sweep, strict=True)), strict=True):
        rows = [[str(source), *cells(cell)] for source, cell in zip(SOURCES, column, strict=True)]
        page += [f"## {method.title}", markdown(["Shape, truth, correlation", *COLUMNS], rows)]
        summary.append([method.title, *_summary(column)])
    (folder / "speed-sweep.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")
    print(markdown(SUMMARY, summary))
