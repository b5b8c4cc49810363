"""Speed benchmarks. They write about 40 GB of logs under build/benchmark."""

from typing import Annotated

import typer

from benchmarks.speed import command, peers, width


def main(
    days: Annotated[int, typer.Option(help="Daily files in the main case. 0 leaves it out.")] = 100,
    case: Annotated[list[str] | None, typer.Option(help="Only these shapes and layouts.")] = None,
    shapes: Annotated[bool, typer.Option(help="Time other shapes and layouts too.")] = True,
) -> None:
    if days:
        peers.compare(days)
        command.compare()
    if shapes:
        width.survey(case or [])


typer.run(main)
