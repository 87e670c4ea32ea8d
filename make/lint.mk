C_FILES := $(shell find include src tests bench -name '*.[ch]')
SHELL_SCRIPTS := $(shell grep -rlE '^\#!.*(/| )(ba)?sh$$' .ci scripts tests) 
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint format

lint: all $(TIDY_STAMPS)
	$(call say,FORMAT) clang-format --dry-run --Werror $(C_FILES)
	scripts/check-layers $(CLI_OBJECTS) $(INPUT_OBJECTS) $(LIBRARY_OBJECTS)
	scripts/check-layers $(EXTENSION_OBJECTS)
	shellcheck $(SHELL_SCRIPTS)
	shellcheck --shell=bash scripts/completion.bash
	$(MAKE) BUILD=$(BUILD)/strict-gcc CC=gcc CFLAGS='-O3 -Werror' all test-programs bench-programs
	$(MAKE) BUILD=$(BUILD)/strict-clang CC=clang CFLAGS='-O3 -Werror' all test-programs bench-programs

$(BUILD)/tidy/src/sqlite/%.ok: OWN_FLAGS := -DLOCKDB_EXTENSION
$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy | $(READY)
	$(call say,TIDY) clang-tidy --quiet $< -- $(LANGUAGE) $(OWN_FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@

format:
	$(call say,FORMAT) clang-format -i $(C_FILES)
