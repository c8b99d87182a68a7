"""One match on two ranks in two network namespaces, as on two nodes: python bench/two_nodes.py

It needs root. The namespaces are joined only through this script, which delays each packet, so the
kernel needs no netem. The relay shares the cores with the ranks.
"""

import fcntl
import os
import select
import struct
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from harness import PROGRAM, execute, random_pair, row, scratch, seeds

ADDRESSES = ("10.0.0.1", "10.0.0.2")
TUNSETIFF, TAP_WITHOUT_HEADER = 0x400454CA, 0x1002


def tap(name: str) -> int:
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", name.encode(), TAP_WITHOUT_HEADER))
    return device


def relay(ends: tuple[int, int], delay: list[float]) -> None:
    waiting: deque[tuple[float, int, bytes]] = deque()
    with suppress(OSError):  # The other namespace ends first.
        while True:
            patience = max(waiting[0][0] - time.monotonic(), 0) if waiting else None
            for end in select.select(ends, [], [], patience)[0]:
                waiting.append(
                    (time.monotonic() + delay[0], sum(ends) - end, os.read(end, 1 << 17))
                )
            while waiting and waiting[0][0] <= time.monotonic():
                os.write(*waiting.popleft()[1:])


def connect(other: int) -> tuple[int, int]:
    ends = (tap("wire0"), tap("wire1"))
    execute(["ip", "link", "set", "wire1", "netns", other])
    for k, enter in enumerate(([], ["nsenter", "-n", "-t", other])):
        execute([*enter, "ip", "address", "add", f"{ADDRESSES[k]}/24", "dev", f"wire{k}"])
        execute([*enter, "ip", "link", "set", f"wire{k}", "up", "mtu", 65000])
        execute([*enter, "ip", "link", "set", "lo", "up"])
    return ends


def compare(agent: Path, delay: list[float]) -> None:
    nodes = ["--host", ",".join(ADDRESSES), "--mca", "plm_rsh_agent", agent, "--bind-to", "none"]
    row("match", "one node, s", "two nodes", "with 0.1 ms", "with 1 ms", "the same file")
    for name, pair, options in (
        ("200 candidates of dense", (500, 80, 0), ["--candidates", 200]),
        ("one of stream, on a team", (10_000, 100, 0.72), ["--engine", "stream"]),
    ):
        folder, seconds, files = random_pair(*pair, seeds(1)[0]), [], set()
        for launch, delay[0] in (([], 0), (nodes, 0), (nodes, 1e-4), (nodes, 1e-3)):
            command = [PROGRAM, "match", folder / "a.edges", folder / "b.edges", "--threads", 1]
            process = execute(["mpirun", "-n", 2, *launch, *command, *options])
            seconds.append(f"{process.seconds:.1f}")
            files.add(process.output)
        row(name, *seconds, len(files) == 1)


def main() -> None:
    if sys.argv[1:] != ["inside"]:
        os.execvp("unshare", ["unshare", "-n", sys.executable, __file__, "inside"])
    node = ["unshare", "-nu", "sh", "-c", "hostname second; echo; exec cat"]
    with subprocess.Popen(node, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout is not None
        other.stdout.readline()
        delay = [0.0]
        threading.Thread(target=relay, args=(connect(other.pid), delay), daemon=True).start()
        agent = scratch() / "agent"
        agent.write_text(f'#!/bin/sh\nshift\nexec nsenter -n -u -t {other.pid} sh -c "$*"\n')
        agent.chmod(0o700)
        compare(agent, delay)


if __name__ == "__main__":
    main()
