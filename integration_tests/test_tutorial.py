"""Runs the tutorial, and compares what it prints with the page."""

import doctest

from support.warehouse import PROJECT


def test_the_tutorial_prints_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(
        str(PROJECT / "docs" / "tutorial.md"),
        module_relative=False,
        encoding="utf-8",
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
    )
    assert attempted > 10
    assert failed == 0
