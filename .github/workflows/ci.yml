name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  duckdb:
    runs-on: ubuntu-latest
    env:
      DBT_UTILS_GIT_URL: https://github.com/dbt-labs/dbt-utils.git
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # The upgrade tests run a released commit.
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: make build
      - run: make test

  engines:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        engine: [postgres, snowflake, trino, spark]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # The upgrade tests run a released commit.
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.engine == 'trino'
      - uses: actions/setup-java@v4
        if: matrix.engine == 'spark'
        with:
          distribution: temurin
          java-version: "17"
      - run: make test-${{ matrix.engine }}
