PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo run test lint bench load soak docs screenshots

demo: .venv/has-demo
	$(BIN)/cain-bot demo

run: .venv/has-bot
	$(BIN)/cain-bot

test: lint
	$(BIN)/pytest -q -rs -n auto --maxprocesses 4

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-dev
	$(BIN)/python -m benchmarks $(ARGS)

load: .venv/has-dev
	$(BIN)/python -m benchmarks.load $(ARGS)

soak: .venv/has-dev
	CAIN_SOAK=1 $(BIN)/pytest -q -s -m soak

docs: .venv/has-dev
	$(BIN)/python -m tests.support.command_reference

screenshots: .venv/has-dev
	$(BIN)/python -m tests.support.screenshots

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-bot: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@
