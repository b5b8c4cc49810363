"""Collecting settings from a config file, flags or keywords. The dbt project judges their values."""

import glob
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from feature_audit.errors import InputError

Settings = dict[str, Any]

PREFIX = "feature_audit_"


def read_config(path: Path) -> Settings:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(
            f"cannot read the config file {path}: {getattr(error, 'strerror', error)}."
        ) from None
    return normalise(parse_mapping(text, str(path)), path.absolute().parent)


def parse_mapping(text: str, origin: str) -> Settings:
    try:
        mapping = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{origin} is not valid YAML{line}: {getattr(error, 'problem', error)}.") from None
    if not isinstance(mapping, dict | None):
        raise InputError(f"{origin} must hold a mapping, such as {{threshold: 0.3}}.")
    return mapping or {}


def normalise(given: Mapping[Any, Any], folder: Path) -> Settings:
    """Drops the vars' prefix, and makes paths absolute from `folder`."""
    settings = {str(name).removeprefix(PREFIX): value for name, value in given.items() if value is not None}
    for name in ("path", "labels_path"):
        if isinstance(settings.get(name), str | os.PathLike):
            settings[name] = _absolute(os.fspath(settings[name]), folder)
    return settings


def merge(*layers: Settings) -> Settings:
    """Later layers win. Mappings merge by key, so that one flag can change one role or weight."""
    merged: Settings = {}
    for layer in layers:
        for name, value in layer.items():
            both_mappings = isinstance(value, dict) and isinstance(merged.get(name), dict)
            merged[name] = merged[name] | value if both_mappings else value
    return merged


def _absolute(path: str, folder: Path) -> str:
    if not path or "://" in path:
        return path
    # DuckDB reads every path as a glob, but a folder or an existing file such as `log[1].csv` is not one.
    path = os.path.expanduser(path)  # noqa: PTH111 (Path.expanduser fails on a file named ~draft.csv)
    pattern = glob.escape(path) if os.path.exists(folder / path) else path  # noqa: PTH110 (never raises)
    return str(Path(glob.escape(str(folder)), pattern))
