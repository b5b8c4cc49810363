"""Spares dbt the work that it repeats on every run, which is a third of a test's time."""

import gc

import jinja2.sandbox
from dbt import compilation
from dbt_common.events.event_manager import EventManager
from dbt_common.tests import enable_test_caching


def remembered(function, key):
    results = {}

    def lookup(*arguments, **keywords):
        known = key(*arguments, **keywords)
        if known not in results:
            results[known] = function(*arguments, **keywords)
        return results[known]

    return lookup


def install():
    enable_test_caching()
    jinja2.sandbox.SandboxedEnvironment.compile = remembered(
        jinja2.Environment.compile, lambda environment, source: (type(environment), source)
    )
    compilation.inject_ctes_into_sql = remembered(
        compilation.inject_ctes_into_sql, lambda sql, ctes: (sql, *(cte.sql for cte in ctes))
    )
    fire_event = EventManager.fire_event
    EventManager.fire_event = lambda manager, event, *arguments, **keywords: (
        None if event.level_tag() == "debug" else fire_event(manager, event, *arguments, **keywords)
    )
    gc.set_threshold(100_000)
