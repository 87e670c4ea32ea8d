# make test, or only some of it: make test TESTS='search codec'
TESTS ?= $(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c)) python
TEST_PROGRAMS := $(patsubst %,$(BUILD)/tests/test_%,$(filter-out python,$(TESTS)))

PUZZLE_OBJECTS := $(call objects,$(call sources,base lock search codec) tests/support/test.c tests/support/oracle.c)
TEST_OBJECTS := $(sort $(PUZZLE_OBJECTS) $(LIBRARY_OBJECTS) $(INPUT_OBJECTS) \
	$(call objects,tests/support/sandbox.c tests/support/reading.c))

# The sqlite3 shell and Python cannot load a sanitized extension, so they get the plain one.
PLAIN_EXTENSION ?= $(EXTENSION)

TEST_NEEDS ?= $(PROGRAM) $(EXTENSION)
COMMA := ,

# Calls that a test stands in for. tests/support/reading.c cuts the input into pieces.
WRAPS := -Wl,--wrap=read

.PHONY: test test-programs sanitize sanitize-memory sanitize-threads check-newest-sqlite check-ssh check-python

$(BUILD)/obj/tests/%.o: OWN_FLAGS = -Itests $(shell $(PKG_CONFIG) --cflags cmocka)
$(BUILD)/tidy/tests/%.ok: OWN_FLAGS = -Itests $(shell $(PKG_CONFIG) --cflags cmocka)

# These two need no SQLite, which keeps their cross build small.
$(BUILD)/tests/test_search $(BUILD)/tests/test_codec: $(BUILD)/tests/%: \
		$(BUILD)/obj/tests/%.o $(PUZZLE_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(call libs,cmocka zlib nettle libutf8proc) $(LDLIBS)

$(BUILD)/tests/test_faults: $(call objects,tests/test_faults.c tests/support/faults.c) \
		$(filter-out %/base/memory.o,$(TEST_OBJECTS))
	@mkdir -p $(@D)
	$(LINK) $(call libs,cmocka $(PACKAGES)) $(ICONV) $(WRAPS) $(LDLIBS)

$(BUILD)/tests/test_release_1_0: $(BUILD)/obj/tests/test_release_1_0.o $(BUILD)/$(SHARED)
	@mkdir -p $(@D)
	$(LINK) $(BUILD)/$(SHARED) -Wl,-rpath,'$(abspath $(BUILD))' $(call libs,cmocka) $(LDLIBS)

$(BUILD)/tests/test_pieces: WRAPS += -Wl,--wrap=splitter_next
$(BUILD)/tests/test_neighbours: WRAPS += -Wl,--wrap=fcntl64 -ldl
run-test-neighbours: $(BUILD)/$(SHARED)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(call libs,cmocka $(PACKAGES)) $(ICONV) $(WRAPS) $(LDLIBS)

test-programs: $(TEST_PROGRAMS)

# Each program's report is shown whole once it ends, so that they do not mix under -j.
test: $(TESTS:%=run-test-%)

run-test-%: $(BUILD)/tests/test_% $(TEST_NEEDS)
	@unset LOCKDB_PATH; export SOURCE='$(CURDIR)' PATH='$(abspath $(BUILD)):$(CURDIR)/tests/scripts':"$$PATH" \
		EXTENSION='$(abspath $(EXTENSION))' PLAIN_EXTENSION='$(abspath $(PLAIN_EXTENSION))' \
		LIBRARY='$(abspath $(BUILD))/$(SHARED)'; \
	$(EMULATOR) $< >$<.log 2>&1; status=$$?; echo '$<'; cat $<.log; exit $$status

run-test-python: python
	@PYTHONPATH='$(abspath $(BUILD))/python' PYTHONDONTWRITEBYTECODE=1 $(PYTHON_SETTINGS) \
	'$(PYTHON)' -m pytest -q >$(BUILD)/python.log 2>&1; status=$$?; cat $(BUILD)/python.log; exit $$status

# Python itself is not built with the sanitizers, so their library has to be loaded first.
SANITIZED_PYTHON = LD_PRELOAD=$(shell $(CC) -print-file-name=libasan.so) PYTHONMALLOC=malloc \
	ASAN_OPTIONS=exitcode=99:malloc_context_size=2 \
	LSAN_OPTIONS=suppressions=$(CURDIR)/tests/python/leaks.supp:print_suppressions=0

SANITIZED = PLAIN_EXTENSION=$(EXTENSION) CPPFLAGS=-DIS_SANITIZED=true \
	CFLAGS='-O2 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize=$(1)'

sanitize: sanitize-memory sanitize-threads

sanitize-memory: $(EXTENSION)
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 \
		$(MAKE) BUILD=$(BUILD)/asan $(call SANITIZED,address$(COMMA)undefined) \
		PYTHON_SETTINGS='$(SANITIZED_PYTHON)' test
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 LOCKDB_KERNEL=portable \
		$(MAKE) BUILD=$(BUILD)/asan $(call SANITIZED,address$(COMMA)undefined) \
		TESTS='codec forms lookup proof streams' test

sanitize-threads: $(EXTENSION)
	$(MAKE) BUILD=$(BUILD)/tsan $(call SANITIZED,thread) test TESTS='batch commands lookup pieces pool processes suite'

check-ssh: $(PROGRAM)
	tests/check-ssh $(PROGRAM)

# conda-forge has the newest Python, NumPy, pandas, Polars and Arrow, and ruff.
PYTHON_TOOLS := $(abspath $(BUILD))/python-tools

$(PYTHON_TOOLS)/bin/ruff:
	rm -rf $(PYTHON_TOOLS)
	micromamba create -q -y -p $(PYTHON_TOOLS) -c conda-forge 'python>=3.14' 'numpy>=2' pandas polars pyarrow pip setuptools pytest ruff=0.16

check-python: $(PYTHON_TOOLS)/bin/ruff
	$(PYTHON_TOOLS)/bin/ruff check --no-cache
	$(PYTHON_TOOLS)/bin/ruff format --no-cache --diff
	/usr/bin/python3 -m mypy --strict --cache-dir $(BUILD)/mypy src/python/lockdb
	tests/check-python $(PYTHON_TOOLS)/bin/python

# The same tests on a later SQLite than the system's, whose JSON and planner differ.
NEWEST := $(abspath $(BUILD))/newest-sqlite

$(NEWEST):
	scripts/newest-sqlite $@

check-newest-sqlite: | $(NEWEST)
	@$(NEWEST)/sqlite3 --version
	PATH='$(NEWEST)':"$$PATH" $(MAKE) BUILD=$(BUILD)/newest CFLAGS='-O1 -Werror' \
		CPPFLAGS='-isystem $(NEWEST)' LDFLAGS='-L$(NEWEST) -Wl,-rpath,$(NEWEST)' \
		TESTS='$(filter-out codec pool proof puzzles python replies routes search solve starts suite,$(TESTS))' test
	ldd $(BUILD)/newest/lockdb | grep -F '$(NEWEST)/libsqlite3'
