import pytest
from support.warehouse import Warehouse

# They need Java, and run only when named: see `make test-trino` and `make test-spark`.
collect_ignore = ["engines"]


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path / "warehouse")
