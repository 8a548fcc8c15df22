# docs/building.md describes each target.

PYTHON ?= python3
# $* is the extra of pyproject.toml that the target needs.
INSTALL ?= -c constraints.txt -e '.[$*]'

PY := .venv/bin/python
HAS := .venv/installed
AXE := _build/node_modules/axe-core/axe.min.js

# Without cached bytecode, every kernel starts several times slower.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book page cut test test-browser lint format pdf lab bench clean
.NOTPARALLEL:

book: $(HAS)-book
	$(PY) -m tools book $(if $(REUSE),--reuse)

page: $(HAS)-author
	@$(PY) -m tools page $(or $(PAGE),$(error Name a page: make page PAGE=book/ch06/ridge)) $(if $(REUSE),--reuse)

cut: $(HAS)-browser
	@$(PY) -m tools cut $(PAGE)

# Building the book is what runs `pytest --nbmake` on every page.
test: $(HAS)-test book
	$(PY) -m tools learner
	OMP_NUM_THREADS=1 MPLBACKEND=agg $(PY) -m pytest -q -n 2 \
		--doctest-modules islr_helpers tests --ignore tests/browser

test-browser: $(HAS)-test $(HAS)-browser book $(AXE)
	$(PY) -m pytest -q -n 2 tests/browser

lint: $(HAS)-dev
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	$(PY) -m tools lint

format: $(HAS)-author
	$(PY) -m ruff format .
	$(PY) -m tools format

pdf: $(HAS)-browser book
	$(PY) -m tools pdf

lab: $(HAS)-workbook
	$(PY) -m tools lab

bench: $(PY)
	$(PY) -m pip install -q -c constraints.txt -e . -r benchmarks/requirements.txt
	$(PY) -m benchmarks

clean:
	rm -rf _build .mypy_cache .pytest_cache .ruff_cache

$(PY):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(HAS)-%: constraints.txt pyproject.toml | $(PY)
	@echo "Installing the libraries for '$*' in .venv"
	$(PY) -m pip install -q $(INSTALL)
	@touch $@

$(AXE):
	npm install --prefix _build --no-save --ignore-scripts --no-audit axe-core@4.14.1
