import pandas as pd


def assert_same_table(actual, expected, tolerance=1e-9, name="table"):
    """Equal in the expected table's columns, NULLs included. Both are sorted alike."""
    pd.testing.assert_frame_equal(
        with_plain_types(actual[expected.columns]),
        with_plain_types(expected),
        check_dtype=False,
        rtol=tolerance,
        atol=tolerance,
        obj=name,
    )


def assert_same_marts(actual, expected, tolerance=1e-9):
    for name, table in expected.items():
        assert_same_table(actual[name], table, tolerance, name)


def with_plain_types(table):
    table = table.reset_index(drop=True)
    for name, column in table.items():
        if (
            pd.api.types.is_numeric_dtype(column)
            or pd.api.types.infer_dtype(column) == "boolean"
            or column.isna().all()
        ):
            table[name] = column.astype(object).where(column.notna(), None).astype(float)
        else:
            table[name] = column.astype(object).where(column.notna(), None)
    return table
