# A machine with a GPU may have nothing else, so this needs only make, nvcc and its host compiler.
# Whole jobs are timed too if the command can be built with FFmpeg, or SEAMCARVE names one.
CHECK_BUILD := $(BUILD)/check
CHECK_OBJECTS := $(call objects,$(wildcard tests/gpu/check*.c) tests/unit/pictures.c bench/ladder/counters.c)
CHECK_COMMAND = $(if $(SEAMCARVE),,$(and $(filter video,$(MODULES)), \
    $(shell $(PKG_CONFIG) --exists $(STILL_PACKAGES) && echo $(CHECK_BUILD)/seamcarve)))

gpu-check: ## On a GPU: time every backend, and compare it with the CPU (QUICK=1; ONLY=; CLIP=; SEAMCARVE=)
	$(if $(NVCC_PATH),,$(error gpu-check needs nvcc on the PATH or as NVCC=, and no CUDA=0 or SANITIZE))
	@$(MAKE) -s BUILD=$(CHECK_BUILD) $(CHECK_BUILD)/gpu-check $(CHECK_BUILD)/modules/cuda.so \
	    $(if $(CHECK_COMMAND),$(CHECK_COMMAND) $(CHECK_BUILD)/modules/video.so)
	@PATH="$$PATH:$(CUDA_ROOT)/bin" SEAMCARVE='$(or $(SEAMCARVE),$(CHECK_COMMAND))' CLIP='$(CLIP)' \
	    $(CHECK_BUILD)/gpu-check $(if $(QUICK),--quick) $(ONLY)

# Not in tests/, since the library looks for its module beside the program.
$(BUILD)/gpu-check: $(CHECK_OBJECTS) $(BUILD)/libseamcarve.a
	$(call step,LD) $(CC) $(SC_LDFLAGS) $(LDFLAGS) $^ -ldl -lm -o $@

# Time on a GPU is too scarce to spend on finding a fault in the check itself.
gpu-test-programs: $(BUILD)/gpu-check
EMULATED_SUITES += $(addprefix $(BUILD)/emulated:tests/gpu/,check.bats messages.bats)

.PHONY: gpu-check
