# make python: the package under build/python, for PYTHONPATH. `pip install .` comes here too.

# Looked for on first use only, which is after `make deps` has run.
PYTHON ?= $(eval PYTHON := $(shell scripts/find-python))$(PYTHON)
PYTHON_FLAGS = -isystem '$(shell '$(PYTHON)' -c 'import sysconfig; print(sysconfig.get_path("include"))')'

PYTHON_PACKAGE := $(BUILD)/python/lockdb
PYTHON_MODULE := $(PYTHON_PACKAGE)/_core.abi3.so
PYTHON_OBJECTS := $(call objects,$(call sources,python) src/base/array.c src/base/memory.c)
PYTHON_FILES := $(patsubst src/%,$(BUILD)/%,$(wildcard src/python/lockdb/*.py*))

ifeq ($(shell uname -s),Darwin)
AS_MODULE := -bundle -undefined dynamic_lookup
else
AS_MODULE := -shared -Wl,--exclude-libs,ALL
endif

.PHONY: python

python: $(PYTHON_MODULE) $(PYTHON_FILES)

$(BUILD)/obj/src/python/%.o: OWN_FLAGS = $(PYTHON_FLAGS)
$(BUILD)/tidy/src/python/%.ok: OWN_FLAGS = $(PYTHON_FLAGS)

$(PYTHON_MODULE): $(PYTHON_OBJECTS) $(BUILD)/liblockdb.a
	@mkdir -p $(@D)
	$(LINK) $(AS_MODULE) $(BUILD)/liblockdb.a $(call libs,$(PACKAGES)) $(LDLIBS)

$(PYTHON_FILES): $(BUILD)/%: src/%
	@mkdir -p $(@D) && cp $< $@
