PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test test-slow lint test-compiled bench docs sheet

## Open the app. Pass flags as: make run ARGS="--rows 21 --cols 39"
run: $(VENV)/.app
	@$(BIN)/qmaze $(ARGS)

# Hundreds of tests start qmaze anew, and some machines forbid Python to cache its bytecode itself.
test: $(VENV)/.dev
	$(BIN)/python -m compileall -q engine tui tests/support
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

## The rest: claims about learning, over many seeds, and tests that wait on a real clock.
test-slow: $(VENV)/.dev
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict engine tui

## Build with mypyc, and hold that build against the default one.
test-compiled: $(VENV)/.dev .venv-compiled/.built
	QMAZE_COMPILED_ENV=$(CURDIR)/.venv-compiled $(BIN)/pytest -q -n auto tests/test_compiled.py

## Print the tables of docs/performance.md. Choose some with: make bench ARGS="speed link"
bench: $(VENV)/.dev .venv-compiled/.built .venv-peers/.built
	$(BIN)/python -m benchmarks $(ARGS)

## Rewrite the docs' tables from the code, and the README's animation from the real app.
docs: $(VENV)/.dev
	$(BIN)/python -m scripts.tables
	$(BIN)/python -m scripts.animation

## Draw every screen. Choose some with: make sheet ARGS="--sizes 60x18 --terminals 256 --shots race"
sheet: $(VENV)/.dev
	$(BIN)/python -m scripts.contact_sheet $(ARGS)

# Its pip, not its python: a try that fails for want of python3-venv leaves only the python.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and \
		"qmaze needs Python 3.15 or later. Name one: make PYTHON=python3.15")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { echo "$(PYTHON) cannot make an environment." \
		"On Debian and Ubuntu: sudo apt install python3-venv" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@ $(VENV)/.app

SOURCE := pyproject.toml setup.py $(shell find engine tui -name '*.py' -o -name '*.toml')

.venv-compiled/.built: $(SOURCE)
	$(PYTHON) -m venv $(@D)
	QMAZE_COMPILE=1 $(@D)/bin/python -m pip install -q .
	@touch $@

# bettermdptools asks for an older Python and numpy, and for pygame. What is timed needs none.
.venv-peers/.built: $(SOURCE)
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install -q '.[gym]' tqdm
	$(@D)/bin/python -m pip install -q --no-deps --ignore-requires-python bettermdptools table-rl
	@touch $@
