# `make demo` and `make test` each set up .venv first.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check accuracy install

demo: install
	$(BIN)/fairjudge demo

test: install
	$(BIN)/pytest

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: install
	$(BIN)/python benchmarks/accuracy.py --check

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
