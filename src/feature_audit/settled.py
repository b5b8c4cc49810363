"""Finds the models whose SQL follows from the settings alone, so that they are compiled once.

They are those after the checks' gate that ask the database nothing while they compile.
"""

from datetime import UTC, datetime
from graphlib import TopologicalSorter
from typing import Any

GATE = "model.feature_audit.int_feature_audit__current_batches"


class Watcher:
    """A callback for a run that compiles every node, ephemeral models too."""

    def __init__(self) -> None:
        self._asked: set[str] = set()
        self._of_this_run = {_today()}

    def __call__(self, event: Any) -> None:
        if event.info.name == "SQLQuery" and event.data.node_info.node_status == "compiling":
            self._asked.add(event.data.node_info.unique_id)
        elif event.info.name == "MainReportVersion":
            self._of_this_run.add(event.info.invocation_id)

    def settled_sql(self, manifest: Any) -> dict[str, str]:
        parents = {name: node.depends_on.nodes for name, node in manifest.nodes.items()}
        after_gate, settled = {GATE}, {}
        for name in TopologicalSorter(parents).static_order():
            if after_gate.isdisjoint(parents.get(name, [])):
                continue
            after_gate.add(name)
            node = manifest.nodes[name]
            if (
                node.config.materialized != "incremental"
                and name not in self._asked
                and all(cte.id in settled for cte in node.extra_ctes)
                and not any(text in node.compiled_code for text in (*self._of_this_run, _today()))
            ):
                settled[name] = node.compiled_code
        return settled


def _today() -> str:
    return datetime.now(UTC).date().isoformat()


def put_in_place(manifest: Any, settled: dict[str, str]) -> None:
    """Each becomes one Jinja string, so that users' text in it stays text. Ephemeral models are inside."""
    for name, sql in settled.items():
        if not manifest.nodes[name].is_ephemeral_model:
            manifest.nodes[name].raw_code = "{{ " + ascii(sql) + " }}"
