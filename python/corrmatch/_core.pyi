# The compiled module, from python/src.
from typing import Any

class InputError(ValueError): ...

class Progress:
    candidates: int
    budget: int | None
    best_overlap: int
    seconds: float

def __getattr__(name: str) -> Any: ...
