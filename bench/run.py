"""Runs benchmarks: python bench/run.py [SUITE | SUITE.BENCHMARK] ...

A suite is a module of suites/, and its benchmarks are the functions in its BENCHMARKS list. With no
argument, all run.
"""

import importlib
import sys

from harness import BENCH


def main(wanted: list[str]) -> None:
    suites = sorted(path.stem for path in (BENCH / "suites").glob("[a-z]*.py"))
    for request in wanted or suites:
        suite, _, name = request.partition(".")
        if suite not in suites:
            sys.exit(f"{suite} is not a suite; the suites are {', '.join(suites)}")
        known = {run.__name__: run for run in importlib.import_module(f"suites.{suite}").BENCHMARKS}
        if name and name not in known:
            sys.exit(f"{name} is not in {suite}, which has {', '.join(known)}")
        for title in [name] if name else known:
            print(f"\n## {suite}.{title}\n", flush=True)
            known[title]()


if __name__ == "__main__":
    main(sys.argv[1:])
