# Every target sets up .venv by itself. PYTHON names the interpreter that creates it.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DATA_INSTALLED := .venv/data-installed
# Colab has Python 3.13, and its versions of the libraries have no builds for 3.14.
COLAB_PYTHON ?= $(PYTHON)
COLAB := .venv-colab
SUPPORTED := -c 'import sys; v = sys.version_info[:2]; sys.exit(0 if (3, 11) <= v <= (3, 14) else \
	"The book needs Python 3.11 to 3.14, and this is %d.%d. Name another: make PYTHON=python3.13" % v)'
NOTEBOOKS ?= $(wildcard notebooks/*.ipynb book/*.ipynb)
SITE := _build/html/run/python.json
HOST := 127.0.0.1
PORT := 8000
# Sliders become pre-rendered frames, which need no kernel, and no progress bar is stored.
STATIC := FAIRNB_STATIC=1 TQDM_DISABLE=1
# --all, so that every page's warnings are seen each time. Only the notebooks' outputs are kept.
BUILD := $(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going
PYTEST := $(BIN)/pytest --numprocesses 2
LINT := tests/lint
# Notebooks and tests already run side by side, and numpy's own threads would only compete.
export OPENBLAS_NUM_THREADS := 1

.PHONY: book pages serve test test-all lint unit nbval colab browser lab pdf course marks notebooks setup-cells data bench

book: pages
	$(BIN)/python -m publishing.site.downloads
	$(BIN)/python -m publishing.site.lite

pages: $(INSTALLED)
	rm -rf _build/html
	$(BUILD)

serve: $(SITE)
	$(BIN)/python -m publishing.site.serve $(HOST) $(PORT)

$(SITE): $(INSTALLED) $(NOTEBOOKS) _config.yml _toc.yml \
	$(shell find assignments book fairnb publishing -type f ! -name '*.pyc' 2>/dev/null)
	$(MAKE) book

test: $(INSTALLED)
	$(MAKE) --jobs=2 lint unit
	$(MAKE) nbval

test-all: test
	$(MAKE) --jobs=2 browser colab

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@if command -v npm >/dev/null; then \
		npm install --prefix $(LINT) --silent --no-audit --no-fund --no-package-lock && \
		$(LINT)/node_modules/.bin/eslint --config $(LINT)/eslint.config.js .; \
	else \
		echo "Skipped ESLint, which needs npm."; \
	fi

unit: $(INSTALLED)
	$(PYTEST) --dist loadfile --ignore tests/publishing -m "not live"

nbval: $(INSTALLED)
	$(STATIC) $(BIN)/python -m pytest -p publishing.nbval_plugin --nbval --nbval-current-env \
		--nbval-sanitize-with tests/notebooks/nbval.cfg --numprocesses 2 --dist loadfile $(NOTEBOOKS)

colab:
	@if $(COLAB_PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))'; then \
		echo "Skipped the tests on Colab's versions: set COLAB_PYTHON to Python 3.11 to 3.13."; \
	else \
		$(MAKE) $(COLAB)/installed && \
		$(COLAB)/bin/pytest --numprocesses 2 --dist worksteal -m "not once" --ignore tests/publishing \
			--ignore tests/notebooks fairnb tests && \
		$(COLAB)/bin/pytest --numprocesses 2 tests/notebooks/test_live_chapters.py; \
	fi

browser: $(DATA_INSTALLED)
	$(MAKE) book
	$(MAKE) course
	$(PYTEST) --dist loadfile --no-loadscope-reorder tests/publishing

lab: $(INSTALLED)
	$(BIN)/python -m publishing.lab

pdf: $(INSTALLED)
	rm -rf _build/latex
	LATEXOPTS=-halt-on-error $(BUILD) --builder pdflatex

course: $(INSTALLED)
	$(BIN)/python -m publishing.course
	$(BIN)/python -m publishing.course.assignments $(SEEDS)

marks: $(INSTALLED)
	@$(BIN)/python -m publishing.course.marker "$(ROSTER)" "$(SUBMISSIONS)" --assignment="$(ASSIGNMENT)" --marks="$(MARKS)" --column="$(COLUMN)"

notebooks: $(INSTALLED)
	$(BIN)/python -m publishing.execute $(NOTEBOOKS)

setup-cells: $(INSTALLED)
	$(BIN)/python -m publishing.setup_cells $(NOTEBOOKS)

data: $(DATA_INSTALLED)
	$(BIN)/python -m publishing.data

bench: $(SITE)
	$(BIN)/pip install --quiet -r tests/benchmarks/requirements.txt
	$(BIN)/python -m tests.benchmarks

$(INSTALLED): requirements.txt pyproject.toml
	@$(BIN)/python $(SUPPORTED) 2>/dev/null || { $(PYTHON) $(SUPPORTED) && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/pip install --quiet -r requirements.txt --editable .
	touch $@

$(DATA_INSTALLED): $(INSTALLED) publishing/data/requirements.txt
	$(BIN)/pip install --quiet -r publishing/data/requirements.txt
	touch $@

$(COLAB)/installed: tests/requirements-colab.txt pyproject.toml
	@$(COLAB_PYTHON) $(SUPPORTED)
	$(COLAB_PYTHON) -m venv --clear $(COLAB)
	$(COLAB)/bin/pip install --quiet -r tests/requirements-colab.txt --editable ".[data,parquet]"
	touch $@
