"""Printing text that comes from a log, which may hold anything."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import IO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

WIDTH = 100


def open_console(file: IO[str] | None = None) -> Console:
    """At most 100 columns wide, and exactly that in a pipe or a file."""
    console = Console(file=file, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, WIDTH) if console.file.isatty() else WIDTH
    return console


def printable(value: object) -> str:
    """Spells out what would move the cursor, reorder the line, or not fit the output's encoding."""
    text = "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") else char
        for char in str(value)
    )
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def plain(value: object, style: str = "") -> Text:
    return Text(printable(value), style)


def table(
    text_columns: Sequence[str], number_columns: Sequence[str], rows: Iterable[Sequence[Text]]
) -> Table:
    """Long text folds onto further lines, so that two long names never look the same."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in text_columns:
        result.add_column(name, overflow="fold")
    for name in number_columns:
        result.add_column(name, justify="right", no_wrap=True)
    for row in rows:
        result.add_row(*row)
    return result


def print_page(console: Console, parts: Iterable[RenderableType]) -> None:
    """Without the padding at the ends of lines, which would clutter a log or a diff."""
    with console.capture() as page:
        console.print(*parts, sep="\n")
    text = "\n".join(line.rstrip() for line in page.get().splitlines()).strip("\n")
    try:
        print(text, file=console.file, flush=True)
    except BrokenPipeError:
        # `| head` has seen enough. Python would fail again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), console.file.fileno())


def print_error(message: object) -> None:
    lines = str(message).removeprefix("feature_audit: ").splitlines()
    print("feature_audit: " + "\n".join(map(printable, lines)), file=sys.stderr)
