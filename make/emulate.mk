# Other processors, under qemu-user.
SYSROOT := $(abspath $(BUILD))/aarch64/sysroot
AARCH64_LIBS := $(SYSROOT)/usr/lib/aarch64-linux-gnu
AARCH64_QEMU := qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(AARCH64_LIBS)
OLD_X86_QEMU := qemu-x86_64 -cpu qemu64

.PHONY: check-aarch64 check-old-x86

$(SYSROOT):
	scripts/aarch64-sysroot $@

check-aarch64: | $(SYSROOT)
	$(MAKE) BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc CFLAGS='-O3 -Werror' \
		PKG_CONFIG='env PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_LIBDIR=$(AARCH64_LIBS)/pkgconfig pkg-config' \
		PACKAGES='zlib nettle libutf8proc' CPPFLAGS='-isystem $(SYSROOT)/usr/include' LDFLAGS=-L$(AARCH64_LIBS) \
		EMULATOR='$(AARCH64_QEMU)' TEST_NEEDS= TESTS='search codec' test
	grep 'kernel neon: tested' $(BUILD)/aarch64/tests/test_search.log
	aarch64-linux-gnu-objdump -d $(BUILD)/aarch64/obj/src/search/sweep_portable.o | grep -c 'v[0-9]*\.16b'

# qemu64 has nothing beyond SSE3.
check-old-x86: export LOCKDB_PATH := $(BUILD)/old-x86.db
check-old-x86: $(PROGRAM)
	rm -f $(LOCKDB_PATH)
	$(OLD_X86_QEMU) $(PROGRAM) --version | grep portable
	$(OLD_X86_QEMU) $(PROGRAM) build data/scattered.txt data/mazes/*
	$(OLD_X86_QEMU) $(PROGRAM) query data/scattered.txt <data/mazes/snake-3392.txt >$(BUILD)/old-x86.out
	$(PROGRAM) query data/scattered.txt <data/mazes/snake-3392.txt | cmp - $(BUILD)/old-x86.out
	$(OLD_X86_QEMU) $(PROGRAM) verify
