# libFuzzer targets for the parsers that are our own. What they learn and find stays in build/fuzz.
FUZZ_SECONDS ?= 600
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CC ?= clang

FUZZ_BUILD = CC=$(FUZZ_CC) SANITIZE=fuzzer-no-link,address,undefined

fuzz: ## Fuzz each parser for ten minutes (FUZZ_SECONDS=, FUZZERS=; needs fuzz-deps)
	@$(MAKE) -s $(FUZZ_BUILD) BUILD=$(BUILD)/fuzz $(addprefix run-fuzzer/,$(FUZZERS))

fuzzers: ## Only check that the fuzzers build (needs fuzz-deps)
	@$(MAKE) -s $(FUZZ_BUILD) BUILD=$(BUILD)/fuzzers CFLAGS=-O0 $(addprefix $(BUILD)/fuzzers/fuzz_,$(FUZZERS))

# A parser in the video module is linked in, with FFmpeg: $(call FFMPEG_FUZZER,target,its sources).
define FFMPEG_FUZZER
$(BUILD)/obj/tests/fuzz/fuzz_$(1).o: SC_CPPFLAGS += $$(call module_cflags,video)
$(BUILD)/fuzz_$(1): FUZZ_LIBS = $$(call module_libs,video)
$(BUILD)/fuzz_$(1): $(call objects,$(addprefix $(call module_folder,video)/,$(2)))
endef
$(eval $(call FFMPEG_FUZZER,still_header,still/header.c))
$(eval $(call FFMPEG_FUZZER,truncation,input/truncation.c))
$(eval $(call FFMPEG_FUZZER,aperture,input/aperture.c))
$(eval $(call FFMPEG_FUZZER,subtitles,output/subtitle_canvas.c input/telemetry.c))

# These load the module that parses XML, which calls the sanitizers in the program.
$(BUILD)/fuzz_xmp $(BUILD)/fuzz_tags: FUZZ_LIBS = -rdynamic
$(BUILD)/fuzz_xmp $(BUILD)/fuzz_tags: | $(BUILD)/modules/xmp.so

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(filter-out %/main.o,$(CLI_OBJECTS)) $(LIB_OBJECTS)
	$(call step,LD) $(CC) $(SC_LDFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ \
	    $(shell $(PKG_CONFIG) --libs $(STILL_PACKAGES)) $(FUZZ_LIBS) -ldl -lm -o $@

run-fuzzer/%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(BUILD)/$*- \
	    $(BUILD)/corpus/$* $(if $(filter map,$*),tests/data) $(wildcard tests/fuzz/seeds/$*) \
	    2> $(BUILD)/$*.log || { tail -n 40 $(BUILD)/$*.log; false; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

.PHONY: fuzz fuzzers
