"""The manual's code runs, and prints what it shows."""

import doctest
import re
import shlex

import pytest
from conftest import ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_sessions(page, tmp_path, monkeypatch):
    (tmp_path / "take_ends.py").write_text(blocks(page, "python")[0])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks(page, "python")[0], names)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), names, page, page, 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert results.attempted > 0 and results.failed == 0


def test_the_commands(command, tmp_path):
    (tmp_path / "take_ends.py").write_text(blocks("docs/python.md", "python")[0])
    shown = re.findall(
        r"^\$ gamesolve (.*)\n((?:[^$].*\n)*)",
        "".join(blocks("docs/python.md", "shell-session")),
        re.MULTILINE,
    )
    assert len(shown) >= 3
    for arguments, output in shown:
        assert command("", *shlex.split(arguments)) == output
