import pytest
from support.warehouse import Warehouse

# They need an engine, and run only when named: see `make test-postgres` and its like.
collect_ignore = ["engines"]


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path / "warehouse")
