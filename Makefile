# Every target sets up what it needs, in .venv and labextension/node_modules.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)
# Tests start hundreds of interpreters, which would each compile everything again.
unexport PYTHONDONTWRITEBYTECODE
export PLAYWRIGHT_BROWSERS_PATH ?= $(VENV)/browsers

LAB_LINK := .venv/share/jupyter/labextensions/annotask-jupyter
BUILT := annotask_jupyter/static/shell.js
FRONT_END := $(shell find labextension -name node_modules -prune -o -name lib -prune -o -type f -print)
PYTEST := pytest -n 2 --dist loadfile

.PHONY: demo test test-full lint bench generate dist build chromium clean

demo: .venv/.demo build
	annotask demo $(ARGS)

test: lint chromium
	$(PYTEST) -m "not full"

test-full: lint chromium
	ANNOTASK_EXAMPLES=400 $(PYTEST) --timeout 900

lint: .venv/.dev build
	ruff check .
	ruff format --check .
	mypy
	lint-imports --no-cache
	cd labextension && npm run --silent lint && npm run --silent typecheck

bench: .venv/.bench build
	python -m bench

generate: .venv/.dev
	python scripts/generate.py

dist: .venv/.dev build
	python -m build

build: $(BUILT)

chromium: .venv/.dev
	@sh scripts/need.sh chromium

clean:
	rm -rf .venv dist labextension/node_modules labextension/lib annotask_jupyter/static annotask_jupyter/labextension

.venv/bin/pip:
	@sh scripts/need.sh python $(PYTHON)
	$(PYTHON) -m venv .venv

# The Lab extension is linked, not copied, so that a rebuild needs no reinstall.
.venv/.demo .venv/.dev .venv/.bench: .venv/.%: pyproject.toml | .venv/bin/pip
	@sh scripts/need.sh git
	rm -rf $(LAB_LINK) && mkdir -p annotask_jupyter/labextension
	SKIP_JUPYTER_BUILDER=1 .venv/bin/pip install --quiet --editable ".[$*]" jupyter-builder
	@# An optional format check of jsonschema's, whose import is most of the start of each Jupyter server.
	.venv/bin/pip uninstall --quiet --yes rfc3987-syntax
	rm -rf $(LAB_LINK) && mkdir -p $(dir $(LAB_LINK))
	ln -s ../../../../annotask_jupyter/labextension $(LAB_LINK)
	@# The other extras include the demo's.
	touch $@ .venv/.demo

labextension/node_modules/.package-lock.json: labextension/package-lock.json
	@sh scripts/need.sh node
	cd labextension && npm ci --no-audit --no-fund

$(BUILT): labextension/node_modules/.package-lock.json $(FRONT_END) | .venv/.demo
	cd labextension && npm run --silent build
	touch $@
