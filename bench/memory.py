"""The memory of a match under mpirun, over all its processes."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from harness import Run, match


def descendants(process: int) -> list[int]:
    found = []
    with suppress(OSError):
        for task in Path(f"/proc/{process}/task").iterdir():
            for child in map(int, (task / "children").read_text().split()):
                found += [child, *descendants(child)]
    return found


def matching_bytes() -> int:
    """The memory of the launcher and the ranks now. What they share counts once."""
    private = shared = 0
    for process in descendants(os.getpid()):
        with suppress(OSError, KeyError):
            if "match" not in Path(f"/proc/{process}/cmdline").read_text().split("\0"):
                continue
            lines = Path(f"/proc/{process}/status").read_text().splitlines()
            sizes = {line.split()[0]: int(line.split()[1]) for line in lines if line[:3] == "Rss"}
            private += sizes["RssAnon:"]
            shared = max(shared, sizes["RssShmem:"] + sizes["RssFile:"])
    return 1024 * (private + shared)


def match_with_memory(pair: Path, *options: object) -> tuple[Run, int]:
    """A match on two ranks, and the peak of their total memory, sampled 20 times a second."""
    samples, done = [0], threading.Event()

    def sample() -> None:
        while not done.wait(0.05):
            samples.append(matching_bytes())

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        run = match(pair, *options, ranks=2)
    finally:
        done.set()
        sampler.join()
    return run, max(*samples, run.peak_bytes)
