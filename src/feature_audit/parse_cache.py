"""Keeps the parsed dbt project between calls, since parsing takes as long as auditing a small log."""

import contextlib
import hashlib
import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from dbt.contracts.graph.manifest import Manifest
from platformdirs import user_cache_path

KEPT = 20


def cache_file(project: Path, database: Path, variables: Mapping[str, Any]) -> Path:
    """Named by all that parsing depends on. Of a log's path, only its presence counts."""
    settings = {
        name: value is not None if name.endswith("_path") else value for name, value in variables.items()
    }
    digest = hashlib.sha256(
        json.dumps([version("dbt-core"), version("dbt-duckdb"), database.name, settings]).encode()
    )
    for file in sorted(project.rglob("*.sql")) + sorted(project.rglob("*.yml")):
        digest.update(bytes(file.relative_to(project)) + file.read_bytes())
    return user_cache_path("feature_audit") / "parsed" / f"{digest.hexdigest()}.msgpack"


def load(file: Path) -> Manifest | None:
    try:
        manifest: Manifest = Manifest.from_msgpack(file.read_bytes())
    # Whatever is wrong with the file, parsing again mends it.
    except Exception:
        return None
    return manifest


def save(manifest: Manifest, file: Path) -> None:
    # A home folder may be read-only.
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as unfinished:
            unfinished.write(manifest.to_msgpack())
        Path(unfinished.name).replace(file)
        for old in sorted(file.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT]:
            old.unlink()
