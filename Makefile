# make            the program, the libraries and the SQLite extension, under build/
# make deps demo  install what is missing, build, and run the example
# make deps test  ... and run the tests
# The other targets are in make/, and docs/development.md lists them all.

VERSION := $(shell sed -n 's/^.define LOCKDB_VERSION "\(.*\)"/\1/p' include/lockdb.h)
ABI := 2

BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wundef -Wcast-qual \
	-Wwrite-strings -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wno-psabi

# Asks pkg-config on first use only, which is after `make deps` has run.
PACKAGES := sqlite3 zlib nettle libutf8proc
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(PACKAGES)))$(PACKAGE_CFLAGS)
libs = $(shell $(PKG_CONFIG) --libs $(1))

# Skylake processors are slow at a jump that crosses a 32-byte boundary. Where the assembler can pad
# such jumps, the speed of the readers no longer depends on where the linker happens to put them.
PAD_JUMPS := -Wa,-mbranches-within-32B-boundaries
PAD_JUMPS := $(shell $(CC) $(PAD_JUMPS) -c -x c /dev/null -o /dev/null 2>/dev/null && echo $(PAD_JUMPS))

LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -I$(BUILD) $(PACKAGE_CFLAGS)
# Commands are shown in short, or in full with V=1.
say = $(if $(V),,@echo '  $(1) $@';)
COMPILE = $(call say,CC) $(CC) $(LANGUAGE) $(WARNINGS) -pthread -fPIC -fvisibility=hidden -MMD -MP \
	$(PAD_JUMPS) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
LINK = $(call say,LD) $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^)

ifeq ($(shell uname -s),Darwin)
SHARED := liblockdb.$(ABI).dylib
SHARED_LINK := liblockdb.dylib
SONAME = -Wl,-install_name,$(LIBDIR)/$(SHARED)
ICONV := -liconv
# Homebrew keeps its SQLite out of the usual paths, and `.load` adds .dylib to a bare name.
PKG_CONFIG := PKG_CONFIG_PATH="$$PKG_CONFIG_PATH:$(shell brew --prefix sqlite 2>/dev/null)/lib/pkgconfig" $(PKG_CONFIG)
LINK_AS_DYLIB = ln -sf lockdb.so $(@D)/lockdb.dylib
LOCALIZE := true
ONLY_INIT := -Wl,-exported_symbol,_sqlite3_lockdb_init
else
SHARED := liblockdb.so.$(ABI)
SHARED_LINK := liblockdb.so
SONAME := -Wl,-soname,$(SHARED) -Wl,--no-undefined
LOCALIZE := $(OBJCOPY) --localize-hidden
ONLY_INIT := -Wl,--version-script=make/extension.map
endif

sources = $(wildcard $(1:%=src/%/*.c) $(1:%=src/%/*/*.c) $(1:%=src/%/*/*/*.c))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CORE_SOURCES := $(filter-out src/store/vfs/% src/store/usual_vfs.c, \
	$(call sources,base lock search codec store build lookup routes upkeep suite map))
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))
# Only the library can meet a second copy of SQLite, and only Linux has the locks that make that safe.
USUAL_VFS := $(call objects,src/store/usual_vfs.c)
LIBRARY_VFS := $(if $(filter Linux,$(shell uname -s)),$(call objects,$(call sources,store/vfs)),$(USUAL_VFS))
LIBRARY_OBJECTS := $(CORE_OBJECTS) $(LIBRARY_VFS)
INPUT_OBJECTS := $(call objects,$(call sources,cli/input))
CLI_OBJECTS := $(call objects,$(call sources,cli))

# The extension compiles the store again, to reach SQLite only through its host.
EXTENSION_OBJECTS := $(USUAL_VFS) \
	$(patsubst %.c,$(BUILD)/sqlite/obj/%.o,$(call sources,sqlite) $(filter src/store/%,$(CORE_SOURCES))) \
	$(call objects,$(filter-out src/store/% src/suite/% src/map/%,$(CORE_SOURCES)))

PROGRAM := $(BUILD)/lockdb
EXTENSION := $(BUILD)/sqlite/lockdb.so

# With `deps` among the goals, nothing is compiled before it is done, even under -j.
READY := $(filter deps,$(MAKECMDGOALS)) $(BUILD)/schema.inc

.PHONY: all deps demo map clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM) $(BUILD)/liblockdb.a $(BUILD)/$(SHARED) $(EXTENSION)

deps:
	@CC='$(CC)' scripts/deps

# Each statement gets the @ that stands for its schema in src/store/.
$(BUILD)/schema.inc: schema.sql Makefile
	@mkdir -p $(@D)
	$(call say,GEN) sed -e 's/ *--.*//' -e 's/  */ /g' -e 's/^PRAGMA /&@./' -e 's/^CREATE TABLE /&@./' $< | \
		od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' > $@

$(BUILD)/obj/%.o: %.c | $(READY)
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/sqlite/obj/%.o: OWN_FLAGS := -DLOCKDB_EXTENSION
$(BUILD)/sqlite/obj/%.o: %.c | $(READY)
	@mkdir -p $(@D)
	$(COMPILE)

# The library is linked in, so that the program runs from anywhere.
$(PROGRAM): $(CLI_OBJECTS) $(CORE_OBJECTS) $(USUAL_VFS)
	$(LINK) $(call libs,$(PACKAGES)) $(ICONV) $(LDLIBS)

# One object, so that the names which the sources share can be hidden in an archive too.
$(BUILD)/liblockdb.a: $(LIBRARY_OBJECTS)
	$(call say,AR) $(CC) -r -nostdlib -o $(BUILD)/obj/lockdb.o $^ && \
		$(LOCALIZE) $(BUILD)/obj/lockdb.o && rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/lockdb.o

$(BUILD)/$(SHARED): $(LIBRARY_OBJECTS)
	$(LINK) -shared $(SONAME) $(call libs,$(PACKAGES)) $(LDLIBS)

$(EXTENSION): $(EXTENSION_OBJECTS)
	$(LINK) -shared $(ONLY_INIT) $(call libs,zlib nettle libutf8proc) $(LDLIBS)
	$(LINK_AS_DYLIB)

demo: export LOCKDB_PATH := $(BUILD)/demo.db
demo: $(PROGRAM)
	$(PROGRAM) build data/deadends.txt
	$(PROGRAM) query 67cf2e8fb930da9d 0202
	$(PROGRAM) path 67cf2e8fb930da9d 0202

# The picture in the README.
map: export LOCKDB_PATH := $(BUILD)/demo.db
map: $(PROGRAM)
	$(PROGRAM) build data/scattered.txt
	$(PROGRAM) map data/scattered.txt --target 3434 -o docs/map.svg

clean:
	rm -rf $(BUILD)

include $(wildcard make/*.mk)
-include $(shell find $(BUILD)/obj $(BUILD)/sqlite/obj -name '*.d' 2>/dev/null)
