"""Writing the marts as JSON or CSV."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from feature_audit.build import Gate
from feature_audit.marts import MARTS, fetch_rows, open_marts, select_mart

# A spreadsheet runs text that starts like this as a formula, unless an apostrophe comes first.
_FORMULA = r"^(\s*[=+\-@]|[\t\r\n])"


def write_json(database: Path, gates: dict[str, Gate], file: IO[str]) -> None:
    with open_marts(database) as connection:
        tables = {mart: fetch_rows(connection, select_mart(mart)) for mart in MARTS}
    document = {"gates": {name: asdict(gate) for name, gate in gates.items()}, **tables}
    file.write(json.dumps(document, default=_utc_text) + "\n")


def _utc_text(time: datetime) -> str:
    return time.replace(tzinfo=UTC).isoformat()


def write_csv(database: Path, folder: Path) -> None:
    with open_marts(database) as connection:
        for mart in MARTS:
            rows = connection.sql(select_mart(mart))
            columns = [
                f"""regexp_replace("{name}", '{_FORMULA}', '''\\1') as "{name}" """
                if str(kind) == "VARCHAR"
                else f'"{name}"'
                for name, kind in zip(rows.columns, rows.types, strict=True)
            ]
            rows.select(", ".join(columns)).write_csv(str(folder.absolute() / f"{mart}.csv"))
