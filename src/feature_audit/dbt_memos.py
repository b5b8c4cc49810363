"""Spares dbt work that it repeats with the same answer. None of it changes the SQL that runs.

This leans on dbt's internals, which is safe only because its version is pinned.
"""

import functools
import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any

import jinja2.sandbox
import parsedatetime
from dbt import compilation
from dbt.artifacts.resources.v1.components import InjectedCTE
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.dataclass_schema import dbtClassMixin

# Several times what one run needs.
_KEPT = 2_000

# Compiled templates and JSON schemas, by the hash of what they were made from.
answers: dict[bytes, Any] = {}


def install() -> None:
    compile_template, inject = jinja2.Environment.compile, compilation.inject_ctes_into_sql
    build_schema = vars(dbtClassMixin)["json_schema"].__func__

    def compile_once(environment: jinja2.Environment, source: str) -> Any:
        return _once([type(environment).__name__, source], lambda: compile_template(environment, source))

    # This SQL may quote a log, so it stays out of what is kept on disk.
    @functools.lru_cache(_KEPT)
    def inject_texts(sql: str, *ctes: str) -> str:
        return inject(sql, [InjectedCTE(id="", sql=cte) for cte in ctes])

    def inject_once(sql: str, ctes: Sequence[InjectedCTE]) -> str:
        return inject_texts(sql, *(cte.sql for cte in ctes))

    def schema_once(kind: type) -> Any:
        return json.loads(_once([kind.__module__, kind.__qualname__], lambda: json.dumps(build_schema(kind))))

    dbtClassMixin.json_schema = classmethod(functools.cache(schema_once))  # type: ignore[assignment,arg-type]
    jinja2.sandbox.SandboxedEnvironment.compile = compile_once  # type: ignore[assignment]
    compilation.inject_ctes_into_sql = inject_once
    # Each query would set up its date parsers anew.
    parsedatetime.Constants = functools.cache(parsedatetime.Constants)
    # Each flag would read the source of every frame on the stack.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")  # type: ignore[method-assign]


def _once(inputs: object, work: Callable[[], Any]) -> Any:
    key = hashlib.sha256(ascii(inputs).encode()).digest()
    if (answer := answers.get(key)) is None:
        if len(answers) > _KEPT:
            answers.clear()
        answer = answers[key] = work()
    return answer
