# uv finds or fetches the Python of .python-version. PYTHON=... chooses an interpreter instead.
BIN := .venv/bin
READY := .venv/.ready$(subst /,-,$(PYTHON))

.PHONY: book test lab lint store replicate benchmarks compare autogluon

book: $(READY)
	$(BIN)/compendium build

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lab: $(READY)
	$(BIN)/jupyter lab --FileContentsManager.preferred_dir=notebooks

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

store: $(READY)
	$(BIN)/compendium build --store

# `usual` takes about 40 minutes. The long extras are sydney, million and autogluon.
PARTS ?= usual
benchmarks: $(READY) $(filter autogluon,$(PARTS))
	$(BIN)/python -m benchmarks $(patsubst autogluon,valuation,$(PARTS))

replicate: $(READY)
	$(BIN)/compendium replicate

# Times the whole commands against a commit: make compare COMMIT=HEAD~3 ONLY=spain
compare: $(READY)
	$(BIN)/python -m benchmarks.compare $(COMMIT) $(ONLY)

# AutoGluon needs an older pandas and Python, so it gets an environment of its own.
autogluon: $(READY)
	.uv/bin/uv venv --clear --no-project --python 3.13 _build/autogluon
	.uv/bin/uv pip install --quiet --python _build/autogluon torch==2.13.0 "autogluon.tabular[lightgbm,catboost,xgboost,fastai,ray]==1.6.3"
	$(BIN)/python -m benchmarks.autogluon_errors _build/autogluon/bin/python

# Any Python can install uv. pyenv would refuse to start one here, if it lacks that of .python-version.
.uv/bin/uv:
	$(or $(PYTHON),cd / && python3) -m venv "$(CURDIR)/.uv"
	.uv/bin/pip install --quiet uv

# Without compiled bytecode, TensorFlow's first import takes half a minute.
$(READY): pyproject.toml uv.lock .python-version | .uv/bin/uv
	.uv/bin/uv sync --frozen --inexact --compile-bytecode $(if $(PYTHON),--python $(PYTHON))
	touch $@
