# tests/run explains how a suite is named.
export CC CXX CORPUS CONVERT

CLI_TESTS := $(wildcard tests/cli/*.bats)
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
HEADERS := $(wildcard include/*.h)
THREADED_TESTS := $(wildcard tests/unit/test_stream*.c tests/unit/test_pool*.c \
                             tests/cli/video.bats tests/cli/batch.bats tests/cli/views.bats)
GPU_TEST_SOURCES := $(wildcard tests/gpu/test_*.c)
GPU_TESTS := $(patsubst tests/gpu/%.c,$(BUILD)/tests/%,$(GPU_TEST_SOURCES))

PLAIN_SUITES := $(addprefix $(BUILD):,$(CLI_TESTS) tests/gpu/no_device.bats $(UNIT_SOURCES) $(HEADERS))
ASAN_SUITES := $(addprefix $(BUILD)/asan:,$(filter-out %/corpus.bats,$(CLI_TESTS)) $(UNIT_SOURCES))
TSAN_SUITES := $(addprefix $(BUILD)/tsan:,$(THREADED_TESTS))
EMULATED_SUITES := $(addprefix $(BUILD)/emulated:,$(GPU_TEST_SOURCES) tests/gpu/emulated.bats)

# Uses every core unless the user gave a -j of their own.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

test: ## Run every test: plain, under ASan and UBSan, under TSan, and on an emulated GPU (CORPUS= adds real files)
	@$(MAKE) -s $(PARALLEL) test-programs asan-programs tsan-programs emulated-programs
	@tests/run $(EMULATED_SUITES) $(TSAN_SUITES) $(ASAN_SUITES) $(PLAIN_SUITES)

check: ## Run the tests quickly, without sanitizers
	@$(MAKE) -s $(PARALLEL) test-programs
	@tests/run $(PLAIN_SUITES)

test-emulated: ## Test only the CUDA backends, compiled for the CPU (needs no GPU and no nvcc)
	@$(MAKE) -s $(PARALLEL) emulated-programs
	@tests/run $(EMULATED_SUITES)

test-programs: all $(UNIT_TESTS)

asan-programs:
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined test-programs

tsan-programs:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread all \
	    $(patsubst tests/unit/%.c,$(BUILD)/tsan/tests/%,$(filter %.c,$(THREADED_TESTS)))

emulated-programs:
	@$(MAKE) BUILD=$(BUILD)/emulated SANITIZE=address,undefined EMULATE_CUDA=1 gpu-test-programs

gpu-test-programs: all $(GPU_TESTS)

# The library looks for its module beside the program.
$(GPU_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/gpu/%.o $(UNIT_SUPPORT) $(BUILD)/libseamcarve.a
	@mkdir -p $(@D) && { ln -sn ../modules $(@D)/modules 2>/dev/null || test -L $(@D)/modules; }
	$(CC) $(SC_LDFLAGS) $(LDFLAGS) $^ -lcmocka -ldl -lm -o $@

.PHONY: test check test-emulated test-programs asan-programs tsan-programs emulated-programs \
        gpu-test-programs
