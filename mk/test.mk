# tests/run explains how a suite is named.
export CC CXX CORPUS CONVERT

CLI_TESTS := $(wildcard tests/cli/*.bats)
CORPUS_TESTS := $(wildcard tests/cli/corpus_*.bats)
UNIT_SOURCES := $(filter-out $(if $(filter video,$(MODULES)),,%/test_quality.c),$(wildcard tests/unit/test_*.c))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(UNIT_SOURCES))
# These install the plain build, and use it as a user would.
SHIPPING_TESTS := $(wildcard tests/ship/*.bats tests/python/test_*.py)
HEADERS := $(wildcard include/*.h)
THREADED_TESTS := $(wildcard tests/unit/test_stream*.c tests/unit/test_paired_search.c \
                             tests/cli/video.bats tests/cli/batch.bats tests/cli/views.bats)
GPU_TEST_SOURCES := $(wildcard tests/gpu/test_*.c)
GPU_TESTS := $(patsubst tests/gpu/%.c,$(BUILD)/tests/%,$(GPU_TEST_SOURCES))

PLAIN_SUITES := $(addprefix $(BUILD):,$(CLI_TESTS) $(SHIPPING_TESTS) tests/gpu/no_device.bats $(UNIT_SOURCES) $(HEADERS))
ASAN_SUITES := $(addprefix $(BUILD)/asan:,$(filter-out $(CORPUS_TESTS),$(CLI_TESTS)) $(UNIT_SOURCES))
TSAN_SUITES := $(addprefix $(BUILD)/tsan:,$(THREADED_TESTS))
EMULATED_SUITES := $(addprefix $(BUILD)/emulated:,$(GPU_TEST_SOURCES) tests/gpu/emulated.bats)

# The longest suites start first, so that no core waits for one of them at the end.
LONG_SUITES := $(addprefix %,$(CORPUS_TESTS)) %/video_foresight.bats %/video.bats %/test_toolset.c \
               %/test_temporal.c %/same_bytes.bats %/layouts.bats %/emulated.bats
run_suites = tests/run $(foreach suite,$(LONG_SUITES),$(filter $(suite),$(1))) $(filter-out $(LONG_SUITES),$(1))

test: ## Run the tests (CORPUS= adds real files)
	@$(MAKE) -s test-programs python
	@$(call run_suites,$(PLAIN_SUITES))

check: test

test-sanitized: ## Run the tests under ASan and UBSan, under TSan, and on an emulated GPU and ARM
	@$(MAKE) -s asan-programs tsan-programs emulated-programs arm-programs
	@$(call run_suites,$(TSAN_SUITES) $(ASAN_SUITES) $(ARM_SUITES) $(EMULATED_SUITES))

test-emulated: ## Test only the CUDA backends, compiled for the CPU (needs no GPU and no nvcc)
	@$(MAKE) -s emulated-programs
	@tests/run $(EMULATED_SUITES)

# Debian 12's libraries and compiler are old. The tests' own tools, such as ffprobe, stay the system's.
CONDA_SPECS ?= ffmpeg libheif libjxl gcc
CONDA_ENV := $(abspath $(BUILD)/conda/prefix)

$(CONDA_ENV):
	micromamba create -qy -p $@ -c conda-forge $(CONDA_SPECS:%='%') pkg-config cmocka libde265 dav1d libtiff \
	    libwebp libpng libdeflate libjpeg-turbo lcms2 libexif expat zlib

test-conda: $(CONDA_ENV) ## Build and test with conda-forge's newest libraries and GCC (needs micromamba; CONDA_SPECS=)
	@$(MAKE) BUILD=$(BUILD)/conda CUDA=0 FREI0R=0 CC=$</bin/gcc PKG_CONFIG=$</bin/pkg-config ICONV_LIBS=-liconv \
	    CPPFLAGS='-isystem $</include' LDFLAGS='-L$</lib -Wl,-rpath,$</lib' SHIPPING_TESTS= test

test-programs: all $(UNIT_TESTS)

# cmocka 2 deprecates assertions whose replacements Debian's cmocka 1 lacks.
$(BUILD)/obj/tests/%.o: SC_CFLAGS += -Wno-deprecated-declarations
$(BUILD)/tests/test_limits: $(call objects,src/cli/batch/budget.c)
$(BUILD)/tests/test_icc: $(call objects,src/media/metadata/icc.c src/media/metadata/metadata.c)
$(BUILD)/tests/test_icc: SC_LDFLAGS += -Wl,--wrap=malloc,--wrap=realloc,--no-as-needed \
    $(shell $(PKG_CONFIG) --libs lcms2)
$(BUILD)/obj/tests/unit/test_quality.o: SC_CPPFLAGS += $(call module_cflags,video)
$(BUILD)/tests/test_quality: $(call objects,src/media/modules/ffmpeg/output/quality.c)
$(BUILD)/tests/test_quality: SC_LDFLAGS += -Wl,--no-as-needed $(call module_libs,video)

# The tests spend much of their time in these, which under a sanitizer run twice as fast at -O2.
$(UNIT_SUPPORT) $(call objects,$(wildcard src/cpu/convolve_*.c)): CFLAGS += $(if $(SANITIZE),-O2)
# The textbook search is the tests' own, and touches only their memory.
$(call objects,tests/unit/reference.c): CFLAGS += -fno-sanitize=all
# The convolutions write only their caller's stack, and read what the same thread has just written
# under TSan's eye, so it sees any race without them. With them it takes a third longer.
$(call objects,$(wildcard src/cpu/convolve_*.c)): CFLAGS += $(if $(filter thread,$(SANITIZE)),-fno-sanitize=thread)

asan-programs:
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined test-programs

tsan-programs:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread all \
	    $(patsubst tests/unit/%.c,$(BUILD)/tsan/tests/%,$(filter %.c,$(THREADED_TESTS)))

# Of the ASan build's objects only device.o differs, by SC_EAGER_DEVICE, so the others are taken.
emulated-programs: asan-programs
	@mkdir -p $(BUILD)/emulated/obj && cp -pR $(BUILD)/asan/obj/src $(BUILD)/emulated/obj && \
	    rm -f $(BUILD)/emulated/obj/src/core/backend/device.o
	@$(MAKE) BUILD=$(BUILD)/emulated SANITIZE=address,undefined EMULATE_CUDA=1 gpu-test-programs

gpu-test-programs: all $(GPU_TESTS)

# The library looks for its module beside the program.
$(GPU_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/gpu/%.o $(UNIT_SUPPORT) $(BUILD)/libseamcarve.a
	@mkdir -p $(@D) && { ln -sn ../modules $(@D)/modules 2>/dev/null || test -L $(@D)/modules; }
	$(call step,LD) $(CC) $(SC_LDFLAGS) $(LDFLAGS) $^ -lcmocka -ldl -lm -o $@

.PHONY: test-conda test check test-sanitized test-emulated test-programs asan-programs tsan-programs emulated-programs \
        gpu-test-programs
