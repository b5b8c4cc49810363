"""Trino and Spark behind one interface: load a table, run dbt, read a mart."""

import contextlib
import os
import shutil
import uuid
from unittest import mock

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from support.warehouse import MART_KEYS, MODEL_KEYS, PROJECT, Warehouse


class EngineWarehouse(Warehouse):
    """A schema of its own on a running engine."""

    def __init__(self, engine, folder, project=PROJECT):
        super().__init__(folder, project)
        self.engine = engine
        self.schema = f"audit_{uuid.uuid4().hex[:8]}"
        self.target = engine.name
        engine.query(f"create schema {engine.prefix}{self.schema}")

    def dbt(self, *arguments, **settings):
        with mock.patch.dict(os.environ, FEATURE_AUDIT_SCHEMA=self.schema, **self.engine.environment):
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
        self.engine.query(f"drop table if exists {self.name_of(name)}")
        self.engine.load(self.name_of(name), folder, table.schema, by_day)
        return self.name_of(name)

    def query(self, sql):
        return self.engine.query(sql)

    def table(self, mart):
        rows = self.query(f"select * from {self.name_of(mart)}")
        return rows.sort_values(MODEL_KEYS + MART_KEYS[mart], ignore_index=True)


class Trino:
    name = "trino"
    prefix = "iceberg."

    def __init__(self, connection):
        self.connection = connection
        self.environment = {"TRINO_HOST": "127.0.0.1", "TRINO_PORT": str(connection.port)}

    def query(self, sql):
        cursor = self.connection.cursor().execute(sql)
        rows = cursor.fetchall()
        return pd.DataFrame(rows, columns=[column.name for column in cursor.description or []] or None)

    def load(self, name, folder, schema, by_day):
        """Hive reads the Parquet files, and Iceberg gets a copy."""
        files = name.replace("iceberg.", "hive.", 1) + f"_{uuid.uuid4().hex[:8]}"
        columns = ", ".join(f'"{field.name}" {trino_type(field.type)}' for field in schema)
        self.query(
            f"create table {files} ({columns}) with (format = 'PARQUET', external_location = 'file://{folder}')"
        )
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
    prefix = ""

    def __init__(self, session):
        self.session = session
        self.environment = {"SPARK_METHOD": "session"}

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
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.ui.retainedStages": "20000",
        "spark.ui.retainedJobs": "20000",
        "spark.log.level": "ERROR",
        "spark.sql.shuffle.partitions": "2",
        # The default, INT96, has no statistics to skip files by.
        "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        # Not UTC, so that SQL that leans on the session's zone fails.
        "spark.sql.session.timeZone": "America/Los_Angeles",
    }


@contextlib.contextmanager
def running(name, folder):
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
