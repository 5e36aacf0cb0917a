"""The manual's examples and links."""

import re

import pytest

import grader
from support import PYTHON_SUM, TESTS, make_problem, write

TOP = TESTS.parent
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]


def test_the_api_s_examples_run(tmp_path, capsys):
    write("config.yaml", "format: 1")
    make_problem(tmp_path / "problems/estojo")
    write("ana.py", PYTHON_SUM)
    text = (TOP / "docs/api.md").read_text()
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {})
    assert capsys.readouterr().out.startswith("AC 100")
    assert [name for name in grader.__all__ if f"`{name}" not in text] == ["__version__"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_ci_runs_the_readme_s_test_command():
    [command] = re.findall(r"^.*bin/pytest$", (TOP / "README.md").read_text(), re.MULTILINE)
    assert command in (TOP / ".ci/run").read_text().splitlines()
