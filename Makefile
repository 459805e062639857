PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/ready
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadgroup

ifneq ($(wildcard ../shared/corpora),)
export STYLO_LAB_CORPORA ?= $(abspath ../shared/corpora)
endif

.PHONY: lab figures test test-all lint renew data model benchmark

lab: $(READY)
	$(BIN)/stylo-lab lab notebooks $(LAB_OPTIONS)

figures: $(READY)
	rm -rf build/figures
	$(BIN)/stylo-lab run --out build/figures

test: $(READY)
	$(PYTEST) -m "not slow"

test-all: test
	$(PYTEST) -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Accept the notebooks' present numbers as the ones that the regression expects.
renew: figures
	$(BIN)/python scripts/renew_regression.py build/figures tests/regression

data: $(READY)
	$(BIN)/python scripts/build_data.py

model: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.model

benchmark: $(READY)
	$(BIN)/python -m benchmarks $(ONLY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
