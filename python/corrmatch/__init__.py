"""Finds who is who in two noisy views of one network. `match` is the place to start."""

from ._core import InputError, Progress
from ._core import version as __version__
from ._graphs import Graph, from_edges, graph
from ._graspologic import MatchResult, graph_match
from ._match import match, settings
from ._result import Result
from ._store import Store, open_store

__all__ = [
    "Graph",
    "InputError",
    "MatchResult",
    "Progress",
    "Result",
    "Store",
    "__version__",
    "from_edges",
    "graph",
    "graph_match",
    "match",
    "open_store",
    "settings",
]
