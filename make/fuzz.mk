# make fuzz runs each libFuzzer target for FUZZ_SECONDS. A finding is left in build/fuzz/.
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))

.PHONY: fuzz

fuzz: $(PROGRAM)
	PATH='$(abspath $(BUILD))':"$$PATH" tests/fuzz/seed $(BUILD)/fuzz/corpus
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang $(FUZZ_TARGETS:%=run-fuzz-%) \
		CFLAGS='-O1 -g -fno-sanitize-recover=all -fsanitize=address,undefined,fuzzer-no-link'

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/%.o $(call objects,tests/support/reading.c) \
		$(INPUT_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) -fsanitize=fuzzer $(call libs,$(PACKAGES)) $(ICONV) $(WRAPS)

run-fuzz-%: $(BUILD)/fuzz_%
	@ASAN_OPTIONS=quarantine_size_mb=8 $< $(BUILD)/corpus/$* $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) -timeout=60 $(FUZZ_FLAGS) \
		-max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(BUILD)/ >$<.log 2>&1; \
	status=$$?; tail -n $$((status == 0 ? 1 : 30)) $<.log; exit $$status
