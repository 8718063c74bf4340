PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

.PHONY: up demo test lint bench setup models browser

up: models
	@$(BIN)/atgarsis up $(if $(PORT),--port $(PORT))

demo: models
	@$(BIN)/atgarsis up --demo $(if $(PORT),--port $(PORT))

test: setup browser
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup browser
	$(BIN)/python -m benchmarks $(ARGS)

setup: .venv/installed
	@[ -n "$$ATGARSIS_DATABASE_URL" ] && [ "$(MAKECMDGOALS)" = up ] || $(BIN)/python -m store.postgres.binaries || sh deploy/install postgresql

# Without a model the product still starts, says what is missing, and leaves the articles pending.
models: setup
	-@$(BIN)/atgarsis models

browser:
	@command -v chromium >/dev/null || sh deploy/install chromium

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Atgarsis needs Python 3.11 or newer: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	[ -x $(BIN)/pip ] || $(PYTHON) -m venv .venv
	@sh deploy/install torch $(TORCH)
	$(BIN)/pip install -e '.[dev]'
	@touch $@
