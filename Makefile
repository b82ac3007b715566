PYTHON ?= python3
BIN := .venv/bin
NPM_INSTALL := npm install --prefix client/tests --silent --no-audit --no-fund --no-package-lock

.PHONY: run test test-agents lint schema pins train

run: .venv/.run
	@exec $(BIN)/python manage.py serve $(ARGS)

test: .venv/.dev $(if $(shell command -v npm),client/tests/node_modules/.server)
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

# Installs Claude Code, Codex and the Gemini CLI, about 1 GB, and runs each on a scripted model in a home of its own.
test-agents: .venv/.dev
	$(NPM_INSTALL) --include=dev
	$(BIN)/pytest client/tests/test_coding_agents.py -m coding_agents $(ARGS)

lint schema: export SLUICE_HOME := $(CURDIR)/.venv/lint-home
lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PYTHONPATH=client/src $(BIN)/lint-imports client/pyproject.toml
	$(BIN)/python manage.py makemigrations --check --dry-run

schema: .venv/.dev
	$(BIN)/python manage.py spectacular --validate --fail-on-warn --file docs/openapi.yaml

# Trains on training/examples and the labelled files in DATA. With OUT, it trains the shipped weights further and writes
# them there. Without, it trains afresh and replaces them.
train: .venv/.dev
	$(BIN)/pip install --quiet torch
	$(if $(OUT),,$(BIN)/python -m training.language)
	$(BIN)/python -m training $(DATA) $(if $(OUT),--out $(OUT) --start-from classification/policies/default/trained) $(ARGS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml --group dev -c requirements.txt -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sluice needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/python
	$(BIN)/pip install -r $<
	@touch $@

.venv/.dev: requirements-dev.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r $<
	@touch $@

client/tests/node_modules/.server: client/tests/package.json
	$(NPM_INSTALL) --omit=dev
	@touch $@
