"""Find the features that hurt a model, from its logged SHAP values."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from feature_audit.errors import AuditError, InputError

if TYPE_CHECKING:
    from feature_audit.api import Audit, audit
    from feature_audit.log import to_log

__all__ = ["Audit", "AuditError", "InputError", "audit", "to_log"]

# Loaded on first use, so that importing the package does not wait for pandas.
_MODULES = {"Audit": "feature_audit.api", "audit": "feature_audit.api", "to_log": "feature_audit.log"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
