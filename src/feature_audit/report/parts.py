"""What the report's sections share."""

from rich.text import Text

from feature_audit.marts import Row
from feature_audit.terminal import plain


def key_of(row: Row) -> tuple[str, ...]:
    return row["model_name"], row["model_version"], row["dataset"]


def title_of(key: tuple[str, ...]) -> str:
    return " / ".join(part for part in key if part not in ("default", None))


def heading(title: str, key: tuple[str, ...] = ()) -> list[Text]:
    return [Text(), plain(f"{title}: {title_of(key)}" if title_of(key) else title, "bold underline")]


def number(value: float | None, form: str) -> Text:
    return Text("-" if value is None else format(value, form))
