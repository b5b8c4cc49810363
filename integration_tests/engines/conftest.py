import os

import pytest
from support import engines


def pytest_addoption(parser):
    parser.addoption("--engine", choices=["postgres", "trino", "spark", "snowflake"], required=True)


def pytest_runtest_setup(item):
    for mark in item.iter_markers("only"):
        if item.config.getoption("engine") not in mark.args:
            pytest.skip(f"only for {' and '.join(mark.args)}")


@pytest.fixture(scope="session")
def engine(request, tmp_path_factory):
    # On logs this small, Java's optimizing compiler costs more than it saves.
    os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m"
    with engines.running(request.config.getoption("engine"), tmp_path_factory.mktemp("engine")) as running:
        yield running


@pytest.fixture
def remote(engine, tmp_path):
    return engines.EngineWarehouse(engine, tmp_path / "remote")


@pytest.fixture
def other_remote(engine, tmp_path):
    """Trino's Hive catalog, or Spark through Thrift."""
    return engines.EngineWarehouse(engine.other_way(), tmp_path / "other")
