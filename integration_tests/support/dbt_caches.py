"""Spares dbt the work that it repeats on every run, which is half of a test's time.

None of it changes the SQL that runs. The tests of the command start dbt as it is.
"""

import functools
import gc

import jinja2.sandbox
import parsedatetime
from dbt import compilation
from dbt.clients.jinja import MacroGenerator
from dbt.context import providers
from dbt.context.macros import MacroNamespace, MacroNamespaceBuilder
from dbt.context.manifest import ManifestContext
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.events.base_types import BaseEvent
from dbt_common.events.event_manager import EventManager
from dbt_common.invocation import get_invocation_id
from dbt_common.tests import enable_test_caching


def remembered(function, key):
    results = {}

    def lookup(*arguments, **keywords):
        known = key(*arguments, **keywords)
        if known not in results:
            results[known] = function(*arguments, **keywords)
        return results[known]

    return lookup


class BoundMacro(MacroGenerator):
    """dbt binds every macro anew for each model, and copies the whole context for each call."""

    __slots__ = ("bound", "macro")

    def get_macro(self):
        if not hasattr(self, "bound"):
            self.bound = super().get_macro()
        return self.bound


def add_macros(builder, macros, context):
    shared = {"context": context, "node": builder.node, "stack": builder.thread_ctx}
    named = {}
    for macro in macros:
        named[macro.name] = bound = object.__new__(BoundMacro)
        bound.__dict__, bound.macro = shared, macro
    if not named:
        return
    package = macro.package_name
    if package in builder.internal_package_names:
        builder.internal_packages[package] = named
        return
    builder.packages[package] = named
    if package == builder.search_package:
        builder.locals.update(named)
    elif package == builder.root_package:
        builder.globals.update(named)


def with_macros(context, to_dict=ManifestContext.to_dict):
    if not isinstance(context.namespace, MacroNamespace):
        return to_dict(context)
    names = super(ManifestContext, context).to_dict()
    for namespace in reversed(list(context.namespace._search_order())):
        names.update(namespace)
    return names


def skip_debug_events():
    create, fire = BaseEvent.__init__, EventManager.fire_event
    BaseEvent.__init__ = lambda event, *arguments, **keywords: (
        None if event.level_tag() == "debug" else create(event, *arguments, **keywords)
    )
    EventManager.fire_event = lambda manager, event, *arguments, **keywords: (
        None if event.level_tag() == "debug" else fire(manager, event, *arguments, **keywords)
    )


def install():
    enable_test_caching()
    jinja2.sandbox.SandboxedEnvironment.compile = remembered(
        jinja2.Environment.compile, lambda environment, source: (type(environment), source)
    )
    compilation.inject_ctes_into_sql = remembered(
        compilation.inject_ctes_into_sql, lambda sql, ctes: (sql, *(cte.sql for cte in ctes))
    )
    providers.args_to_dict = remembered(providers.args_to_dict, lambda flags: get_invocation_id())
    MacroNamespaceBuilder.add_macros = add_macros
    ManifestContext.to_dict = with_macros
    skip_debug_events()
    # Each flag would read the source of every frame on the stack, and each query would set up date parsers.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    parsedatetime.Constants = functools.cache(parsedatetime.Constants)
    gc.set_threshold(100_000)
