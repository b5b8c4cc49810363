"""fakesnow, mended in three places where it is unlike Snowflake and no SQL of ours could help."""

import contextlib
import re
from unittest import mock

import fakesnow
import snowflake.connector
from dbt.adapters.snowflake.column import SnowflakeColumn
from fakesnow.cursor import FakeSnowflakeCursor

execute, from_description = FakeSnowflakeCursor.execute, SnowflakeColumn.from_description


def execute_without_temporary_views(cursor, sql, *arguments, **keywords):
    """DuckDB keeps them in no schema, and dbt appends through one."""
    return execute(cursor, re.sub(r"temporary\s+view", "view", sql, count=1), *arguments, **keywords)


def column_of(name, data_type):
    """fakesnow describes a list by DuckDB's name for its type."""
    return from_description(name, "ARRAY" if data_type.endswith("[]") else data_type)


@contextlib.contextmanager
def running():
    with (
        fakesnow.patch(),
        # It would make NUMBER(38, 0) a 64-bit integer, which sums of hashes overflow.
        mock.patch("fakesnow.transforms.transforms.NUMBER_38_0", None),
        mock.patch.object(FakeSnowflakeCursor, "execute", execute_without_temporary_views),
        mock.patch.object(SnowflakeColumn, "from_description", column_of),
    ):
        yield snowflake.connector.connect(database="analytics")
