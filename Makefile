PYTHON ?= python3.14
BIN := .venv/bin
export FEATURE_AUDIT_DB ?= feature_audit.duckdb

.PRECIOUS: .venv/.%
.PHONY: build dashboard test lint test-postgres test-snowflake test-trino test-spark benchmark benchmark-trino benchmark-spark benchmark-detection benchmark-selection benchmark-values demo clean

# Pass settings as VARS="{feature_audit_path: log.parquet}".
build: .venv/.core
	$(BIN)/dbt build --quiet $(if $(VARS),--vars "$$VARS")
	@$(BIN)/python -m feature_audit.report "$$FEATURE_AUDIT_DB"

dashboard: .venv/.dashboard
	@test -e "$$FEATURE_AUDIT_DB" || $(MAKE) build
	$(BIN)/python -m feature_audit.dashboard "$$FEATURE_AUDIT_DB" build/dashboard.html

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/.test .venv/.dashboard .venv/.benchmark
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 2 models tests

# Pass pytest's options as ARGS="-k shape".
test-snowflake: .venv/.fakesnow
test-postgres test-snowflake test-trino test-spark: test-%: .venv/.test .venv/.%
	$(BIN)/pytest integration_tests/engines --engine $* $(ARGS)

benchmark: .venv/.benchmark
	$(BIN)/python -m benchmarks.speed

benchmark-trino benchmark-spark: benchmark-%: .venv/.test .venv/.%
	PYTHONPATH=integration_tests $(BIN)/python -m benchmarks.speed.engines $*

benchmark-detection: .venv/.benchmark
	$(BIN)/python -m benchmarks.detection

# Pass options as ARGS="--files data/".
benchmark-selection: .venv/.selection
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.selection $(ARGS)

# Pass options as ARGS="--files data/".
benchmark-values: .venv/.selection
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.values $(ARGS)

demo: .venv/.benchmark
	$(BIN)/python -m scripts.make_demo

clean:
	rm -rf target logs build

.venv/.core: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

# probatus declares no support for Python 3.14, but is pure Python and runs on it.
.venv/.selection: export PIP_IGNORE_REQUIRES_PYTHON = 1

.venv/.%: .venv/.core
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@
