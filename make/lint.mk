C_FILES := $(shell find include src tests bench -name '*.[ch]' ! -path 'tests/fixtures/*')
SHELL_SCRIPTS := $(shell grep -rlE '^\#!.*(/| )(ba)?sh$$' .ci scripts tests) 
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint strict layers format

# clang-tidy also gives clang's warnings. CI builds strictly anyway, and names that build here.
STRICT_BUILD ?= $(BUILD)/strict

lint: $(TIDY_STAMPS) strict
	$(call say,FORMAT) clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SHELL_SCRIPTS)
	shellcheck --shell=bash scripts/completion.bash

strict:
	$(MAKE) BUILD=$(STRICT_BUILD) CC=gcc CFLAGS='-O3 -g -Werror' all python test-programs bench-programs layers

layers: $(PROGRAM) $(LIBRARY_OBJECTS) $(EXTENSION)
	scripts/check-layers $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	scripts/check-layers $(EXTENSION_OBJECTS)

$(BUILD)/tidy/src/sqlite/%.ok: OWN_FLAGS := -DLOCKDB_EXTENSION
$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy | $(READY)
	$(call say,TIDY) clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) $(OWN_FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@

format:
	$(call say,FORMAT) clang-format -i $(C_FILES)
