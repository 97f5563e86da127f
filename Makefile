# `make demo` and `make test` each set up .venv first.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check check-page accuracy install

demo: install
	$(BIN)/fairjudge demo

# A file's tests stay in one process, so its servers and other shared fixtures start once.
test: install
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .

# Types, lint and format of the report's JavaScript. Only this target needs Node.
check-page: node_modules/.package-lock.json
	npm run --silent check

accuracy: install
	$(BIN)/python benchmarks/accuracy.py --check

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
