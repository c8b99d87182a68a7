"""The manual's plots. Only the benchmarks that draw one need Matplotlib."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from harness import ROOT


@contextmanager
def drawing(name: str, width: float, height: float) -> Iterator[Any]:
    """A figure that is saved as docs/NAME.svg, with the same bytes for the same data."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    style = {"svg.fonttype": "none", "svg.hashsalt": name, "axes.grid": True, "grid.alpha": 0.3}
    with rc_context(style):
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        figure.savefig(ROOT / "docs" / f"{name}.svg", metadata={"Date": None})
