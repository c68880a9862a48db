"""The picture of a training's progress."""

import io

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .engines import Engine
from .history import Generation

COLOR = "#b3261e"


def draw(engine: Engine, generations: list[Generation]) -> bytes:
    """An SVG of each generation's score against the yardstick, with its 95% range."""
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0.5, color="grey", linewidth=0.8)

    for is_kept, label, face in [(True, "kept", COLOR), (False, "not kept", "white")]:
        numbers = [n for n, done in enumerate(generations, 1) if done.is_kept == is_kept]
        scores = [generations[number - 1].against_yardstick for number in numbers]
        shares = [score.share for score in scores]
        margins = [score.margin for score in scores]
        axes.errorbar(numbers, shares, margins, fmt="o", color=COLOR, mfc=face, label=label)

    axes.set_title(f"{engine.name}:nodes={engine.yardstick_nodes} against {engine.yardstick}")
    axes.set(xlabel="Generation", ylabel="Share of the points", ylim=(0, 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower right")

    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "banqi"}):
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()
