"""Spares dbt its debug events.

This leans on dbt's internals, which is safe only because its version is pinned.
"""

from typing import Any

from dbt_common.events.base_types import BaseEvent
from dbt_common.events.event_manager import EventManager


def skip_debug() -> None:
    """No log is written, and of these events only the queries are watched."""
    create, fire = BaseEvent.__init__, EventManager.fire_event

    def is_wanted(event: BaseEvent) -> bool:
        return event.level_tag() != "debug" or type(event).__name__ == "SQLQuery"

    def create_wanted(event: BaseEvent, *arguments: Any, **keywords: Any) -> None:
        if is_wanted(event):
            create(event, *arguments, **keywords)

    def fire_wanted(manager: EventManager, event: BaseEvent, *arguments: Any, **keywords: Any) -> None:
        if is_wanted(event):
            fire(manager, event, *arguments, **keywords)

    BaseEvent.__init__ = create_wanted  # type: ignore[method-assign,assignment]
    EventManager.fire_event = fire_wanted  # type: ignore[method-assign,assignment]
