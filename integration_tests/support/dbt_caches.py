"""Spares dbt the work that it repeats on every run, which is half of a test's time.

None of it changes the SQL that runs. The tests of the command start dbt as it is.
"""

import functools
import gc
from collections.abc import Mapping
from types import MappingProxyType

import jinja2.sandbox
import parsedatetime
from dbt import compilation
from dbt.clients.jinja import MacroGenerator
from dbt.context import providers
from dbt.context.base import BaseContext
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
    """dbt makes a macro's module anew for each call."""

    bound = None

    def get_macro(self):
        self.bound = self.bound or super().get_macro()
        return self.bound


class Package(Mapping):
    """dbt binds a thousand macros for each model and each step of it, and calls a few."""

    def __init__(self, macros, *binding):
        self.macros, self.binding, self.bound = macros, binding, {}

    def __getitem__(self, name):
        if name not in self.bound:
            self.bound[name] = BoundMacro(self.macros[name], *self.binding)
        return self.bound[name]

    def __setitem__(self, name, override):
        self.bound[name] = override

    def __contains__(self, name):
        return name in self.macros

    def __iter__(self):
        return iter(self.macros)

    def __len__(self):
        return len(self.macros)


def build_namespace(builder, macros_by_package, context):
    binding = context, builder.node, builder.thread_ctx
    packages = {name: Package(macros, *binding) for name, macros in macros_by_package.items()}
    internal = {}
    for name in reversed(builder.internal_package_names_order):
        internal |= packages.pop(name).macros if name in packages else {}
    namespace = MacroNamespace(
        global_namespace=packages.get(builder.root_package, {}),
        local_namespace=packages.get(builder.search_package, {}),
        global_project_namespace=Package(internal, *binding),
        packages=packages,
    )
    namespace.names = set().union(*namespace._search_order())
    return namespace


class Names(dict):
    """A Jinja context that finds each macro when it is first used."""

    namespace, macros = MappingProxyType({}), frozenset()

    def __missing__(self, name):
        self[name] = self.namespace[name]
        return self[name]

    def __contains__(self, name):
        return name in self.macros or super().__contains__(name)

    def __iter__(self):
        return iter({*super().__iter__(), *self.macros})

    def keys(self):
        return list(self)

    def get(self, name, default=None):
        return self[name] if name in self else default  # noqa: SIM401


def start_context(context, *arguments, start=BaseContext.__init__, **keywords):
    start(context, *arguments, **keywords)
    context._ctx = Names()


def with_macros(context, to_dict=ManifestContext.to_dict):
    if not isinstance(context.namespace, MacroNamespace):
        return to_dict(context)
    names = super(ManifestContext, context).to_dict()
    names.namespace, names.macros = context.namespace, context.namespace.names
    names.update({name: names.namespace[name] for name in names.macros & names["builtins"].keys()})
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
    providers.wrapped_exports = remembered(providers.wrapped_exports, lambda node: node and node.unique_id)
    MacroNamespaceBuilder.build_namespace = build_namespace
    BaseContext.__init__ = start_context
    ManifestContext.to_dict = with_macros
    skip_debug_events()
    # Each flag would read the source of every frame on the stack, and each query would set up date parsers.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    parsedatetime.Constants = functools.cache(parsedatetime.Constants)
    gc.set_threshold(100_000)
