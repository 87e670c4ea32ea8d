# make wheel: dist/lockdb-*.whl, which carries the libraries that it needs. For Linux.

# An environment with pip, setuptools, wheel, auditwheel and patchelf. Name your own, or it is made.
WHEEL_TOOLS ?= $(abspath $(BUILD))/wheel-tools
WHEEL_DIR ?= dist
WHEEL_WORK := $(BUILD)/wheel

.PHONY: wheel check-wheel

$(WHEEL_TOOLS)/bin/auditwheel:
	@command -v micromamba >/dev/null || { echo 'make wheel needs micromamba, or' \
		'WHEEL_TOOLS=DIR for an environment that has auditwheel; see docs/python.md' >&2; exit 1; }
	micromamba create -q -y -p $(WHEEL_TOOLS) -c conda-forge python=3.11 pip setuptools wheel 'auditwheel>=6.3' patchelf

# From a copy, so that nothing is left of an earlier build with other flags.
wheel: $(WHEEL_TOOLS)/bin/auditwheel | $(READY)
	rm -rf $(WHEEL_WORK) && mkdir -p $(WHEEL_WORK)/source
	cp -R Makefile README.md pyproject.toml setup.py schema.sql include make src $(WHEEL_WORK)/source
	MAKEFLAGS= LDFLAGS=-s $(WHEEL_TOOLS)/bin/python -m pip wheel -q --no-deps --no-build-isolation --no-cache-dir \
		--wheel-dir $(WHEEL_WORK) $(abspath $(WHEEL_WORK))/source
	PATH='$(WHEEL_TOOLS)/bin':"$$PATH" auditwheel repair --wheel-dir $(WHEEL_DIR) $(WHEEL_WORK)/*.whl

check-wheel: WHEEL_DIR := $(WHEEL_WORK)/repaired
check-wheel: wheel
	tests/check-wheel '$(PYTHON)' $(WHEEL_DIR)/*.whl $(WHEEL_WORK)/*.whl
