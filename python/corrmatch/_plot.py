"""`Result.plot`. Matplotlib is imported only here, and only when it is called."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ._core import InputError

if TYPE_CHECKING:
    from ._result import Result

#: As in the HTML report.
COLOURS = {"in both": "#5b6878", "only in A": "#d55e00", "only in B": "#0072b2"}
MOST_DRAWN = 28
LONGEST_LABEL = 20


def plot(result: "Result", vertex: Any) -> Any:
    from matplotlib import pyplot

    if vertex is not None and vertex not in result.mapping:
        raise InputError(f"{vertex!r} is not a vertex of A that has a row")
    drawn = vertex is not None or (result._answer is not None and len(result) > 0)
    widths = [2, 3] if drawn else [2]
    figure, axes = pyplot.subplots(
        1,
        len(widths),
        figsize=(2.2 * sum(widths), 5),
        width_ratios=widths,
        layout="constrained",
        squeeze=False,
    )
    bars = axes[0, 0]
    bars.hist(result.confidence.clip(0, 1), bins=20, range=(0, 1), color=COLOURS["only in B"])
    title = (
        f"{result.verdict}: about {result.confidence.sum():,.0f} of {len(result):,} rows are right"
    )
    bars.set(title=title, xlabel="confidence", ylabel="rows")
    bars.spines[["top", "right"]].set_visible(False)
    if drawn:
        _draw_neighbours(axes[0, 1], result, vertex)
    return figure


def _short(label: Any) -> str:
    text = str(label)
    return text if len(text) <= LONGEST_LABEL else f"{text[:5]}…{text[6 - LONGEST_LABEL :]}"


def _draw_neighbours(axes: Any, result: "Result", vertex: Any) -> None:
    """The vertex of A at the left, its partner at the right, and their neighbours between them."""
    a, b = result._whole().graphs()
    if vertex is None:  # The row with the most to show that still fits.
        degrees = np.diff(a.offsets())[result.index_a]
        row = int(np.argmax(result.confidence * np.where(degrees <= MOST_DRAWN - 8, degrees, 1)))
    else:
        row = result.a.index(vertex)
    partners, holders = np.full(a.size(), -1), np.full(b.size(), -1)
    partners[result.index_a], holders[result.index_b] = result.index_b, result.index_a
    centre = int(result.index_a[row]), int(result.index_b[row])
    in_a = {(x, int(partners[x])) for x in a.neighbours(centre[0]).tolist()}
    in_b = {(int(holders[y]), y) for y in b.neighbours(centre[1]).tolist()}
    groups = dict(zip(COLOURS, (in_a & in_b, in_a - in_b, in_b - in_a), strict=True))
    around = [(kind, pair) for kind, pairs in groups.items() for pair in sorted(pairs)]
    shown = min(MOST_DRAWN, len(around))

    def names(pair: tuple[int, int]) -> list[str]:
        sides = zip(result._namers, pair, strict=True)
        return ["(none)" if u < 0 else _short(take(np.array([u]))[0]) for take, u in sides]

    inner, outer = 0.6, 1.0
    for i in range(shown):
        kind, pair = around[i * len(around) // shown]
        colour, y = COLOURS[kind], 1 - (2 * i + 1) / shown
        for side, name, pairs in zip((-1, 1), names(pair), (in_a, in_b), strict=True):
            align = "right" if side < 0 else "left"
            axes.text(
                0.04 * side, y, name, size=8, color=colour, ha=align, va="center", parse_math=False
            )
            if pair in pairs:
                style = "-" if kind == "in both" else "--"
                axes.plot(
                    [side * outer, side * inner], [0, y], style, marker=".", color=colour, lw=1
                )
        axes.plot(0, y, "_", color=colour, markersize=5)
    for kind, pairs in groups.items():
        axes.plot([], [], "o", color=COLOURS[kind], label=f"{len(pairs):,} {kind}")
    axes.plot([-outer, outer], [0, 0], "o", color="black", markersize=10)
    for side, graph in ((-1, "A"), (1, "B")):
        axes.text(side * 1.09 * outer, 0, graph, ha="center", va="center", weight="bold")
    sample = f"; {shown} are drawn" if shown < len(around) else ""
    title = f"{' = '.join(names(centre))} (confidence {result.confidence[row]:.2f}{sample})"
    axes.set_title(title, parse_math=False)
    axes.set(xlim=(-1.15, 1.15), ylim=(-1.02, 1.02))
    axes.legend(
        loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False, title="neighbours"
    )
    axes.set_axis_off()
