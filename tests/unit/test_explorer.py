import base64
import json
import re
import subprocess
import sys
from itertools import product
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup

from islr_helpers.notebook import frames
from islr_helpers.notebook.explorer import explorer, slider
from islr_helpers.notebook.phone import for_phone
from islr_helpers.notebook.vectors import svg

WORDS = {"label": "Slope", "hint": "Drag right.", "alt": "A line."}


def draw(slope):
    fig, ax = plt.subplots(figsize=(3, 2), layout="constrained")
    ax.plot([0, 1], [0, slope], linewidth=4)
    ax.set_ylim(0, 3)
    return fig


def parse(result):
    return BeautifulSoup(result._repr_html_(), "html.parser")


def pictures(result):
    """Each frame as the browser puts it together."""
    film = json.loads(parse(result).select_one(".explorer")["data-film"])
    return [svg(film, frame) for frame in range(len(film["frames"]))]


def words(picture):
    return re.findall(r"<!-- (.*?) -->", picture)


def drawing(picture):
    """What is drawn, apart from the names given to its parts."""
    return re.sub(r"#C[0-9a-f]+_", "#C", picture.partition("</defs>")[2])


def test_there_is_a_different_vector_frame_for_each_value():
    result = explorer(draw, [1, 2, 3], **WORDS)
    assert len(set(pictures(result))) == 3
    for picture in pictures(result):
        assert ElementTree.fromstring(picture).tag.endswith("svg") and "<image" not in picture
        used = set(re.findall(r'(?:href="|url\()#([^")]+)', picture))
        assert used and used <= set(re.findall(r' id="([^"]+)"', picture))
    control = parse(result).label.input
    assert (control["type"], control["min"], control["max"]) == ("range", "0", "2")


def test_what_frames_share_is_stored_once():
    few, many = (explorer(draw, np.linspace(1, 2, n), **WORDS).films["wide"] for n in (2, 6))
    assert len(many["pieces"]) - len(few["pieces"]) == 4  # The four more lines.


def test_without_scripts_the_nearest_stop_to_start_is_shown():
    result = explorer(draw, np.array([0.5, 1.0, 2.5]), start=2, **WORDS)
    page = parse(result)
    assert base64.b64decode(page.img["src"].partition(",")[2]).decode() == pictures(result)[2]
    assert page.input["aria-valuetext"] == page.strong.text == "2.5"


def test_each_combination_is_drawn_once_and_the_last_control_changes_fastest(monkeypatch):
    monkeypatch.setitem(frames.LAYOUTS, "phone", for_phone)
    fig, calls = draw(1), []

    def name(*values):
        calls.append(values)
        fig.axes[0].set_title(str(values))
        return fig

    second = slider("ab", label="Letter", start="b")
    result = explorer(name, [1, 2], start=2, second=second, samples=3, **WORDS)
    expected = list(product([1, 2], "ab", range(3)))
    assert calls[0] == (2, "b", 0) and sorted(calls) == expected
    for film in result.films.values():
        assert [words(svg(film, i))[-1] for i in range(12)] == list(map(str, expected))
        assert expected[film["start"]] == calls[0]
    assert [control["value"] for control in parse(result).select("input, button")] == list("110")


def test_values_are_shown_briefly_or_as_asked():
    texts = slider([1 / 3, np.int64(7), 317250.2, "all"], label="x").texts
    assert texts == ["0.3333", "7", "317,250", "all"]
    result = explorer(draw, [1, 2], **WORDS, text="{:.1f}".format)
    assert json.loads(parse(result).input["data-texts"]) == ["1.0", "2.0"]


def test_text_is_never_read_as_html():
    text = "\"><b>'λ' & {x}</b>--></script>"

    def titled(value, other):
        (fig := draw(value)).suptitle(text)
        return fig

    second = slider([1, 2], label=text)
    result = explorer(
        titled, [1, 2], label=text, hint=text, alt=text, text=lambda _: text, second=second
    )
    page = parse(result)
    assert page.b is None
    assert page.img["alt"] == page.p.text == page.strong.text == text
    assert json.loads(page.input["data-texts"]) == [text, text]
    assert not ElementTree.fromstring(pictures(result)[0]).findall(".//{*}b")


def plot_areas(result):
    """The outline of the axes' background in each frame, which is the second thing drawn."""
    return [re.findall(r'<path d="([^"]+)"', drawing(each))[1] for each in pictures(result)]


def test_frames_have_one_size_and_one_layout():
    def uneven(value):
        fig = draw(1)
        fig.set_figwidth(2 + value)
        fig.axes[0].set_ylim(0, 100**value)
        return fig

    assert len(set(plot_areas(explorer(uneven, [1, 2], **WORDS)))) == 1


def test_a_title_that_gains_a_line_is_given_room():
    fig = draw(1)
    titles = ["One", "Other", "Two\nlines"]
    result = explorer(lambda title: fig.axes[0].set_title(title).figure, titles, **WORDS)
    one, other, two = plot_areas(result)
    assert one == other != two


CHANGES = {
    "data in place": lambda ax, v: ax.collections[0].get_offsets().__setitem__((0, 1), v / 3),
    "tiny limits": lambda ax, v: ax.set(ylim=(0, v * 1e-6), yticks=[5e-7]),
    "scale": lambda ax, v: ax.set(xlim=(1, 50), xscale=["linear", "log"][v - 1]),
    "axis label": lambda ax, v: ax.set_xlabel("ab"[v - 1]),
    "tick labels": lambda ax, v: ax.set_xticks([0, 1], ["a", "bc"[v - 1]]),
    "one tick's colour": lambda ax, v: ax.get_yticklabels()[1].set_color("kr"[v - 1]),
    "grid": lambda ax, v: ax.grid(v == 2),
    "aspect": lambda ax, v: ax.set_aspect(v / 10),
    "new artist": lambda ax, v: v == 2 and ax.fill_between([0, 1], [1, 2], hatch="//"),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_frame_is_the_same_as_if_it_were_drawn_alone(change):
    def last_frame(values):
        fig, ax = plt.subplots(figsize=(3, 2))
        ax.scatter([0.2, 0.7], [0.4, 0.9])

        def update(value):
            change(ax, value)
            return fig

        return list(map(drawing, pictures(explorer(update, values, **WORDS))))

    before, after = last_frame([1, 2])
    assert before != after == last_frame([2, 2])[0]


def test_one_figure_can_be_updated_for_every_frame():
    fig = draw(1)

    def update(slope):
        fig.axes[0].lines[0].set_ydata([0, slope])
        return fig

    updated, fresh = (pictures(explorer(each, [1, 2, 3], **WORDS)) for each in (update, draw))
    assert updated == fresh


def test_frames_may_differ_in_their_number_of_panels():
    result = explorer(lambda n: plt.subplots(1, n, layout="constrained")[0], [1, 2], **WORDS)
    assert [words(picture).count("0.0") for picture in pictures(result)] == [2, 4]


def test_a_large_mesh_is_one_bitmap_however_many_frames_show_it():
    fig = draw(1)
    fig.axes[0].pcolormesh(np.random.default_rng(0).random((60, 60)))
    result = explorer(lambda value: fig.suptitle(value).figure, "abc", **WORDS)
    assert "".join(result.films["wide"]["pieces"]).count("data:image/webp") == 1
    assert all("data:image/webp" in picture for picture in pictures(result))


@pytest.mark.parametrize(("cap", "styles"), [("butt", 1), ("round", 20)])
def test_shapes_drawn_alike_share_a_style_unless_a_group_would_change_it(cap, styles):
    fig = draw(1)
    fig.axes[0].vlines(np.linspace(0, 1, 20), 0, 1, color="#123456", capstyle=cap)
    picture = pictures(explorer(lambda _: fig, "ab", **WORDS))[0]
    assert picture.count("#123456") == styles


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
    with pytest.raises(TypeError, match=r"isl\.slider"):
        explorer(draw, [1, 2], second=[3, 4], **WORDS)
    for samples in (0, 1, 2.5, [1, 2]):
        with pytest.raises(ValueError, match="whole number"):
            explorer(draw, [1, 2], samples=samples, **WORDS)


def test_importing_it_does_not_load_matplotlib():
    code = "import sys, islr_helpers.notebook.explorer; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
