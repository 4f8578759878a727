# `run` and `test` set up their own environment: Python 3.11 or later and make are all they need.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint bench windows snapshots catalogue reference pictures clean

run: $(VENV)/.installed
	@$(BIN)/tracker $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -rs $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev
	$(BIN)/python -m tools.bench $(ARGS)

# The storage, session and command-line tests on a Windows Python. It needs wine, micromamba and ld.
windows: $(VENV)/.installed-dev
	$(BIN)/python -m tools.windows_check $(ARGS)

snapshots: $(VENV)/.installed-dev
	$(BIN)/pytest tests/ui/test_snapshots.py --snapshot-update

# Adds new messages to the Russian catalogue, and compiles what is translated.
catalogue: $(VENV)/.installed-dev
	$(BIN)/python -m tools.catalogue

# Writes the tables in docs/ that are made from the code.
reference: $(VENV)/.installed-dev
	$(BIN)/python -m tools.reference

# Takes the manual's pictures from the running app. It needs Chromium.
pictures: $(VENV)/.installed-dev
	$(BIN)/python -m tools.pictures

clean:
	rm -rf $(VENV) dist .windows .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[serve]'
	@$(BIN)/python -m compileall -q tracker
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q tracker
	@touch $@ $(VENV)/.installed
