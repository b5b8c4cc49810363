import os

import pytest
from support import engines


def pytest_addoption(parser):
    parser.addoption("--engine", choices=["trino", "spark"], required=True)


@pytest.fixture(scope="session")
def engine(request, tmp_path_factory):
    # On logs this small, Java's optimizing compiler costs more than it saves.
    os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m"
    with engines.running(request.config.getoption("engine"), tmp_path_factory.mktemp("engine")) as running:
        yield running


@pytest.fixture
def remote(engine, tmp_path):
    return engines.EngineWarehouse(engine, tmp_path / "remote")
