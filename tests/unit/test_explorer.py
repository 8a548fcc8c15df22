import base64
import io
import json
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from islr_helpers.notebook.explorer import explorer

WORDS = {"label": "Slope", "hint": "Drag right.", "alt": "A line."}


def draw(slope):
    fig, ax = plt.subplots(figsize=(3, 2), layout="constrained")
    ax.plot([0, 1], [0, slope], linewidth=4)
    ax.set_ylim(0, 3)
    return fig


def parse(result):
    return BeautifulSoup(result._repr_html_(), "html.parser")


def frames(result):
    uris = parse(result).input["data-frames"].split()
    return [Image.open(io.BytesIO(base64.b64decode(uri.split(",")[1]))) for uri in uris]


def as_seen(result, start=0):
    """Each frame laid over the starting one, as the browser does."""
    layers = [frame.convert("RGBA") for frame in frames(result)]
    return [np.asarray(Image.alpha_composite(layers[start], top), float) for top in layers]


def test_there_is_a_different_webp_frame_for_each_value():
    result = explorer(draw, [1, 2, 3], **WORDS)
    assert [frame.format for frame in frames(result)] == ["WEBP"] * 3
    assert len({picture.tobytes() for picture in as_seen(result)}) == 3
    slider = parse(result).label.input
    assert (slider["type"], slider["min"], slider["max"]) == ("range", "0", "2")


def test_a_frame_over_the_starting_one_is_the_whole_picture():
    overlaid = as_seen(explorer(draw, [1, 3], **WORDS))[1]
    whole = as_seen(explorer(draw, [1, 3], start=3, **WORDS), start=1)[1]
    assert np.abs(overlaid - whole).max() < 80  # A line left behind would differ by over 200.


def test_without_scripts_the_nearest_stop_to_start_is_shown():
    page = parse(explorer(draw, np.array([0.5, 1.0, 2.5]), start=2, **WORDS))
    assert page.img["src"] == page.input["data-frames"].split()[2]
    assert page.input["aria-valuetext"] == page.strong.text == "2.5"


def test_values_are_shown_briefly_or_as_asked():
    def texts(values, **options):
        result = explorer(lambda _: draw(1), values, **WORDS, **options)
        return json.loads(parse(result).input["data-texts"])

    assert texts([1 / 3, np.int64(7), 317250.2, "all"]) == ["0.3333", "7", "317,250", "all"]
    assert texts([1, 2], text="{:.1f}".format) == ["1.0", "2.0"]


def test_text_is_never_read_as_html():
    text = "\"><b>'λ' & {x}</b>"
    page = parse(explorer(draw, [1, 2], label=text, hint=text, alt=text, text=lambda _: text))
    assert page.b is None
    assert page.img["alt"] == page.p.text == page.strong.text == text
    assert json.loads(page.input["data-texts"]) == [text, text]


def test_frames_have_one_size_and_one_layout():
    figures = []

    def uneven(value):
        figures.append(draw(1))
        figures[-1].set_figwidth(2 + value)
        figures[-1].axes[0].set_ylim(0, 100**value)
        return figures[-1]

    assert len({frame.size for frame in frames(explorer(uneven, [1, 2], **WORDS))}) == 1
    assert figures[0].axes[0].get_position().bounds == figures[1].axes[0].get_position().bounds


def test_one_figure_can_be_updated_for_every_frame():
    fig = draw(1)

    def update(slope):
        fig.axes[0].lines[0].set_ydata([0, slope])
        return fig

    updated, fresh = (as_seen(explorer(each, [1, 2, 3], **WORDS)) for each in (update, draw))
    assert np.array_equal(updated, fresh)


def test_output_is_repeatable_and_leaves_no_figure_open():
    before = plt.get_fignums()
    assert explorer(draw, [1, 2], **WORDS) == explorer(draw, [1, 2], **WORDS)
    assert plt.get_fignums() == before


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="at least two"):
        explorer(draw, [1], **WORDS)
    with pytest.raises(ValueError, match="not one of the values"):
        explorer(draw, ["a", "b"], start="c", **WORDS)
    with pytest.raises(TypeError, match="return fig"):
        explorer(lambda _: None, [1, 2], **WORDS)


def test_importing_it_does_not_load_matplotlib():
    code = "import sys, islr_helpers.notebook.explorer; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
