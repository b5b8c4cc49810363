"""dbt compiles the same templates and parses the same SQL on every run, which is a third of a test's time."""

import gc

import jinja2.sandbox
from dbt import compilation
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
    gc.set_threshold(100_000)
