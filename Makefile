# Every target sets up what it needs, in .venv and labextension/node_modules.
PYTHON ?= python3
# What the front end's build installs, if nothing is installed yet.
EXTRA := demo
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)
# Tests start hundreds of interpreters, which would each compile everything again.
unexport PYTHONDONTWRITEBYTECODE
export PLAYWRIGHT_BROWSERS_PATH ?= $(VENV)/browsers

LAB_LINK := .venv/share/jupyter/labextensions/annotask-jupyter
NODE_MODULES := labextension/node_modules/.package-lock.json
BUILT := annotask_jupyter/static/shell.js
FRONT_END := $(shell find labextension -name node_modules -prune -o -name lib -prune -o -type f -print)
PYTEST := pytest -n 2 --dist loadfile
# The installers wait on the network, and each checker uses one core.
TOGETHER := $(MAKE) --no-print-directory --jobs 3

.PHONY: demo test test-full lint lint-python lint-script types-script bench generate dist build chromium chromium-package gh clean

demo:
	@$(TOGETHER) build
	annotask demo $(ARGS)

test:
	@$(TOGETHER) EXTRA=dev build chromium gh lint
	$(PYTEST) -m "not full"

test-full:
	@$(TOGETHER) EXTRA=dev build chromium gh lint
	ANNOTASK_EXAMPLES=400 $(PYTEST) --timeout 900

lint: lint-python lint-script types-script

lint-python: .venv/.dev
	ruff check .
	ruff format --check .
	mypy
	lint-imports --no-cache

lint-script: $(NODE_MODULES)
	cd labextension && npm run --silent lint

types-script: $(NODE_MODULES)
	cd labextension && npm run --silent typecheck

bench: .venv/.bench build
	python -m bench $(ARGS)

generate: .venv/.dev
	python scripts/generate.py

dist: .venv/.dev build
	python -m build

build: $(BUILT)

chromium-package: | .venv/bin/pip
	@sh scripts/need.sh chromium-package

chromium: chromium-package .venv/.dev
	@sh scripts/need.sh chromium

# After Chromium, since apt takes one caller at a time.
gh: chromium
	@sh scripts/need.sh gh

clean:
	rm -rf .venv dist labextension/node_modules labextension/lib annotask_jupyter/static annotask_jupyter/labextension

.venv/bin/pip:
	@sh scripts/need.sh python $(PYTHON)
	@sh scripts/need.sh git
	$(PYTHON) -m venv .venv

# The Lab extension is linked, not copied, so that a rebuild needs no reinstall.
.venv/.demo .venv/.dev .venv/.bench: .venv/.%: pyproject.toml | .venv/bin/pip
	rm -rf $(LAB_LINK) && mkdir -p annotask_jupyter/labextension
	SKIP_JUPYTER_BUILDER=1 .venv/bin/pip install --quiet --no-compile --editable ".[$*]" jupyter-builder
	@# An optional format check of jsonschema's, whose import is most of the start of each Jupyter server.
	.venv/bin/pip uninstall --quiet --yes rfc3987-syntax
	rm -rf $(LAB_LINK) && mkdir -p $(dir $(LAB_LINK))
	ln -s ../../../../annotask_jupyter/labextension $(LAB_LINK)
	@# The other extras include the demo's.
	touch $@ .venv/.demo

$(NODE_MODULES): labextension/package-lock.json
	@sh scripts/need.sh node
	cd labextension && npm ci --no-audit --no-fund

$(BUILT): $(NODE_MODULES) $(FRONT_END) | .venv/.$(EXTRA)
	cd labextension && npm run --silent build
	touch $@
