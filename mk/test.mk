# tests/run explains how a suite is named.
export CC CXX CORPUS CONVERT

CLI_TESTS := $(wildcard tests/cli/*.bats)
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
HEADERS := $(wildcard include/*.h)
THREADED_TESTS := $(wildcard tests/unit/test_stream*.c tests/unit/test_pool*.c \
                             tests/cli/video.bats tests/cli/batch.bats tests/cli/views.bats)

PLAIN_SUITES := $(addprefix $(BUILD):,$(CLI_TESTS) $(UNIT_SOURCES) $(HEADERS))
ASAN_SUITES := $(addprefix $(BUILD)/asan:,$(CLI_TESTS) $(UNIT_SOURCES))
TSAN_SUITES := $(addprefix $(BUILD)/tsan:,$(THREADED_TESTS))

# Uses every core unless the user gave a -j of their own.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

test: ## Run every test: plain, under ASan and UBSan, and under TSan (CORPUS= adds real files)
	@$(MAKE) -s $(PARALLEL) test-programs asan-programs tsan-programs
	@tests/run $(TSAN_SUITES) $(ASAN_SUITES) $(PLAIN_SUITES)

check: ## Run the tests quickly, without sanitizers
	@$(MAKE) -s $(PARALLEL) test-programs
	@tests/run $(PLAIN_SUITES)

test-programs: all $(UNIT_TESTS)

asan-programs:
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined test-programs

tsan-programs:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread all \
	    $(patsubst tests/unit/%.c,$(BUILD)/tsan/tests/%,$(filter %.c,$(THREADED_TESTS)))

.PHONY: test check test-programs asan-programs tsan-programs
