"""Keeps what dbt made of the project between calls, since that takes longer than auditing a small log."""

import contextlib
import gzip
import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from platformdirs import user_cache_path

from feature_audit.settings import PREFIX

KEPT = 60

# Only these settings change a ref() or a config().
PARSED_SETTINGS = ("task", "sign", "fail_on")


def cache_files(project: Path, database: Path, variables: Mapping[str, Any]) -> tuple[Path, Path]:
    """For the parsed project and for its compiled SQL, each named by all that it depends on."""
    files = sorted(project.rglob("*.sql")) + sorted(project.rglob("*.yml"))
    code = {str(file.relative_to(project)): file.read_text(encoding="utf-8") for file in files}
    read = re.findall(r"""env_var\(\s*['"](?!FEATURE_AUDIT_DB)(\w+)""", "".join(code.values()))
    shared = [
        sys.version,
        [version(package) for package in ("dbt-core", "dbt-common", "dbt-duckdb", "jinja2")],
        database.name,
        code,
        [os.getenv(name) for name in read],
    ]
    # Of a log's path, only its presence counts.
    settings = {
        name: value is not None if name.endswith("_path") else value for name, value in variables.items()
    }
    parsed = [settings.get(PREFIX + name) for name in PARSED_SETTINGS]
    return _named([shared, parsed], ".msgpack"), _named([shared, settings], ".json")


def _named(key: Any, suffix: str) -> Path:
    digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()
    return user_cache_path("feature_audit") / "parsed" / (digest + suffix)


def load[T](file: Path, decode: Callable[[bytes], T]) -> T | None:
    try:
        return decode(gzip.decompress(file.read_bytes()))
    # Whatever is wrong with the file, doing the work again mends it.
    except Exception:
        return None


def save(file: Path, content: bytes) -> None:
    # A home folder may be read-only.
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as unfinished:
            # For its checksum: damaged code may still load, and give other numbers.
            unfinished.write(gzip.compress(content, compresslevel=0))
        Path(unfinished.name).replace(file)
        for old in sorted(file.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT]:
            old.unlink()
