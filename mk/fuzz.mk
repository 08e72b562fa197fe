# libFuzzer targets for the parsers that are our own. What they learn and find stays in build/fuzz.
FUZZ_SECONDS ?= 600
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CC ?= clang

fuzz: ## Fuzz each parser for ten minutes (FUZZ_SECONDS=, FUZZERS=; needs fuzz-deps)
	@$(MAKE) -s BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) \
	    SANITIZE=fuzzer-no-link,address,undefined $(addprefix run-fuzzer/,$(FUZZERS))

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(filter-out %/main.o,$(CLI_OBJECTS)) $(LIB_OBJECTS)
	$(call step,LD) $(CC) $(SC_LDFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ \
	    $(shell $(PKG_CONFIG) --libs $(STILL_PACKAGES)) -ldl -lm -o $@

run-fuzzer/%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(BUILD)/$*- \
	    $(BUILD)/corpus/$* $(if $(filter map,$*),tests/data) 2> $(BUILD)/$*.log || { tail -n 40 $(BUILD)/$*.log; false; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

.PHONY: fuzz
