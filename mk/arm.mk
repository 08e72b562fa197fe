# On other machines, the library and its unit tests are cross-compiled for 64-bit ARM into
# $(BUILD)/arm and run under an emulator. On ARM itself the ordinary tests cover NEON.
ARM_TRIPLET ?= aarch64-linux-gnu
QEMU ?= qemu-aarch64
ARM_CFLAGS ?= -O2 -Werror

# Scheduling before registers are allocated makes GCC spill the search's tile. Clang ignores it.
$(BUILD)/obj/%_neon.o: SC_CFLAGS += -fno-schedule-insns -Wno-ignored-optimization-argument

ifeq ($(filter aarch64 arm64,$(shell uname -m)),)
ARM_DEBS := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
# Without the tools, this suite alone runs, and reports itself as skipped.
ARM_SUITES := $(BUILD)/arm:tests/arm/same_bytes.bats
ifneq ($(and $(shell command -v $(ARM_TRIPLET)-gcc),$(shell command -v $(QEMU))),)
# A plain ARMv8.0 core, so that nothing newer can creep in.
export ARM_EMULATOR := $(QEMU) -cpu cortex-a53 -L /usr/$(ARM_TRIPLET)
ARM_TESTS := $(wildcard $(patsubst %,tests/unit/test_%.c,kernels network classic paired_search))
ARM_SUITES += $(addprefix $(BUILD)/arm:,$(ARM_TESTS))
tidy/%_neon.c: SC_CFLAGS += --target=$(ARM_TRIPLET)
# Its answers would bring in this machine's headers.
tidy/%_neon.c: PKG_CONFIG := true

arm-programs: $(BUILD)/tests/digests
	@$(MAKE) BUILD=$(BUILD)/arm CC=$(ARM_TRIPLET)-gcc AR=$(ARM_TRIPLET)-ar CFLAGS='$(ARM_CFLAGS)' \
	    CPPFLAGS=-Itests/arm LDFLAGS=-L$(BUILD)/arm CUDA=0 OWN_CMOCKA=1 \
	    $(BUILD)/arm/tests/digests $(ARM_TESTS:tests/unit/%.c=$(BUILD)/arm/tests/%)
endif
endif

test-arm: ## Test the NEON kernels, cross-compiled, under qemu (not needed on ARM)
	@$(MAKE) -s arm-programs
	@$(if $(ARM_SUITES),tests/run $(ARM_SUITES),echo 'skip: on ARM, make test tests NEON')

$(BUILD)/tests/digests: $(call objects,tests/arm/digests.c tests/unit/cases.c \
                            tests/unit/pictures.c) $(BUILD)/libseamcarve.a
	@mkdir -p $(@D)
	$(call step,LD) $(CC) $(SC_LDFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

ifdef OWN_CMOCKA
$(UNIT_TESTS): $(BUILD)/libcmocka.a
$(BUILD)/libcmocka.a: $(call objects,tests/arm/cmocka.c)
	$(call step,AR) $(AR) rcs $@ $^
endif

.PHONY: test-arm arm-programs
