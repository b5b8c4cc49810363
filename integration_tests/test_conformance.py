"""The check that users run on their own warehouse, and the dialects that it covers."""

import re

from support import conformance
from support.warehouse import PROJECT, Warehouse, project_with_metrics

# They give settings or limits and no answer, or work on DuckDB and Postgres only.
UNCHECKED = {
    "batch_storage",
    "before_query",
    "checksummed_rows",
    "chunk_scale",
    "longest_name",
    "text_at_path",
}


def test_duckdb_conforms_and_nothing_is_left(warehouse):
    conformance.assert_passes(warehouse)
    assert warehouse.query("from information_schema.tables").empty


def test_a_wrong_answer_is_named_and_nothing_is_left(tmp_path):
    project = project_with_metrics(tmp_path / "project", {})
    (project / "macros/wrong.sql").write_text("{% macro duckdb__text_end(text, length) %}'x'{% endmacro %}")
    warehouse = Warehouse(tmp_path, project)
    said = conformance.check(warehouse)
    assert "fails 1 of" in said
    assert "text_end gives x, not bc" in said
    assert warehouse.query("from information_schema.tables").empty


def test_the_check_calls_every_macro_of_the_interface():
    names = set(re.findall(r"macro (\w+)\(", (PROJECT / "macros/dialect/interface.sql").read_text()))
    check = "".join(file.read_text() for file in (PROJECT / "macros/conformance").glob("*.sql"))
    assert names - set(re.findall(r"(\w+)\(", check)) == UNCHECKED
