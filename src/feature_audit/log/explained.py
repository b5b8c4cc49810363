"""What every source is read into."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.floating[Any]]
# A regressor's contributions are in the units of its label, or of that label's logarithm.
Units = Literal["log_odds", "probability", "softmax", "label", "log"]

# Covers float32 sums over thousands of trees, and is far below any mistake of sign or units.
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Explained:
    values: Floats  # rows x outputs x features
    base: Floats  # rows x outputs
    units: Units
    names: Sequence[Any] | None
    # The model's own output for the first rows (rows x outputs), to check the conversion against.
    expected: Floats | None = None
    # Each row's class, as a position, where the model decides by a threshold of its own.
    predicted: npt.NDArray[np.int64] | None = None
    # What the source leaves unknown, so that only its probabilities can complete it.
    lacks: Literal["scale", "offset"] | None = None
