"""The manual's examples, the man page and the version."""

import ast
import gzip
import re
import shutil
import sys
import tomllib

import corrmatch
from conftest import BUILD, SOURCE, command, python_on_ranks, run
from corrmatch import _core


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.S)
    assert found
    return found


def test_the_python_examples_run(pair, tmp_path):
    shutil.copytree(pair, tmp_path / "pair")
    examples = blocks("python.md", "python")
    run(sys.executable, "-c", "".join(code for code in examples if "MPI" not in code), cwd=tmp_path)
    python_on_ranks(2, "".join(code for code in examples if "MPI" in code), tmp_path)


def test_the_cpp_and_cmake_examples_are_parts_of_those_that_run():
    def squeezed(text):
        return " ".join(text.split())

    files = [path for path in (SOURCE / "examples").iterdir() if path.is_file()]
    examples = squeezed("".join(path.read_text() for path in files))
    for code in blocks("library.md", "cpp") + blocks("library.md", "cmake"):
        assert squeezed(code) in examples


def test_the_man_page_has_every_command_and_option():
    page = gzip.decompress((BUILD / "corrmatch.1.gz").read_bytes()).decode().replace("\\-", "-")
    sections = dict(part.split("\n", 1) for part in page.split(".SS corrmatch ")[1:])
    assert sorted(sections) == sorted(re.findall(r"^  ([a-z]+) ", command("--help"), re.M))
    for name, section in sections.items():
        option = r"--[a-z][-\w]*"
        assert set(re.findall(option, command(name, "--help"))) <= set(re.findall(option, section))


def test_one_version():
    version = corrmatch.__version__
    assert command("--version") == f"corrmatch {version}\n"
    assert tomllib.loads((SOURCE / "pyproject.toml").read_text())["project"]["version"] == version
    assert f"\nversion: {version}\n" in (SOURCE / "CITATION.cff").read_text()
    assert f"\n## {version}\n" in (SOURCE / "CHANGELOG.md").read_text()


def test_the_stub_declares_what_the_compiled_module_has():
    def declared(body):
        nodes = [
            getattr(node, "target", None) or getattr(node, "targets", [node])[0] for node in body
        ]
        names = {getattr(node, "name", None) or getattr(node, "id", "_") for node in nodes}
        return {name for name in names if not name.startswith("_")}

    def public(thing):
        return {name for name in vars(thing) if not name.startswith("_")} - {"name", "value"}

    stub = ast.parse((SOURCE / "python/corrmatch/_core.pyi").read_text()).body
    assert declared(stub) == public(_core)
    for node in stub:
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
            assert declared(node.body) == public(getattr(_core, node.name))
