# make bench, or only some of it: make bench BENCHES='search query'
BENCHES ?= search igraph batch growth shards query rows starts names statements large sql release upkeep what_if suite python
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard bench/*.c)) $(BUILD)/bench/obvious
BENCH_OBJECTS := $(call objects,$(wildcard bench/support/*.c) bench/baseline/queue_bfs.c)

IGRAPH_FLAGS = $(shell $(PKG_CONFIG) --exists igraph && \
	echo -DHAVE_IGRAPH `$(PKG_CONFIG) --cflags igraph | sed 's/-I/-isystem /g'`)

.PHONY: bench bench-programs

bench-programs: $(BENCH_PROGRAMS)

$(BUILD)/obj/bench/%.o: OWN_FLAGS = -Ibench
$(BUILD)/tidy/bench/%.ok: OWN_FLAGS = -Ibench
$(BUILD)/obj/bench/igraph.o $(BUILD)/tidy/bench/igraph.ok: OWN_FLAGS = -Ibench $(IGRAPH_FLAGS)
$(BUILD)/bench/igraph: OWN_LIBS = $(if $(IGRAPH_FLAGS),$(call libs,igraph))

$(BUILD)/bench/obvious: $(call objects,$(wildcard bench/baseline/*.c))
	@mkdir -p $(@D)
	$(LINK) $(call libs,sqlite3 zlib) $(LDLIBS)

$(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(BENCH_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(call libs,$(PACKAGES)) $(OWN_LIBS) $(LDLIBS)

# A release to race against, where the history has it.
COMMIT_OF_1.0.0 := 4139ea557e83b57cdc141fe288f455d66225a531
COMMIT_OF_2.0.0 := 1f03efbd0bcb40ae749242ad9bf88cec34bdba0f

$(BUILD)/bench/lockdb-%:
	@rm -rf $@.source && mkdir -p $@.source
	-@git archive $(COMMIT_OF_$*) | tar -x -C $@.source && \
		$(MAKE) -s -C $@.source BUILD=build build/lockdb build/sqlite/lockdb.so >/dev/null && \
		cp $@.source/build/sqlite/lockdb.so $@.so && cp $@.source/build/lockdb $@
	@rm -rf $@.source

# Each benchmark gets an empty directory, on the same disk as the build.
bench: all python bench-programs $(BUILD)/bench/lockdb-1.0.0 $(BUILD)/bench/lockdb-2.0.0
	@$(PROGRAM) --version
	@unset LOCKDB_PATH; export PATH='$(abspath $(BUILD)):$(abspath $(BUILD))/bench':"$$PATH" \
		LOCKDB_SOURCE='$(CURDIR)' LOCKDB_EXTENSION='$(abspath $(EXTENSION))'; \
	for name in $(BENCHES); do \
		rm -rf $(BUILD)/bench/data && mkdir $(BUILD)/bench/data && \
		(cd $(BUILD)/bench/data && if [ $$name = python ]; then \
			PYTHONPATH=../../python '$(PYTHON)' -B '$(CURDIR)/bench/python.py'; else ../$$name; fi) || exit; \
	done; rm -rf $(BUILD)/bench/data
