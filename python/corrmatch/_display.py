"""What a match and an alignment share: frames, the notebook's display and the HTML page."""

import html
import os
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any

from . import _core

ROWS_DISPLAYED = 10
Path = str | os.PathLike[str]


def label_column(labels: list[Any]) -> Any:
    """Whole numbers stay exact beside gaps, where pandas would turn them into floats."""
    import pandas

    if all(x is None or (type(x) is int and abs(x) < 2**63) for x in labels):
        return pandas.Series(pandas.array(labels, "Int64") if None in labels else labels)
    return pandas.Series(labels, dtype=None if all(type(x) is str for x in labels) else object)


def notebook_html(
    summary: str, header: Sequence[Any], rows: Iterable[Sequence[Any]], total: int
) -> str:
    def line(cells: Sequence[Any], tag: str) -> str:
        texts = ("" if cell is None else html.escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line([*row[:-1], f"{row[-1]:.3f}"], "td") for row in rows)
    more = f"<p>The first {ROWS_DISPLAYED} of {total:,} rows. <code>to_frame()</code> has all.</p>"
    # The classes keep MathJax from taking a name with $ for a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><pre style="white-space: pre-wrap">'
        f"{html.escape(summary)}</pre><table><thead>{line(header, 'th')}</thead>"
        f"<tbody>{body}</tbody></table>{more if total > ROWS_DISPLAYED else ''}</div>"
    )


def written(page: str, path: Path | None) -> str | None:
    if path is None:
        return page
    _core.write_text(os.fsencode(path), page)
    return None


def aligned(source: _core.Answer | _core.Naming, path: Path | None) -> Any:
    if path is not None:
        return source.write_aligned(os.fsencode(path))
    import networkx

    with tempfile.TemporaryDirectory() as folder:
        aligned(source, file := os.path.join(folder, "aligned.graphml"))
        return networkx.read_graphml(file)


def missing_graphs() -> _core.InputError:
    return _core.InputError(
        "this needs the graphs, which a result lacks if it is from a pickle, a store or a rank "
        "other than 0"
    )
