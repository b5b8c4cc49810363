"""The marts as one short page of text."""

from pathlib import Path

from rich.console import Console

from feature_audit.marts import fetch_rows, open_marts, select_mart
from feature_audit.report.alerts import OPEN_INCIDENTS, attention_sections
from feature_audit.report.features import (
    JUDGED_FEATURES,
    calibration_note,
    decision_section,
    harmful_elsewhere_section,
    incident_note,
    score_section,
    unstable_section,
)
from feature_audit.report.inputs import input_section
from feature_audit.report.parts import key_of
from feature_audit.tasks import words_of
from feature_audit.terminal import print_page

TOP = 5
_MODELS_SHOWN = 3

# Each model's newest version on its largest dataset comes first, models with a harmful feature before others.
_GROUPS = """
    select model_name, model_version, dataset, row_number() over (
        partition by model_name order by bool_or(is_newest_version) desc, max(predictions) desc, dataset
    ) = 1 as is_main
    from feature_scores
    where predictions > 0
    group by model_name, model_version, dataset
    order by is_main desc, bool_or(verdict = 'harmful') desc, max(predictions) desc, 1, 2, 3
"""


def print_report(database: Path, console: Console, top: int = TOP, every_group: bool = False) -> None:
    with open_marts(database) as connection:
        incidents = fetch_rows(connection, OPEN_INCIDENTS)
        attention = [*attention_sections(connection, incidents, top, None if every_group else _MODELS_SHOWN)]
        words = words_of(connection)
        groups = fetch_rows(connection, _GROUPS)
        scores = fetch_rows(connection, JUDGED_FEATURES)
        unstable, inputs, periods = (
            fetch_rows(connection, select_mart(mart))
            for mart in ("unstable_features", "input_audit", "model_performance")
        )
    main = [group for group in groups if group["is_main"]][:_MODELS_SHOWN]
    shown = [key_of(group) for group in (groups if every_group else main)]

    # A broken input is to be fixed before anything is dropped.
    parts = [*attention] if incidents else []
    for key in shown:
        features = [row for row in scores if key_of(row) == key]
        parts += decision_section(features, top, words)
        parts += incident_note([row for row in incidents if key_of(row) == key])
        parts += calibration_note([row for row in periods if key_of(row) == key])
        parts += score_section(features, top, words)
        parts += unstable_section(key, [row for row in unstable if key_of(row) == key], top, words)
    parts += harmful_elsewhere_section([row for row in scores if key_of(row) not in shown], words)
    parts += [] if incidents else attention
    parts += input_section(inputs, len(groups) - len(shown))
    print_page(console, parts)
