"""The manual's Python runs, and its sessions print what they show."""

import doctest
import linecache
import re
import shlex

import pytest
from conftest import ROOT

PATHS = [ROOT / "README.md", ROOT / "python/README.md", *ROOT.glob("docs/*.md")]
PAGES = {page: page.read_text() for page in PATHS}
WITH_PYTHON = sorted(page for page, text in PAGES.items() if "```py" in text)


def with_source(text, name):
    """As in a notebook's cell, where the compiler can read it."""
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    return compile(text, name, "exec")


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_a_page(page, command, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    names, examples = {"__name__": "manual"}, 0
    blocks = re.findall(r"```([\w-]+)\n(.*?)```", PAGES[page], re.DOTALL)
    for number, (language, block) in enumerate(blocks):
        title = f"{page.stem}-{number}"
        if language == "python":
            if file := re.match(r"# (\w+\.py)\n", block):
                (tmp_path / file[1]).write_text(block)
            exec(with_source(block, f"<{title}>"), names)
            examples += block.count("\nassert ")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, title, str(page), 0)
            results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
                test, clear_globs=False
            )
            assert results.failed == 0
            names, examples = test.globs, examples + results.attempted
        elif language == "shell-session":
            for arguments, output in re.findall(
                r"^\$ gamesolve (.*)\n((?:(?!\$).*\n)*)", block, re.M
            ):
                code = int(output.startswith("Wrong answer"))
                assert command("", *shlex.split(arguments), code=code) == output
                examples += 1
    assert examples > 0


def prose(page):
    return re.sub(r"```.*?```", "", PAGES[page], flags=re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", prose(target), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
