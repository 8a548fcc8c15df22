PYTHON ?= python3
PY := .venv/bin/python
INSTALLED := .venv/installed
# The stamp lives beside numba's cache, so that they are deleted together.
COMPILED := islr_helpers/__pycache__/compiled

# Without cached bytecode, every kernel starts several times slower.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: page

page: $(COMPILED)
	@$(PY) -m tools page $(or $(PAGE),$(error Name a page: make page PAGE=book/ch06/ridge))

$(INSTALLED):
	touch $@

$(COMPILED): $(INSTALLED) $(wildcard islr_helpers/*.py islr_helpers/kernels/*.py)
	$(PY) -m tools.warm_up
	@mkdir -p $(@D) && touch $@
