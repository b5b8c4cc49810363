"""Spares dbt more of the work that it repeats on every run than the command does.

None of it changes the SQL that runs. The tests of the command go without it.
"""

import gc

from dbt.context import providers
from dbt_common.invocation import get_invocation_id
from dbt_common.tests import enable_test_caching

from feature_audit import dbt_events, dbt_memos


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
    dbt_memos.install()
    dbt_events.skip_debug()
    providers.args_to_dict = remembered(providers.args_to_dict, lambda flags: get_invocation_id())
    providers.wrapped_exports = remembered(providers.wrapped_exports, lambda node: node and node.unique_id)
    gc.set_threshold(100_000)
