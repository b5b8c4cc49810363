"""The warehouses behind one interface: load a table, run dbt, read a mart."""

import contextlib
import json
import os
import shutil
import uuid
from decimal import Decimal
from unittest import mock

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from support import postgres_server
from support.servers import free_ports, wait_for_port
from support.warehouse import MART_KEYS, MODEL_KEYS, PROJECT, Warehouse

THRIFT_PORT = "spark.hadoop.hive.server2.thrift.port"


class EngineWarehouse(Warehouse):
    """A schema of its own on a running engine."""

    def __init__(self, engine, folder, project=PROJECT):
        super().__init__(folder, project)
        self.engine = engine
        self.schema = f"audit_{uuid.uuid4().hex[:8]}"
        self.target = engine.name
        engine.query(f"create schema {engine.prefix}{self.schema}")

    def connected(self):
        return mock.patch.dict(os.environ, FEATURE_AUDIT_SCHEMA=self.schema, **self.engine.environment)

    def dbt(self, *arguments, **settings):
        with self.connected():
            return super().dbt(*arguments, **settings)

    def name_of(self, table):
        return f"{self.engine.prefix}{self.schema}.{table}"

    def load(self, name, table, by_day=False):
        """Replaces a table with this Arrow table, and returns its full name."""
        folder = self.folder / uuid.uuid4().hex
        folder.mkdir()
        pq.write_table(
            table, folder / "rows.parquet", coerce_timestamps="us", allow_truncated_timestamps=True
        )
        self.engine.query(f"drop table if exists {self.name_of(name)}{self.engine.with_its_views}")
        self.engine.load(self.name_of(name), folder, table.schema, by_day)
        return self.name_of(name)

    def query(self, sql):
        return self.engine.query(sql)

    def readable(self, log):
        """fakesnow cannot look up a key that holds a backslash, or starts with a dollar sign."""
        if self.target != "snowflake":
            return log
        return log.rename(columns=lambda name: name.replace("\\", "/").replace("$", ""))

    def table_names(self):
        if self.engine.name == "spark":
            return [table.name for table in self.engine.session.catalog.listTables(self.schema)]
        tables = f"select table_name from {self.engine.prefix}information_schema.tables"
        return list(self.query(f"{tables} where lower(table_schema) = '{self.schema}'").table_name)

    def table(self, mart):
        rows = self.query(f"select * from {self.name_of(mart)}")
        return rows.sort_values(MODEL_KEYS + MART_KEYS[mart], ignore_index=True)


class Postgres:
    name = "postgres"
    prefix = ""
    with_its_views = " cascade"

    def __init__(self, port):
        import psycopg2

        self.connection = psycopg2.connect(
            host="127.0.0.1", port=port, user="feature_audit", dbname="postgres"
        )
        self.connection.autocommit = True
        self.environment = {"PGHOST": "127.0.0.1", "PGPORT": str(port)}
        self.environment |= {"PGUSER": "feature_audit", "PGDATABASE": "postgres"}

    def query(self, sql):
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            return as_frame(cursor.fetchall(), cursor.description) if cursor.description else None

    def load(self, name, folder, schema, by_day):
        """A map or a record becomes jsonb."""
        from psycopg2.extras import execute_values

        types = [postgres_type(field.type) for field in schema]
        quoted = ['"' + name.replace('"', '""') + '"' for name in schema.names]
        columns = ", ".join(f"{name} {type}" for name, type in zip(quoted, types, strict=True))
        self.query(
            f"create table {name} ({columns})" + (" partition by range (predicted_at)" if by_day else "")
        )
        table = pq.read_table(folder / "rows.parquet")
        for day in set(table["predicted_at"].to_pandas().dt.floor("D")) if by_day else []:
            bounds = f"from ('{day}') to ('{day + pd.Timedelta('24h')}')"
            self.query(f"create table {name}_{day:%Y%m%d} partition of {name} for values {bounds}")
        rows = [
            [
                as_json(cell) if type == "jsonb" else cell
                for cell, type in zip(row.values(), types, strict=True)
            ]
            for row in table.to_pylist(maps_as_pydicts="strict")
        ]
        template = "(" + ", ".join(f"%s::{type}" for type in types) + ")"
        with self.connection.cursor() as cursor:
            execute_values(cursor, f"insert into {name} values %s", rows, template)


def as_frame(rows, description):
    plain = [[float(cell) if isinstance(cell, Decimal) else cell for cell in row] for row in rows]
    return pd.DataFrame(plain, columns=[column.name for column in description])


def as_json(cell):
    """JSON has no NaN and no infinity, so they are in quotes."""
    return None if cell is None else json.dumps(json.loads(json.dumps(cell), parse_constant=str))


def postgres_type(kind):
    if pa.types.is_list(kind) and postgres_type(kind.value_type) != "jsonb":
        return postgres_type(kind.value_type) + "[]"
    if pa.types.is_nested(kind):
        return "jsonb"
    if pa.types.is_timestamp(kind):
        return "timestamptz" if kind.tz else "timestamp"
    return {"int32": "integer", "int64": "bigint", "bool": "boolean", "double": "float8"}.get(
        str(kind), "text"
    )


class Snowflake:
    """fakesnow, which translates Snowflake's SQL for DuckDB in this process."""

    name = "snowflake"
    prefix = with_its_views = ""

    def __init__(self, connection):
        self.connection = connection
        self.environment = {"SNOWFLAKE_ACCOUNT": "fake", "DBT_ENV_SECRET_SNOWFLAKE_PASSWORD": "unused"}

    def query(self, sql):
        cursor = self.connection.cursor().execute(sql)
        return as_frame(cursor.fetchall(), cursor.description).rename(columns=str.lower)

    def load(self, name, folder, schema, by_day):
        """Whatever is nested becomes a variant."""
        columns = ", ".join(
            f'{"to_json" if pa.types.is_nested(field.type) else ""}("{field.name}") as "{field.name.upper()}"'
            for field in schema
        )
        self.connection._duck_conn.execute(
            f"create table {name.upper()} as select {columns} from '{folder}/*.parquet'"
        )


class Trino:
    name = "trino"
    with_its_views = ""

    def __init__(self, connection, catalog="iceberg"):
        self.connection = connection
        self.prefix = f"{catalog}."
        self.environment = {"TRINO_HOST": "127.0.0.1", "TRINO_PORT": str(connection.port)}
        self.environment["TRINO_CATALOG"] = catalog

    def other_way(self):
        return Trino(self.connection, "plain_hive")

    def query(self, sql):
        cursor = self.connection.cursor().execute(sql)
        rows = cursor.fetchall()
        return pd.DataFrame(rows, columns=[column.name for column in cursor.description or []] or None)

    def load(self, name, folder, schema, by_day):
        """Hive reads the Parquet files, and the catalog gets a copy."""
        files = name.replace(self.prefix, "hive.", 1) + f"_{uuid.uuid4().hex[:8]}"
        columns = ", ".join(f'"{field.name}" {trino_type(field.type)}' for field in schema)
        self.query(
            f"create table {files} ({columns}) with (format = 'PARQUET', external_location = 'file://{folder}')"
        )
        if self.prefix == "plain_hive.":
            self.query(f"create table {name} as select * from {files.replace('hive.', self.prefix, 1)}")
            return
        selected = ", ".join(
            f"with_timezone({field.name}, 'UTC') as {field.name}"
            if getattr(field.type, "tz", None)
            else f'"{field.name}"'
            for field in schema
        )
        properties = "with (partitioning = array['day(predicted_at)'])" if by_day else ""
        self.query(f"create table {name} {properties} as select {selected} from {files}")


def trino_type(kind):
    if pa.types.is_map(kind):
        return f"map({trino_type(kind.key_type)}, {trino_type(kind.item_type)})"
    if pa.types.is_list(kind):
        return f"array({trino_type(kind.value_type)})"
    if pa.types.is_struct(kind):
        return "row(" + ", ".join(f'"{field.name}" {trino_type(field.type)}' for field in kind) + ")"
    if pa.types.is_timestamp(kind):
        return "timestamp(6)"
    return {"int32": "integer", "int64": "bigint", "bool": "boolean", "double": "double"}.get(
        str(kind), "varchar"
    )


class Spark:
    name = "spark"
    prefix = with_its_views = ""

    def __init__(self, session):
        self.session = session
        self.environment = {"SPARK_METHOD": "session"}

    def other_way(self):
        """The same session behind a Thrift server, which ends with it."""
        port = int(self.session.conf.get(THRIFT_PORT))
        server = self.session._jvm.org.apache.spark.sql.hive.thriftserver.HiveThriftServer2
        server.startWithContext(self.session._jsparkSession.sqlContext())
        wait_for_port(port)
        thrift = Spark(self.session)
        thrift.environment = {"SPARK_METHOD": "thrift", "SPARK_HOST": "127.0.0.1", "SPARK_PORT": str(port)}
        return thrift

    def query(self, sql):
        result = self.session.sql(sql)
        return pd.DataFrame([tuple(row) for row in result.collect()], columns=result.columns or None)

    def load(self, name, folder, schema, by_day):
        partitions, day = ("partitioned by (day)", ", to_date(predicted_at) as day") if by_day else ("", "")
        self.query(f"create table {name} using parquet {partitions} as select *{day} from parquet.`{folder}`")


def spark_settings(folder):
    return {
        "spark.master": "local[2]",
        "spark.driver.memory": "4g",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": f"-Dderby.system.home={folder}",
        "spark.hadoop.hive.server2.thrift.bind.host": "127.0.0.1",
        # Hive reads it once, when the session first uses its catalog.
        THRIFT_PORT: str(free_ports(1)[0]),
        # The Thrift server's own metastore fails to close a session, and would try for 20 seconds per model.
        "spark.hadoop.hive.hmshandler.retry.interval": "1ms",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.ui.retainedStages": "20000",
        "spark.ui.retainedJobs": "20000",
        "spark.log.level": "ERROR",
        "spark.sql.shuffle.partitions": "2",
        # So that a run can reuse the classes that the one before it compiled.
        "spark.sql.codegen.cache.maxEntries": "5000",
        "spark.sql.artifact.isolation.enabled": "false",
        # The default, INT96, has no statistics to skip files by.
        "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
        "spark.sql.sources.partitionOverwriteMode": "dynamic",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        # Not UTC, so that SQL that leans on the session's zone fails.
        "spark.sql.session.timeZone": "America/Los_Angeles",
    }


@contextlib.contextmanager
def running(name, folder):
    if name == "postgres":
        with postgres_server.running() as port:
            yield Postgres(port)
        return

    if name == "snowflake":
        from support import fake_snowflake

        with fake_snowflake.running() as connection:
            yield Snowflake(connection)
        return

    if name == "trino":
        from support import trino_cluster

        with trino_cluster.running(folder) as port:
            yield Trino(trino_cluster.connect(port))
        return

    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise RuntimeError("Spark needs Java 17 or later, and there is no java on PATH.")
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    # dbt's session method picks up this very session.
    with SparkSession.builder.config(map=spark_settings(folder)).enableHiveSupport().getOrCreate() as session:
        yield Spark(session)
