PYTHON ?= python3
BIN := .venv/bin
QUIET := --quiet --disable-pip-version-check
CHECK_VERSION := import sys; sys.version_info >= (3, 15) or sys.exit("Singularity needs Python 3.15, but $(PYTHON) is %d.%d. Install it, then try: make PYTHON=python3.15" % sys.version_info[:2])
HAS_NO_TOKEN := import sys, bot.config.settings; sys.exit(bot.config.settings.load_settings().discord_token is not None)

.PHONY: run test test-browser test-postgres test-wheel lint migration translations

run: .venv/has-demo
	@if $(BIN)/python -c '$(HAS_NO_TOKEN)' 2>/dev/null; then \
		echo "DISCORD_TOKEN is not set in the environment or .env, so this opens the playground."; \
		exec $(BIN)/singularity demo; \
	else \
		exec $(BIN)/singularity run; \
	fi

test: .venv/has-test
	$(BIN)/pytest -n auto -m "not browser"

# The playground in Chromium, by touch on a phone's viewport.
test-browser: .venv/has-test
	@command -v chromium >/dev/null || { echo "make test-browser needs chromium on PATH."; exit 1; }
	$(BIN)/pytest -m browser

# The tests that use a database, again on PostgreSQL. TEST_POSTGRES_BIN is the directory of its initdb.
test-postgres: .venv/has-test
	$(BIN)/python -m pytest -n auto -p tests.integration.postgresql_plugin

# Builds the wheel, installs it outside the checkout and runs it there.
test-wheel: .venv/has-test
	set -e; directory=$$(mktemp -d); trap 'rm -rf "$$directory"' EXIT; \
	$(BIN)/python -m pip wheel $(QUIET) --no-deps --wheel-dir "$$directory" .; \
	$(PYTHON) -m venv "$$directory/venv"; \
	"$$directory/venv/bin/pip" install $(QUIET) -c constraints.txt "$$(ls "$$directory"/*.whl)[demo]"; \
	TEST_INSTALLED="$$directory/venv" $(BIN)/pytest tests/integration/test_installed.py

# After a change in bot/database/tables: make migration NAME="add badges"
migration: .venv/has-lint
	$(BIN)/python -m bot.database.migrations "$(NAME)"
	$(BIN)/ruff format bot/database/migrations

# After a change in what players read: make translations, or only one with ONLY=es
translations: .venv/has-test
	$(BIN)/python -m bot.i18n $(ONLY)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Also replaces an environment that an older Python made.
.venv/is-3.15:
	@$(PYTHON) -c '$(CHECK_VERSION)'
	$(PYTHON) -m venv --clear .venv
	@touch $@

# Installs the project with one extra, and again whenever the dependencies change.
.venv/has-%: pyproject.toml constraints.txt | .venv/is-3.15
	$(BIN)/python -m pip install $(QUIET) -c constraints.txt -e ".[$*]"
	@touch $@
