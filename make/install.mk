PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib
DATADIR ?= $(PREFIX)/share

DIST := lockdb-$(VERSION)
DIST_FILES := .ci .clang-format .clang-tidy CHANGELOG.md Makefile README.md bench data docs include \
	make pyproject.toml schema.sql scripts setup.py src tests

.PHONY: install uninstall dist check-install

# $(call put,MODE,FILE,DIRECTORY,NAME) installs one file, and $(call take,...) removes it.
put = mkdir -p '$(DESTDIR)$(3)' && install -m $(1) $(2) '$(DESTDIR)$(3)/$(4)'
take = rm -f '$(DESTDIR)$(3)/$(4)'

define each_file
	$(call $(1),755,$(PROGRAM),$(BINDIR),lockdb)
	$(call $(1),644,include/lockdb.h,$(INCLUDEDIR),lockdb.h)
	$(call $(1),644,$(BUILD)/liblockdb.a,$(LIBDIR),liblockdb.a)
	$(call $(1),755,$(BUILD)/$(SHARED),$(LIBDIR),$(SHARED))
	$(call $(1),755,$(EXTENSION),$(LIBDIR)/lockdb,lockdb.so)
	$(call $(1),644,make/lockdb.pc.in,$(LIBDIR)/pkgconfig,lockdb.pc)
	$(call $(1),644,docs/lockdb.1,$(DATADIR)/man/man1,lockdb.1)
	$(call $(1),644,scripts/completion.bash,$(DATADIR)/bash-completion/completions,lockdb)
endef

install: all
	$(call each_file,put)
	ln -sf $(SHARED) '$(DESTDIR)$(LIBDIR)/$(SHARED_LINK)'
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@LIBDIR@|$(LIBDIR)|' \
		-e 's|@VERSION@|$(VERSION)|' \
		make/lockdb.pc.in >'$(DESTDIR)$(LIBDIR)/pkgconfig/lockdb.pc'

uninstall:
	$(call each_file,take)
	rm -f '$(DESTDIR)$(LIBDIR)/$(SHARED_LINK)'
	rmdir '$(DESTDIR)$(LIBDIR)/lockdb' 2>/dev/null || true

dist:
	rm -rf $(BUILD)/dist
	mkdir -p $(BUILD)/dist/$(DIST)
	cp -pR $(DIST_FILES) $(BUILD)/dist/$(DIST)
	tar -czf $(BUILD)/$(DIST).tar.gz -C $(BUILD)/dist $(DIST)
	rm -rf $(BUILD)/dist

check-install: dist
	MAKE='$(MAKE)' tests/check-install $(BUILD)/$(DIST).tar.gz
