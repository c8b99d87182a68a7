"""Finds who is who in two noisy views of one network. `match` is the place to start."""

from ._align import Alignment, align
from ._core import InputError, Progress
from ._core import version as __version__
from ._graph import Graph
from ._graphs import from_edges, graph
from ._graspologic import MatchResult, graph_match
from ._jobs import settings
from ._match import match
from ._result import Result
from ._store import Store, open_store

__all__ = [
    "Alignment",
    "Graph",
    "InputError",
    "MatchResult",
    "Progress",
    "Result",
    "Store",
    "__version__",
    "align",
    "from_edges",
    "graph",
    "graph_match",
    "match",
    "open_store",
    "settings",
]
