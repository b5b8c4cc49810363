"""The marts of a wide model with a long history, filled in by SQL. dbt would take far longer."""

import duckdb

from support.warehouse import MART_KEYS

NOISE = "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())"


def fill(with_values, source, target, features=2000, days=365, segments=40, ranges=12):
    """Repeats one row of each mart, with numbers that differ in every row, as real ones do."""
    measures = f"""
        size * (0.02 + 0.03 * {NOISE}) as benefit, size * 0.03 * (1 + random()) as benefit_stderr,
        random() as score, floor(random() * 900) as errors_caused,
        floor(random() * 900) as errors_prevented
    """
    period = "timestamp '2024-01-01' + to_days(cast(n as integer)) as period_start"
    rows = {
        "input_audit": (1, ""),
        "model_performance": (days, f"{period}, random() as precision, random() as recall"),
        "feature_selection": (
            1,
            "number + 1 as selection_rank, if(number % 2, 'drop', 'keep') as recommendation",
        ),
        "feature_scores": (
            1,
            f"{measures}, number + 1 as verdict_rank, size as importance",
        ),
        "unstable_features": (
            1,
            "number + 1 as potential_rank, random() as max_contrib, -random() as lowest_help",
        ),
        "feature_score_history": (days, f"{period}, {measures}, size * (1 + random()) as contribution_size"),
        "feature_segment_scores": (segments, f"{measures}, 'region ' || n as segment"),
        "feature_value_scores": (
            ranges,
            f"{measures}, n as value_order, printf('%.3g to %.3g', n * size, n * size + 1) as value_label",
        ),
        "harmful_predictions": (
            5,
            "n + 1 as harm_rank, md5(random()::text) as prediction_id, -random() as help",
        ),
        "feature_comparisons": (
            1,
            f"size * {NOISE} as benefit_change, size * random() as benefit_change_stderr",
        ),
    }
    with duckdb.connect(target) as connection:
        connection.execute(
            f"attach '{source}' as built (read_only); attach '{with_values}' as valued (read_only)"
        )
        connection.execute("select setseed(0.5); set threads = 1")
        connection.execute(f"""
            create temporary table features as
            select number, 'customer_transactions_' || number || '_days' as name, random() as size
            from range({features}) as numbers (number)
        """)
        for mart in MART_KEYS:
            count, changes = rows.get(mart, (0, ""))
            typical = f"built.{mart} where model_name = 'versions' and model_version = 'v10'"
            if mart == "feature_value_scores":
                typical = f"(select *, score as double_score from valued.{mart})"
            changed = ["'large' as model_name, 'v2' as model_version, 'live' as dataset", changes]
            changed += ["name as feature"] if "feature" in MART_KEYS[mart] else []
            connection.execute(f"""
                create table {mart} as
                select typical.* replace ({", ".join(filter(None, changed))})
                from (from {typical} order by all limit 1) as typical, range({count}) as numbers (n)
                {", features" if "feature" in MART_KEYS[mart] else ""}
            """)
    return target
