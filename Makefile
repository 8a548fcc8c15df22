# docs/building.md describes each target.

PYTHON ?= python3
INSTALL ?= -r requirements.txt

PY := .venv/bin/python
INSTALLED := .venv/installed
AXE := _build/node_modules/axe-core/axe.min.js

# Without cached bytecode, every kernel starts several times slower.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book page test test-browser lint format pdf lab bench clean
.NOTPARALLEL:

book: $(INSTALLED)
	$(PY) -m tools book $(if $(REUSE),--reuse)

page: $(INSTALLED)
	@$(PY) -m tools page $(or $(PAGE),$(error Name a page: make page PAGE=book/ch06/ridge)) $(if $(REUSE),--reuse)

# Building the book is what runs nbmake on every page.
test: book
	$(PY) -m tools learner
	OMP_NUM_THREADS=1 MPLBACKEND=agg $(PY) -m pytest -q -n 2 \
		--doctest-modules islr_helpers tests --ignore tests/browser

test-browser: book $(AXE)
	$(PY) -m pytest -q -n 2 tests/browser

lint: $(INSTALLED)
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	$(PY) -m tools lint

format: $(INSTALLED)
	$(PY) -m ruff format .
	$(PY) -m tools format

pdf: book
	$(PY) -m tools pdf

lab: $(INSTALLED)
	$(PY) -m tools lab

bench: $(INSTALLED)
	$(PY) -m pip install -q -r benchmarks/requirements.txt
	$(PY) -m benchmarks

clean:
	rm -rf _build .mypy_cache .pytest_cache .ruff_cache

$(INSTALLED): requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	test -x $(PY) || $(PYTHON) -m venv .venv
	$(PY) -m pip install $(INSTALL)
	@touch $@

$(AXE):
	npm install --prefix _build --no-save --ignore-scripts --no-audit axe-core@4.14.1
