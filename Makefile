# Each target creates the environment that it needs. Paths are relative, so the folder's name may have spaces.
PYTHON ?= python3
BIN = .venv/bin
RAMPCERT = $(BIN)/python -m verify
EXAMPLE = examples/gaussian-mechanism

.PHONY: audit test test-slow test-coq coq coverage exact reference reports experiments benchmarks

audit: .venv/installed
	$(RAMPCERT) audit $(ARGS)

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest -q -n 2 -m "not slow and not coq"

test-slow: .venv/installed-dev
	$(BIN)/python -m pytest -q -n 2 -m "slow and not coq"

# The paper's export, checked as a referee would check it.
coq: .venv/installed
	$(RAMPCERT) export certificates/reference.json --coq certificates/runs/coq
	$(MAKE) -C certificates/runs/coq

test-coq: .venv/installed-dev
	$(BIN)/python -m pytest -q -n 2 -m coq

# Every branch of the kernel must be taken by the kernel's own tests.
coverage: .venv/installed-dev
	$(BIN)/python -m pytest -q -n 2 tests/kernel tests/functions tests/formula --cov=verify/kernel --cov-branch --cov-report=term-missing:skip-covered --cov-fail-under=100

# The exact certificates of the paper's proofs. Run it after a change to a proof or to the kernel.
exact: .venv/installed
	$(BIN)/python -m verify.paper.exact

reference: .venv/installed
	$(BIN)/python -c "import json, verify.certificate.storage as s; print(json.dumps(s.schema(), indent=1))" > certificates/schema.json
	$(RAMPCERT) audit --certificate certificates/reference.json

experiments: .venv/installed
	$(RAMPCERT) experiments --certificate certificates/experiments.json

# The PDF is rebuilt only where TeX is installed.
reports: .venv/installed
	$(RAMPCERT) table --standalone --certificate certificates/appendix.json > reports/appendix.tex
	$(RAMPCERT) report certificates/reference.json certificates/appendix.json certificates/experiments.json --out reports/audit.html
	mkdir -p certificates/runs
	$(RAMPCERT) audit $(EXAMPLE) --certificate certificates/runs/gaussian-audit.json || test $$? -eq 1  # it refutes a known misuse
	$(RAMPCERT) table --paper $(EXAMPLE) --standalone --certificate certificates/runs/gaussian-appendix.json > reports/gaussian-mechanism.tex
	$(RAMPCERT) report certificates/runs/gaussian-audit.json certificates/runs/gaussian-appendix.json --out reports/gaussian-mechanism.html
	if command -v pdflatex; then cd reports && for pass in 1 2; do pdflatex -interaction=batchmode appendix.tex || exit 1; done; rm appendix.aux appendix.log; fi

benchmarks: .venv/installed-dev
	for script in benchmarks/*.py; do echo "== $$script"; $(BIN)/python $$script || exit 1; done

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
