def check(warehouse):
    return warehouse.operation("check_warehouse")


def assert_passes(warehouse):
    said = check(warehouse)
    assert "checks pass" in said, said
