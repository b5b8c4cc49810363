"""The check that users run on their own warehouse."""

from support import conformance


def test_the_warehouse_conforms_and_nothing_is_left(remote):
    conformance.assert_passes(remote)
    assert remote.table_names() == []
