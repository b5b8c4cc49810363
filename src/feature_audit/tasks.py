"""Each task's own words, for the report and the dashboard."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection


@dataclass(frozen=True)
class TaskWords:
    loss: str
    # A sentence for each benefit_measure.
    benefits: dict[str, str]
    # Column -> title: what the score tables hold beside the score, and what model_performance leads with.
    score_columns: dict[str, str]
    performance_columns: dict[str, str]
    score_note: str
    # How to format a benefit, and a number in the units of the contributions.
    benefit_format: str = ".4f"
    help_format: str = ".3f"


_LOG_LOSS = "Benefit is the log loss that a feature saves, whatever the class balance."

WORDS = {
    "binary": TaskWords(
        loss="log loss",
        benefits={
            "loss_reduction": _LOG_LOSS,
            "balanced_score": "Benefit is the balanced score, as the log has no margin to give losses "
            "and errors.",
        },
        score_columns={
            "fp_caused": "FP caused",
            "fn_caused": "FN caused",
            "fp_prevented": "FP prevented",
            "fn_prevented": "FN prevented",
        },
        performance_columns={"precision": "precision", "recall": "recall"},
        score_note="A feature that leans toward the rare class scores low, and can still be helpful.",
    ),
    "multiclass": TaskWords(
        loss="log loss",
        benefits={
            "loss_reduction": _LOG_LOSS,
            "balanced_score": "Benefit is unknown, as the log explains only the predicted class.",
        },
        score_columns={"errors_caused": "errors caused", "errors_prevented": "errors prevented"},
        performance_columns={"accuracy": "accuracy", "mean_loss": "log loss"},
        score_note="A feature that leans toward a rare class scores low, and can still be helpful.",
    ),
    "regression": TaskWords(
        loss="squared error",
        benefits={"loss_reduction": "Benefit is the mean squared error that a feature saves."},
        score_columns={"over_score": "when over", "under_score": "when under"},
        performance_columns={"mean_absolute_error": "mean absolute error", "bias": "bias"},
        score_note="The score is the mean absolute error that a feature saves, in the label's units.",
        benefit_format=",.4g",
        help_format=",.4g",
    ),
}


def words_of(connection: DuckDBPyConnection) -> TaskWords:
    """Those of the task that the marts were built for."""
    [(task,)] = connection.execute("select coalesce(max(task), 'binary') from input_audit").fetchall()
    return WORDS[task]
