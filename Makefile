# Every target builds the environment it needs, from the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test test-slow lint docs

demo: .venv/has-base
	$(BIN)/farmrisk demo

test: .venv/has-dev
	$(BIN)/pytest -q -n 2 --dist loadfile -m "not slow"

# The tests that start browsers, servers and kernels. Needs Chromium and PostgreSQL's server.
test-slow: .venv/has-cnn
	$(BIN)/pytest -q -n 2 --dist loadfile -m slow

lint: .venv/has-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The reference pages that are generated from declarations.
docs: .venv/has-base
	$(BIN)/python -m features.dictionary docs/reference/features.md
	$(BIN)/python -m registries.reference docs/reference/input-tables.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) . && touch $@

.venv/has-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev,postgres,sensors,routes]" && touch $@

.venv/has-cnn: .venv/has-dev
	$(INSTALL) ".[cnn]" && touch $@
