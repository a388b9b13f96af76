import base64
from io import BytesIO

import matplotlib
import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup

from reactkit.views import plot_bars, plot_timeline, plot_turns

TRICKY = '"><b>$\\nope{$'  # as maths, this would raise when drawn


@pytest.fixture
def shown(monkeypatch):
    """The axes and the <img> of each figure that is shown."""
    figures = []

    def show():
        figure = plt.gcf()
        figures.append((figure.axes[0], BeautifulSoup(figure._repr_html_(), "html.parser")))

    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", show)
    return figures


@pytest.mark.parametrize(
    ("draw", "values", "labels"),
    [
        (plot_bars, {TRICKY: 1}, ["xlabel", "ylabel"]),
        (plot_turns, [1, 2], ["xlabel", "ylabel"]),
        (plot_timeline, [(TRICKY, 0, 1)], ["xlabel"]),
    ],
)
def test_text_stays_text_and_no_style_or_figure_is_left(shown, draw, values, labels):
    before = dict(matplotlib.rcParams)
    draw({TRICKY: values, "_other": values}, title=TRICKY, **dict.fromkeys(labels, TRICKY))
    [(axes, page)] = shown
    assert [tag.name for tag in page.find_all()] == ["div", "img", "style"]
    assert page.img["alt"].startswith(TRICKY)
    assert base64.b64decode(page.img["src"].partition(",")[2]).startswith(b"\x89PNG")
    assert [text.get_text() for text in axes.figure.legends[0].texts] == [TRICKY, "_other"]
    assert dict(matplotlib.rcParams) == before
    assert not plt.get_fignums()


def test_bars_stand_over_their_own_group_and_are_described(shown):
    plot_bars({"A": {"x": 1, "y": 2500}, "B": {"y": 0.5}}, xlabel="Agent", ylabel="Tokens")
    [(axes, page)] = shown
    bars = [(round(bar.get_center()[0]), bar.get_height()) for bar in axes.patches]
    assert bars == [(0, 1), (1, 2500), (1, 0.5)]
    assert axes.patches[0].get_hatch() != axes.patches[2].get_hatch()
    assert (
        page.img["alt"]
        == "Bar chart. X axis: Agent. Y axis: Tokens. A: 1 for x; 2,500 for y. B: 0.5 for y."
    )


def test_lines_start_at_turn_one(shown):
    plot_turns({"A": [5, 9], "B": [4]}, ylabel="Tokens")
    first, second = shown[0][0].lines
    assert first.get_xydata().tolist() == [[1, 5], [2, 9]]
    assert first.get_marker() != second.get_marker()


def test_a_line_is_described_by_its_ends_and_its_peak_under_a_limit_that_is_in_view(shown):
    plot_turns({"A": [5, 9, 7, 6]}, ylabel="Tokens", limit=2000)
    [(axes, page)] = shown
    assert page.img["alt"].startswith("Line chart, with a limit at 2,000.")
    assert page.img["alt"].endswith("A: 5 at turn 1; 9 at turn 2; 6 at turn 4.")
    assert axes.get_ylim()[1] > 2000


def test_a_plot_has_no_ground_and_is_the_same_each_time(shown):
    for _ in range(2):
        plot_turns({"A": [1, 2]}, ylabel="Tokens")
    first, second = (page.img["src"] for _, page in shown)
    assert first == second
    opacity = plt.imread(BytesIO(base64.b64decode(first.partition(",")[2])))[..., 3]
    assert opacity.mean() < 0.1


def test_the_timeline_gives_each_call_a_row(shown):
    plot_timeline({"In order": [("a", 0, 1), ("a", 1, 3)], "Together": [("a", 0, 2)]})
    bars = shown[0][0].patches
    assert [(bar.get_x(), bar.get_width()) for bar in bars] == [(0, 1), (1, 2), (0, 2)]
    assert len({bar.get_y() for bar in bars}) == 3
    assert "In order: a from 0 to 1; a from 1 to 3." in shown[0][1].img["alt"]


@pytest.mark.parametrize("series", [{}, {"A": {}}, {"Direct": 2}, [1, 2]])
def test_a_series_of_the_wrong_shape_gets_an_example(series):
    with pytest.raises(ValueError, match="such as"):
        plot_bars(series, xlabel="x", ylabel="y")
