"""Controls over pictures drawn in advance, which therefore need no running kernel."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape
from itertools import product
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCRIPT = Path(__file__).with_name("explorer.js")
STYLE = Path(__file__).with_name("explorer.css")

# The script enables the controls, so that they never look alive where it does not run.
# Without data-lm-suppress-shortcuts, JupyterLab takes the arrow keys for itself.
_SLIDER = """\
<label>{label}: <strong class="explorer-value" aria-hidden="true">{shown}</strong>
<input type="range" min="0" max="{last}" value="{start}" aria-valuetext="{shown}" \
data-texts="{texts}" autocomplete="off" data-lm-suppress-shortcuts="true" disabled></label>"""
_BUTTON = """\
<p class="explorer-samples"><button type="button" value="0" data-samples="{samples}" \
data-lm-suppress-shortcuts="true" disabled>Draw another sample</button>
<span role="status">Sample <strong>1</strong> of {samples}</span></p>"""


@dataclass(frozen=True)
class Slider:
    """What `slider` returns."""

    label: str
    stops: list[Any]
    texts: list[str]
    start: int


@dataclass(frozen=True)
class Explorer:
    """What `explorer` returns. A notebook shows it when it is the last value of a cell."""

    label: str
    texts: list[str]
    alt: str
    controls: str = field(repr=False)
    films: dict[str, dict[str, Any]] = field(repr=False)

    @property
    def html(self) -> str:
        """The whole explorer, which needs no other file."""
        from .vectors import svg

        film = self.films["wide"]
        first = base64.b64encode(svg(film, film["start"]).encode()).decode()
        width, height = film["size"]
        picture = (
            f'<img src="data:image/svg+xml;base64,{first}" alt="{escape(self.alt)}" '
            f'width="{width}" height="{height}">'
        )
        body = markup(self.label, picture, self.controls, f"data-film='{_quoted(film)}'")
        style, script = (file.read_text(encoding="utf-8") for file in (STYLE, SCRIPT))
        return f"<style>{style}</style>{body}<script>{script}</script>"

    def __repr__(self) -> str:
        return f"Explorer: {self.label} from {self.texts[0]} to {self.texts[-1]}"

    def _repr_html_(self) -> str:
        return self.html


def markup(label: str, picture: str, controls: str, attributes: str) -> str:
    """The element that explorer.js brings to life. `attributes` say where its frames are."""
    return (
        '<isl-explorer class="explorer mathjax_ignore" role="group" '
        f'aria-label="Explorer: {escape(label)}" {attributes}>'
        f'{picture}<div class="explorer-controls">{controls}</div></isl-explorer>'
    )


def as_json(film: dict[str, Any]) -> str:
    """What explorer.js needs of a film."""
    needed = {key: film[key] for key in ("head", "pieces", "frames")}
    return json.dumps(needed, separators=(",", ":"))


def slider(
    values: Iterable[Any],
    *,
    label: str,
    text: Callable[[Any], str] | None = None,
    start: Any = None,
) -> Slider:
    """A second slider for `explorer`, whose parameters of the same names describe the first.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.slider([25, 100, 1600], label="Observations", start=100).texts
    ['25', '100', '1,600']
    """
    stops = list(values)
    if len(stops) < 2:
        raise ValueError(f"A slider needs at least two values, but got {len(stops)}.")
    texts = [str((text or _plain)(value)) for value in stops]
    return Slider(label, stops, texts, _position(start, stops))


def explorer(
    draw: Callable[..., Figure],
    values: Iterable[Any],
    *,
    label: str,
    hint: str,
    alt: str,
    text: Callable[[Any], str] | None = None,
    start: Any = None,
    second: Slider | None = None,
    samples: int | None = None,
) -> Explorer:
    """Draw one picture for each value, and return a slider over the pictures.

    Parameters
    ----------
    draw : callable
        ``draw(value)`` returns a matplotlib figure: a new one each time, or, which is
        several times quicker, the same one updated. All frames take the layout of the starting
        frame. With `second` it is ``draw(value, other)``, and with `samples` it is
        ``draw(value, sample)``. It is called once for each combination.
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
    second : Slider, optional
        A second slider, from `slider`.
    samples : int, optional
        Add a "Draw another sample" button, which goes round this many samples. `draw` gets
        the sample's number, from 0, as its last argument: use it as a seed or an index.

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
    if not isinstance(second, Slider | None):
        raise TypeError("second must be a slider: second=isl.slider(values, label=...).")
    if samples is not None and not (isinstance(samples, Integral) and samples >= 2):
        raise ValueError(f"samples must be a whole number, 2 or more, but is {samples!r}.")
    sliders = [slider(values, label=label, text=text, start=start), *filter(None, [second])]
    controls = [_slider_html(each) for each in sliders]
    choices, first = [each.stops for each in sliders], [each.start for each in sliders]
    if samples:
        controls.append(_BUTTON.format(samples=samples))
        choices.append(list(range(samples)))
        first.append(0)
    controls.append(f'<p class="explorer-hint">{escape(hint)}</p>')
    films = _draw_films(draw, choices, tuple(first))
    return Explorer(label, sliders[0].texts, alt, "".join(controls), films)


def _slider_html(slider: Slider) -> str:
    return _SLIDER.format(
        label=escape(slider.label),
        shown=escape(slider.texts[slider.start]),
        texts=escape(json.dumps(slider.texts)),
        start=slider.start,
        last=len(slider.stops) - 1,
    )


def _quoted(film: dict[str, Any]) -> str:
    """For an attribute in single quotes, where the many double quotes need no escape."""
    return escape(as_json(film), quote=False).replace("'", "&#39;")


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


def _draw_films(
    draw: Callable[..., Figure], choices: list[list[Any]], first: tuple[int, ...]
) -> dict[str, dict[str, Any]]:
    """For each layout, a frame for each setting of the controls. The last changes fastest."""
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    from .frames import LAYOUTS, Film

    films = {layout: Film(layout) for layout in LAYOUTS}
    settings = list(product(*(range(len(stops)) for stops in choices)))
    start = settings.index(first)
    for setting in [first, *settings[:start], *settings[start + 1 :]]:
        fig = draw(*(stops[i] for stops, i in zip(choices, setting, strict=True)))
        if not isinstance(fig, Figure):
            raise TypeError(f"draw must end with `return fig`, but returned {type(fig).__name__}.")
        plt.close(fig)  # Or the notebook would show every frame. It can still be drawn on.
        for film in films.values():
            film.add(fig)
    finished = {layout: film.finish() for layout, film in films.items()}
    for each in finished.values():
        each["start"] = start
        each["frames"].insert(start, each["frames"].pop(0))
    return finished
