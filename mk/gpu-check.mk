# A machine with a GPU may have nothing else, so this needs only make, nvcc and its host compiler.
CHECK_BUILD := $(BUILD)/check
CHECK_OBJECTS := $(call objects,$(wildcard tests/gpu/check*.c) tests/unit/pictures.c)

gpu-check: ## On a GPU: compare het and gpu with the CPU, then time all three (QUICK=1: tiny sizes)
	$(if $(NVCC_PATH),,$(error gpu-check needs nvcc on the PATH or as NVCC=, and no CUDA=0 or SANITIZE))
	@$(MAKE) -s BUILD=$(CHECK_BUILD) CASCADES=none \
	    $(CHECK_BUILD)/gpu-check $(CHECK_BUILD)/modules/cuda.so
	@PATH="$$PATH:$(CUDA_ROOT)/bin" $(CHECK_BUILD)/gpu-check $(if $(QUICK),--quick)

# Not in tests/, since the library looks for its module beside the program.
$(BUILD)/gpu-check: $(CHECK_OBJECTS) $(BUILD)/libseamcarve.a
	$(call step,LD) $(CC) $(SC_LDFLAGS) $(LDFLAGS) $^ -ldl -lm -o $@

# Time on a GPU is too scarce to spend on finding a fault in the check itself.
gpu-test-programs: $(BUILD)/gpu-check
EMULATED_SUITES += $(addprefix $(BUILD)/emulated:tests/gpu/,check.bats messages.bats)

.PHONY: gpu-check
