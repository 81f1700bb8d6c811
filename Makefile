PYTHON ?= python3
VENV := .venv
PIP := $(VENV)/bin/python -m pip install --quiet --constraint constraints.txt

.PHONY: check fast test clean

# Fails only on a finding that the builtin baseline lacks. Pass options as ARGS="--seed 1".
check: $(VENV)/.opconform
	$(VENV)/bin/opconform check --baseline builtin $(ARGS)

# The tests that need no framework, but for the longest sweeps.
fast: $(VENV)/.test-tools
	rm -rf build  # setuptools would ship its stale files
	PYTEST_ADDOPTS="-m 'not thorough'" $(VENV)/bin/tox run -e fast $(ARGS)

test: $(VENV)/.test-tools
	rm -rf build  # setuptools would ship its stale files
	tests/run $(VENV) $(ARGS)

clean:
	rm -rf $(VENV) .tox build dist *.egg-info opconform-out

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "opconform needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.opconform: $(VENV)/pyvenv.cfg pyproject.toml constraints.txt
	@echo "Installing TensorFlow, PyTorch and JAX into $(VENV), which takes a few minutes"
	$(PIP) --editable '.[all]'
	touch $@

$(VENV)/.test-tools: $(VENV)/pyvenv.cfg constraints.txt
	$(PIP) tox uv
	touch $@
