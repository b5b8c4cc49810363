"""What an engine's own statistics say about the stages that read a column of the log."""

import json
import re
import urllib.request
from dataclasses import dataclass


@dataclass(frozen=True)
class Scan:
    rows_read: int
    rows_sent: int
    workers: int
    sorts_contributions: bool = False


def queries_so_far(engine):
    if engine.name == "trino":
        return set(engine.query("select query_id from system.runtime.queries").query_id)
    return set(spark_executions(engine))


def scans_since(engine, earlier, column="contribution_map"):
    """`column` is a regular expression."""
    scans_of = trino_scans if engine.name == "trino" else spark_scans
    return [scan for query in queries_so_far(engine) - earlier for scan in scans_of(engine, query, column)]


def trino_scans(engine, query, column):
    url = f"http://127.0.0.1:{engine.connection.port}/v1/query/{query}"
    with urllib.request.urlopen(
        urllib.request.Request(url, headers={"X-Trino-User": "feature_audit"})
    ) as reply:
        stages = [json.load(reply).get("outputStage")]
    for stage in filter(None, stages):
        stages += stage["subStages"]
        plan, totals = stage.get("plan", {}).get("jsonRepresentation", ""), stage["stageStats"]
        if re.search(rf"\.log\$data.*\d:({column}):", plan, re.DOTALL):
            busy = {
                task["taskStatus"]["nodeId"] for task in stage["tasks"] if task["stats"]["rawInputPositions"]
            }
            yield Scan(totals["physicalInputPositions"], totals["outputPositions"], len(busy))


def spark_executions(engine):
    executions = engine.session._jsparkSession.sharedState().statusStore().executionsList()
    return {one.executionId(): one for one in items(executions)}


def spark_scans(engine, query, column):
    statuses = engine.session._jsparkSession.sharedState().statusStore()
    execution = statuses.execution(query).get()
    plan = execution.physicalPlanDescription()
    if not re.search(rf"Scan parquet \S+\.log\n(.+\n)*ReadSchema.*[<,]({column}):", plan):
        return
    values, store = statuses.executionMetrics(query), engine.session._jsc.sc().statusStore()
    rows_read = {
        int(values.apply(metric.accumulatorId()).replace(",", ""))
        for node in items(statuses.planGraph(query).allNodes())
        if re.fullmatch(r"Scan parquet .*\.log", node.name().strip())
        for metric in items(node.metrics())
        if metric.name() == "number of output rows" and values.contains(metric.accumulatorId())
    }
    sorts = any("SortAggregate" in step and "partial_min_by" in step for step in plan.split("\n\n"))
    for stage in map(store.lastStageAttempt, items(execution.stages().toList())):
        if stage.inputRecords() in rows_read:
            yield Scan(stage.inputRecords(), stage.shuffleWriteRecords(), stage.numTasks(), sorts)


def items(sequence):
    return map(sequence.apply, range(sequence.size()))
