"""Each kind of report in headless Chromium, used as a reader would use it."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CORRMATCH_PROGRAM", ROOT / "build/corrmatch")
LAPTOP, PHONE = 1366, 390
MARKUP = "</script><img src=x onerror=alert(1)><b>&amp;"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    driver = shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("Skipped: there is no Chromium, or no driver for it")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync" + " no-sandbox" * (os.geteuid() == 0)
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(service=Service(driver), options=options) as running:
        yield running


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def run(self, words, launcher=()):
        subprocess.run(
            [*launcher, PROGRAM, *words.split()], cwd=self.folder, check=True, capture_output=True
        )

    def open(self, name, width=LAPTOP):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.browser.get((self.folder / name).as_uri())
        assert self.script("return document.documentElement.scrollWidth") <= width
        return int(self.one("body").get_attribute("data-charts"))

    def script(self, code, *arguments):
        return self.browser.execute_script(code, *arguments)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        code = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.script(code, selector)

    def click(self, selector):
        self.script("arguments[0].scrollIntoView({block: 'center'})", self.one(selector))
        self.one(selector).click()

    def type(self, selector, text):
        self.one(selector).clear()
        self.one(selector).send_keys(text)

    def drawn(self, side):
        """The labels at the ends of the chosen vertex's edges, as Cytoscape holds them."""
        code = """return document.querySelectorAll('.drawing')[arguments[0]]._cyreg.cy
            .nodes('.centre').neighborhood('node').map(node => node.data('label'))"""
        return set(self.script(code, side))


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tmp_path)
    assert browser.get_log("browser") == []


def write_views(folder, letters="ab", n=60):
    """Views of one graph, in which x7 is vertex 7 of view x. The last alone has vertex n - 1."""
    rng = random.Random(1)
    parent = [(u, v) for u in range(n) for v in range(u) if rng.random() < 0.25]
    views = []
    for x in letters:
        edges = [e for e in parent if rng.random() < 0.9 and (x == letters[-1] or n - 1 not in e)]
        rng.shuffle(edges)
        names = [MARKUP if (x, u) == ("a", 0) else f"{x}{u}" for u in range(n)]
        (folder / f"{x}.tsv").write_text("".join(f"{names[u]}\t{names[v]}\n" for u, v in edges))
        views.append([{sum(e) - u for e in edges if u in e} for u in range(n)])
    return views


@pytest.mark.parametrize(("width", "stored"), [(LAPTOP, False), (PHONE, True)])
def test_a_reader_finds_a_name_and_its_neighbours(page, width, stored):
    a, b = write_views(page.folder)
    page.run("match a.tsv b.tsv " + ("--store run.h5" if stored else "--html page.html"))
    if stored:
        page.run("report run.h5 -o page.html")
    assert page.open("page.html", width) == 4
    assert page.one("h1").text.startswith("The graphs match")
    assert page.texts("details:not([open]) h2") == ["Overlap by candidate", "Load of each rank"]
    assert page.texts("#lone td:nth-child(2)") == ["b59"]

    u = next(
        u for u in range(10, 59) if a[u] - b[u] and b[u] - a[u] and not {0, 59} & (a[u] | b[u])
    )
    page.type("#search", f"A{u}")
    assert page.texts("#pairs td")[:2] == [f"a{u}", f"b{u}"] and len(page.texts("#pairs tr")) == 2
    page.click("#pairs tbody tr")
    assert page.one(".detail h2").text == f"a{u} = b{u}"
    for kind, expected in {
        "common": a[u] & b[u],
        "lost": a[u] - b[u],
        "gained": b[u] - a[u],
    }.items():
        assert set(page.texts(f".{kind} button")) == {f"a{v} = b{v}" for v in expected}
    assert [page.drawn(0), page.drawn(1)] == [{f"a{v}" for v in a[u]}, {f"b{v}" for v in b[u]}]
    other = int(page.texts(".alternatives button")[0].split()[0][1:])
    assert f"({len(a[u] & b[other])} common" in page.texts(".alternatives button")[0]

    neighbour = page.texts(".lost button")[0]
    page.click(".lost button")
    assert page.one(".detail h2").text == neighbour

    page.type("#search", "onerror")
    page.click("#pairs tbody tr")
    assert page.one(".detail h2").text == f"{MARKUP} = b0"
    assert page.texts("img, b b, td *, h2 *") == []


def test_doubts_are_stated_and_rows_are_sorted_and_filtered(page):
    write_views(page.folder)
    seeds = [(u, u) for u in range(1, 9)] + [(20, 30)]
    (page.folder / "seeds.tsv").write_text("".join(f"a{u}\tb{v}\n" for u, v in seeds))
    page.run("match a.tsv b.tsv --seeds seeds.tsv --alternatives 3 --html page.html")
    page.open("page.html")
    assert page.texts(".warning button") == ["a20 = b30"]
    page.click("#pairs th:nth-child(2) button")
    numbers = [int(name[1:]) for name in page.texts("#pairs td:nth-child(2)")]
    assert len(numbers) == 59 and numbers == sorted(numbers)
    page.type("#most", "0.5")
    assert "a20" in page.texts("#pairs td") and "a1" not in page.texts("#pairs td")
    page.click(".warning button")
    assert page.one(".detail h2").text == "a20 = b30"


def test_a_large_match_shows_a_stated_part(page):
    page.run("generate --n 30000 --degree 8 --rho 1 --out .")
    page.run("match a.edges b.edges --html page.html")
    page.open("page.html")
    assert "of the 30,000 rows" in page.one("#part").text
    assert page.drawn(0) and (page.folder / "page.html").stat().st_size < 5e6


def test_an_alignment_compares_any_two_graphs(page):
    views = write_views(page.folder, "abc")
    page.run("align a.tsv b.tsv c.tsv --html page.html --store all.h5")
    page.run("report all.h5 -o stored.html")
    for name, width in (("page.html", LAPTOP), ("stored.html", PHONE)):
        page.open(name, width)
        page.type("#search", "c17")
        assert page.texts("#pairs td")[:3] == ["a17", "b17", "c17"]
        page.click("#pairs tbody tr")
        Select(page.one(".drawings > :last-child select")).select_by_index(2)
        assert page.drawn(1) == {f"c{v}" for v in views[2][17]}


def test_stores_of_the_first_version_open(page):
    for name, charts in {"run-1": 4, "run-1-unfinished": 2}.items():
        shutil.copy(ROOT / f"mpi_tests/store/samples/{name}.h5", page.folder)
        page.run(f"report {name}.h5 -o {name}.html")
        assert page.open(f"{name}.html") >= charts


def test_no_match_scaling_and_studies(page):
    page.run("generate --n 60 --degree 16 --rho 0 --out .")
    for ranks in "12":
        page.run(
            f"match a.edges b.edges --candidates 60 --threads 1 --store {ranks}.h5",
            ["mpirun", "-n", ranks],
        )
    page.run("report 2.h5 -o none.html")
    assert page.open("none.html") == 4 and page.one("h1").text.startswith("No match")
    page.run("report 1.h5 2.h5 -o scaling.html")
    assert page.open("scaling.html") == 2
    grid = "n = [40, 80, 120]\ndegree = 16\nrho = [0.6, 0.7, 0.8, 0.9]\nrepetitions = 3\n"
    (page.folder / "study.toml").write_text(grid + "[settings]\ncandidates = 1\n")
    page.run("study study.toml --store study.h5")
    page.run("report study.h5 -o study.html")
    assert page.open("study.html") >= 3
