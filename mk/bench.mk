LADDER_OBJECTS := $(call objects,$(wildcard bench/ladder/*.c))

bench: all $(BUILD)/ladder ## Time it against its peers and draw a chart (CORPUS= or PHOTOS= CLIP=; ONLY=; CONVERT=)
	$(PYTHON) -m bench --seamcarve $(BUILD)/seamcarve --ladder $(BUILD)/ladder --cache $(BUILD)/bench \
	    $(if $(CONVERT),--convert '$(CONVERT)') $(if $(CORPUS),--corpus '$(CORPUS)') \
	    $(if $(PHOTOS),--photos $(PHOTOS)) $(if $(CLIP),--clip '$(CLIP)') $(if $(ONLY),--only $(ONLY))

# Beside the command, since the library looks for its CUDA module there.
$(BUILD)/ladder: $(LADDER_OBJECTS) $(BUILD)/libseamcarve.a
	$(CC) $(SC_LDFLAGS) $(LDFLAGS) $^ -ldl -lm -o $@

# These follow the user's CFLAGS, since with clang a later -O would undo them.
$(filter-out %_vector.o %_avx2.o %_avx512.o,$(LADDER_OBJECTS)): \
    override CFLAGS += -fno-tree-vectorize -fno-tree-slp-vectorize
$(filter %_vector.o %_avx2.o %_avx512.o,$(LADDER_OBJECTS)): override CFLAGS += -ftree-vectorize

test-programs gpu-test-programs: $(BUILD)/ladder
$(BUILD)/tests/test_counters: $(call objects,bench/ladder/counters.c)
EMULATED_SUITES += $(BUILD)/emulated:tests/gpu/ladder.bats

.PHONY: bench
