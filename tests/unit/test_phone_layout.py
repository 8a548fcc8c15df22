from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text

import islr_helpers as isl
from islr_helpers.notebook import frames
from islr_helpers.notebook.phone import SMALLEST_TYPE, WIDTH, for_phone
from islr_helpers.notebook.publishing import figure_data

LONG = r"A title that is far too long for a phone, with $\beta_1 + \beta_2$ in the middle of it"


@pytest.fixture(autouse=True)
def style():
    with plt.rc_context():
        isl.use_style()
        yield
    plt.close("all")


def shared_grid():
    fig, axes = isl.panels(2, 2, height=2.5, sharex=True, sharey=True)
    axes[0, 0].plot([1, 2], [10, 30])
    for ax in axes[-1]:
        ax.set_xlabel("Across")
    for ax in axes[:, 0]:
        ax.set_ylabel("Up")
    return fig


def wordy():
    fig, (left, right) = isl.panels(2, width_ratios=[3, 1])
    for name in ("Best subset", "Forward stepwise", "Ridge regression", "The lasso"):
        left.plot([0, 1], [0, len(name)], label=name)
    isl.label_lines(left)
    left.set(title=LONG, xlabel=LONG)
    right.annotate("small", (0.5, 0.5), fontsize=6)
    right.tick_params(labelsize=7)
    fig.legend(loc="outside lower center", ncols=4)
    fig.suptitle(LONG)
    return fig


def coloured():
    fig, axes = isl.panels(2, sharey=True)
    images = [ax.imshow(np.arange(12).reshape(3, 4)) for ax in axes]
    fig.colorbar(images[0], ax=axes, label="Error")
    return fig


def twinned():
    fig, (left, right) = isl.panels(2)
    left.twinx().set_ylabel("Twin")
    left.secondary_xaxis("top", functions=(np.negative, np.negative)).set_xlabel("Negated")
    right.plot([0, 1], label="Beside")
    right.legend(loc="upper left", bbox_to_anchor=(1, 1))
    right.inset_axes([0.2, 0.6, 0.3, 0.3]).tick_params(labelsize=6)
    return fig


def solid():
    fig, axes = isl.panels(2, subplot_kw={"projection": "3d"})
    for ax in axes:
        ax.scatter([0, 1], [0, 1], [0, 1])
        ax.set(xlabel="x", ylabel="y", zlabel="z")
    return fig


FIGURES = [shared_grid, wordy, coloured, twinned, solid]


def drawn_texts(fig, monkeypatch):
    found, draw = [], Text.draw
    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, to: (found.append(text), draw(text, to)))
        fig.canvas.draw()
    return list(dict.fromkeys(text for text in found if text.get_visible() and text.get_text()))


@pytest.mark.parametrize("make", FIGURES)
def test_panels_are_stacked_and_every_word_is_there_and_legible(make, monkeypatch):
    fig = make()

    def words(texts):
        return {word for text in texts for word in text.get_text().split() if word.isalpha()}

    before = words(drawn_texts(fig, monkeypatch))
    panels = [ax for ax in fig.axes if ax.get_subplotspec() and ax.get_ylabel() != "Twin"]
    with for_phone(fig):
        texts = drawn_texts(fig, monkeypatch)
        assert fig.get_figwidth() == WIDTH
        assert all(upper.bbox.y0 > lower.bbox.y1 for upper, lower in pairwise(panels))
        assert all(ax.bbox.width > 0.4 * fig.bbox.width for ax in panels)
        assert words(texts) == before
        assert min(text.get_fontsize() for text in texts) >= SMALLEST_TYPE
        # The picture grows to hold a label that overhangs, which makes all its type smaller.
        inked = fig.get_tightbbox()
        assert max(inked.x1, WIDTH) - min(inked.x0, 0) < 1.03 * WIDTH
        for text in texts:
            box = text.get_window_extent()
            assert box.x0 >= inked.x0 * fig.dpi - 1 and box.x1 <= inked.x1 * fig.dpi + 1, text


def test_each_panel_gets_back_the_labels_that_it_shared():
    fig = shared_grid()
    with for_phone(fig):
        fig.canvas.draw()
        for ax in fig.axes:
            assert (ax.get_xlabel(), ax.get_ylabel()) == ("Across", "Up")
            assert "20" in [label.get_text() for label in ax.get_yticklabels()]
            assert "2.0" in [label.get_text() for label in ax.get_xticklabels()]


def test_a_panel_borrows_no_label_from_an_axis_of_another_kind():
    fig, (left, right) = isl.panels(2)
    left.set_ylabel("Error")
    right.barh(["Income", "Age"], [1, 2])
    with for_phone(fig):
        assert right.get_ylabel() == ""


def test_a_panel_borrows_no_label_from_a_plot_of_something_else():
    fig, (left, right) = isl.panels(2)
    left.set(xlabel="Population", ylabel="Budget")
    right.set(xlabel="Angle")
    with for_phone(fig):
        assert right.get_ylabel() == ""


def test_a_formula_is_never_broken():
    fig = wordy()
    with for_phone(fig):
        lines = fig.axes[0].get_title("left").splitlines()
    assert len(lines) > 1 and " ".join(lines) == LONG
    assert any(r"$\beta_1 + \beta_2$" in line for line in lines)


@pytest.mark.parametrize("make", FIGURES)
def test_recording_leaves_the_figure_as_it_was(make, monkeypatch):
    monkeypatch.setitem(frames.LAYOUTS, "phone", for_phone)
    recorded, untouched = make(), make()
    assert figure_data(recorded, ["png"])["films"]["phone"]["size"][0] == pytest.approx(400, abs=8)
    for fig in (recorded, untouched):
        fig.canvas.draw()
    assert np.array_equal(recorded.canvas.buffer_rgba(), untouched.canvas.buffer_rgba())
