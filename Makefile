PYTHON ?= python3
BIN := .venv/bin
# On Linux, PyPI's torch brings gigabytes of CUDA. For a GPU, run `make setup TORCH_INDEX=`.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
TORCH := torch==2.13.0

.PHONY: demo test lint light benchmark setup

demo: setup
	$(BIN)/iternlu train examples/assistant/train.yml -o models/demo
	$(BIN)/iternlu parse models/demo "book a flight from Vienna to NYC on Friday"

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Without the train extra, pip is free to choose other versions, so this gets its own environment.
light:
	$(PYTHON) -m venv --clear build/light
	build/light/bin/pip install --quiet --no-compile .
	! build/light/bin/pip show --quiet torch
	build/light/bin/iternlu evaluate tests/runtime/format_1/model tests/runtime/format_1/answers.jsonl

benchmark: setup
	$(BIN)/python benchmarks/speed.py $(DATA)

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --retries 1 $(if $(TORCH_INDEX),--extra-index-url $(TORCH_INDEX)) --no-deps $(TORCH)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
