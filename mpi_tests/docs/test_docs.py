"""The manual against the product: its tutorial runs, its links lead somewhere, its rules hold."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tutorial_runs_and_the_reference_has_the_fields_of_its_report(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    first = [Path(os.environ["CORRMATCH_PROGRAM"]).parent, Path(sys.executable).parent]
    path = os.pathsep.join([*map(str, first), os.environ["PATH"]])
    script = "".join(blocks)
    subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )

    truth = dict(
        line.split("\t") for line in (tmp_path / "pair/truth.tsv").read_text().splitlines()
    )
    sure = [line.split("\t") for line in (tmp_path / "sure.tsv").read_text().splitlines()[1:]]
    assert "Valjean" in [a for a, _, _ in sure]
    assert sum(truth[a] == b for a, b, _ in sure) > 0.8 * len(sure)

    reference = (ROOT / "docs/reference.md").read_text()
    fields = json.loads((tmp_path / "nothing.json").read_text())
    assert [field for field in fields if f"`{field}`" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_folders_use_only_what_the_architecture_allows():
    table = re.findall(
        r"^\| `src/(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE
    )
    allowed = {
        folder: {folder, "corrmatch", "control", *re.findall(r"\w+", uses)}
        for folder, uses in table
    }
    for file in (ROOT / "src").rglob("*.[ch]pp"):
        folder = file.relative_to(ROOT / "src").parts[0]
        assert set(re.findall(r'#include "(\w+)/', file.read_text())) <= allowed[folder], file
        assert folder == "parallel" or "<mpi.h>" not in file.read_text(), file
