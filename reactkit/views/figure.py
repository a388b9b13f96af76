"""A matplotlib figure that has a description, for readers who cannot see it."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from textwrap import fill

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from reactkit.views.chart import Chart
from reactkit.views.images import picture
from reactkit.views.view import printable, render

WIDTH = 6.0  # inches
# A PNG cannot know the theme. So it has no ground, and an ink that shows on white and on black.
INK = "#757575"
STYLE = {
    "text.parse_math": False,
    "font.size": 11,
    "text.color": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "axes.facecolor": "none",
    "figure.titleweight": "bold",
    "figure.titlesize": 11.5,
    "axes.labelcolor": INK,
    "axes.labelpad": 6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": INK,
    "axes.axisbelow": True,
    "grid.color": INK,
    "grid.alpha": 0.2,
    "legend.frameon": False,
    "hatch.linewidth": 0.8,
}


class DescribedFigure(Figure):
    alt = ""

    def __repr__(self) -> str:
        return self.alt

    def _repr_html_(self) -> str:
        # JupyterLab ignores the alt text of a PNG output, so the PNG also goes inside HTML.
        png = BytesIO()
        self.savefig(png, format="png", dpi=150, metadata={"Software": None})
        return render("plot", image=picture(png.getvalue(), self.alt, round(WIDTH * 96)))


@contextmanager
def plot(chart: Chart, height: float = 3.5) -> Iterator[Axes]:
    """Labelled axes to draw on, shown when the block ends."""
    layout = ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.12)
    # The first figure sets up the notebook's backend, and leaving a style would undo that.
    figure = plt.figure(
        figsize=(WIDTH, height), facecolor="none", layout=layout, FigureClass=DescribedFigure
    )
    assert isinstance(figure, DescribedFigure)
    figure.alt = printable(". ".join(filter(None, [chart.title, chart.description])))
    try:
        with plt.style.context(["default", STYLE]):
            figure.suptitle(fill(chart.title, 60), x=0.02, ha="left")
            yield figure.add_subplot(xlabel=chart.xlabel, ylabel=chart.ylabel)
            plt.show()
    finally:
        plt.close(figure)
