# modules/cuda.so is built when NVCC is found and works, unless CUDA=0. Sanitizer builds go without it,
# except that EMULATE_CUDA=1 compiles the same sources for the CPU, against tests/gpu/emulation.
NVCC ?= nvcc
NVCCFLAGS ?= -O2 -lineinfo
# A register spill on any architecture counts as a warning.
NVCC_WERROR := -Werror all-warnings -Xcompiler=-Werror -Xptxas=-warn-spills,-Werror
NVCC_PATH := $(if $(SANITIZE)$(filter 0,$(CUDA)),,$(realpath $(shell command -v $(NVCC))))
NVCC_DIALECT := --threads 0 -std=c++17
NVCC_FAULT := $(NVCC) not found

# A toolkit that is too old, or that refuses the host's compiler, fails even on an empty file.
# Of its complaint, the first sentence of the first error is kept.
NVCC_REFUSAL := $(if $(NVCC_PATH),$(shell \
    said=$$($(NVCC) $(NVCC_DIALECT) $(NVCCFLAGS) -E -x cu /dev/null 2>&1 >/dev/null) || \
    { printf '%s\n' "$$said" | grep -E 'error|fatal' || echo 'it fails on an empty file'; } | \
    sed -E 's/.*(error|fatal)[-: ]*//; s/[.!] .*//; q' | tr -d "'"))
ifneq ($(NVCC_REFUSAL),)
NVCC_PATH :=
NVCC_FAULT := $(NVCC) is unusable: $(NVCC_REFUSAL); see docs/install.md
endif
ifeq ($(CUDA)$(NVCC_PATH)$(SANITIZE),1)
$(error CUDA=1, but $(NVCC_FAULT))
endif
CUDA_ROOT ?= $(abspath $(dir $(NVCC_PATH))..)

CUDA_MODULE := $(BUILD)/modules/cuda.so
KERNEL_SOURCES := $(wildcard src/gpu/*.cu)
KERNEL_OBJECTS := $(KERNEL_SOURCES:%=$(BUILD)/obj/%.o)
GPU_HOST_OBJECTS := $(call objects,$(wildcard src/gpu/*.c))
CUDA_OBJECTS := $(KERNEL_OBJECTS) $(GPU_HOST_OBJECTS) \
                $(call objects,src/core/backend/filter.c src/core/picture.c src/core/util/buffer.c src/platform/platform.c)
CUDA_EXPORTS := seamcarve_cuda_module;
# Without these the module needs nothing from the C++ library.
KERNEL_CXXFLAGS := -fPIC -fno-exceptions -fno-rtti -fno-threadsafe-statics -Wall -Wextra -Wshadow

ifdef EMULATE_CUDA

EMULATION_OBJECTS := $(call objects,$(wildcard tests/gpu/emulation/*.c))
CUDA_OBJECTS := $(filter-out %/gpu/driver.o,$(CUDA_OBJECTS)) $(EMULATION_OBJECTS)
CUDA_EXPORTS += cuda_emulation;
CUDA_LIBS := -Wl,-z,nodelete,--wrap=sc_launch_costs
# For the tests, `auto` takes the device on the shortest classic video.
SC_CPPFLAGS += -Itests/gpu/emulation -DSC_EAGER_DEVICE=true
OBJCOPY ?= objcopy
$(BUILD)/tests/test_device_use: SC_LDFLAGS += -Wl,--wrap=sc_finder_search

# A kernel file's only zeroed variables are its __shared__ ones. In a section of their own, the
# emulation can find them and fill them with junk.
$(BUILD)/obj/%.cu.o: %.cu
	@mkdir -p $(@D)
	$(call step,CXX) $(CXX) -x c++ -std=c++17 -include cuda_runtime.h $(SC_CPPFLAGS) $(CPPFLAGS) $(KERNEL_CXXFLAGS) \
	    -Wno-unknown-pragmas -fno-strict-aliasing $(SANITIZER_CFLAGS) -fno-sanitize=vptr $(CFLAGS) \
	    -MMD -MP -c $< -o $@
	$(QUIET)$(OBJCOPY) --rename-section .bss=shared_memory $@

else

# Machine code runs on later devices of the same major version, so the oldest of each is enough.
# PTX covers versions newer than this nvcc.
CUDA_ARCHS ?= $(shell $(NVCC) --list-gpu-code | sed 's/^sm_//' | sort -n | \
                      awk '$$1 >= 75 && !seen[int($$1 / 10)]++')
GENCODE = $(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
          $(foreach arch,$(lastword $(CUDA_ARCHS)),-gencode arch=compute_$(arch),code=compute_$(arch))
CUDA_LIBS := -L$(CUDA_ROOT)/lib64 -L$(CUDA_ROOT)/lib -lcudart_static -ldl -lrt -Wl,--no-undefined
$(GPU_HOST_OBJECTS): SC_CPPFLAGS += -idirafter $(CUDA_ROOT)/include \
    -DSC_OLDEST_ARCH=$(shell printf '%d\n' $(CUDA_ARCHS:%a=%) | sort -n | head -n 1)

$(BUILD)/obj/%.cu.o: %.cu
	@mkdir -p $(@D)
	$(call step,NVCC) $(NVCC) $(NVCC_DIALECT) $(SC_CPPFLAGS) $(CPPFLAGS) $(GENCODE) \
	    $(addprefix -Xcompiler=,$(KERNEL_CXXFLAGS)) $(NVCCFLAGS) $(if $(WERROR),$(NVCC_WERROR)) -MMD -MP -c $< -o $@

endif

$(CUDA_MODULE): $(CUDA_OBJECTS)
	@mkdir -p $(@D)
	@echo '{ global: $(CUDA_EXPORTS) local: *; };' > $(BUILD)/obj/cuda.exports
	$(call step,LD) $(CC) $(SC_LDFLAGS) $(LDFLAGS) -shared -Wl,--version-script=$(BUILD)/obj/cuda.exports $^ \
	    $(CUDA_LIBS) -lm -o $@

ifneq ($(and $(KERNEL_SOURCES),$(NVCC_PATH)$(EMULATE_CUDA)),)
all: $(CUDA_MODULE)
else ifeq ($(CUDA),0)
# The command would load a module left by an earlier build.
all: remove-cuda-module
LACKS += 'CUDA (CUDA=0): no het or gpu backend'
else ifeq ($(wildcard $(CUDA_MODULE)),)
LACKS += 'CUDA ($(NVCC_FAULT)): no het or gpu backend'
endif

remove-cuda-module:
	@rm -f $(CUDA_MODULE)

.PHONY: remove-cuda-module
