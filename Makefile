# `make run` and `make test` do all their own set-up, given Python 3.11 or later.

VENV ?= .venv
BIN := $(VENV)/bin
LOWEST ?= .venv-lowest
INSTALL ?= $(BIN)/pip install
IS_RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11 python; do \
	$$python -c '$(IS_RECENT)' 2>/dev/null && echo $$python && break; done)

# The test tools are installed without bytecode, so each module must be compiled only once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-lowest lint

run: $(VENV)/installed
	$(BIN)/embedlab serve $(ARGS)

# The files run in the order that tests/conftest.py gives them.
test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

# Each library that pyproject.toml names, at the lowest version that it allows. That takes uv's
# resolver, and Python 3.11, for which all of those versions have wheels.
test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/pytest $(ARGS)

lint: $(VENV)/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Only for checking the JavaScript, which runs as it is written.
node_modules/installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or later is needed. Install it, or set PYTHON."; exit 2; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --quiet --no-compile --editable '.[dev]'
	@touch $@ $(VENV)/installed

$(LOWEST)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct \
		--requirements pyproject.toml --extra test --editable .
	@touch $@
