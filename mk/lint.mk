C_FILES = $(shell find bench include python samples src tests -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.cpp')
SHELL_FILES := .ci/run tests/run completions/seamcarve samples/slurm-array.sh \
               $(filter-out %.py scripts/check-includes,$(wildcard scripts/*)) \
               $(wildcard tests/cli/*.bash tests/*/*.bats)
# A *_tmpl.c file is checked as part of the files that include it.
TIDY_CHECKS := $(addprefix tidy/,$(filter-out %_tmpl.c, \
                   $(shell find bench python src tests -name "*.c")))
LINT_PATH = PATH="$(abspath $(VENV))/bin:$$PATH"

lint: ## Check formatting, static analysis, warnings and the man page (needs lint-deps)
	@$(MAKE) -s --keep-going --output-sync \
	    lint-format lint-includes lint-shell lint-python lint-man lint-warnings $(TIDY_CHECKS)

format: ## Reformat the C and Python sources
	@clang-format -i $(C_FILES)
	$(LINT_PATH) ruff format --quiet

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-includes:
	scripts/check-includes

lint-shell:
	shellcheck $(SHELL_FILES)

lint-python:
	$(LINT_PATH) ruff check --quiet
	$(LINT_PATH) ruff format --quiet --diff
	$(LINT_PATH) mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy bench python train \
	    scripts/check-includes

# groff warns but still succeeds.
lint-man:
	! for page in man/*; do groff -man -t -Tutf8 -ww -z $$page; done 2>&1 | grep .

# With WERROR=1 the ordinary build is the check, and is not made a second time.
STRICT_BUILD := $(if $(WERROR),$(BUILD),$(BUILD)/werror)
lint-warnings:
	$(CC) -U__linux__ $(SC_CPPFLAGS) $(SC_CFLAGS) -Werror -fsyntax-only src/platform/*.c
	$(if $(NVCC_PATH),,@echo 'skip: the CUDA kernels were not checked for warnings and spills: no nvcc')
	$(MAKE) BUILD=$(STRICT_BUILD) WERROR=1 all python-library $(STRICT_BUILD)/ladder

tidy/%_avx2.c: SC_CFLAGS += $(AVX2_FLAGS)
tidy/%_avx512.c: SC_CFLAGS += $(AVX512_FLAGS)
# The emulation's headers stand in for CUDA's, which may not be installed.
tidy/src/gpu/% tidy/tests/gpu/%: SC_CPPFLAGS += -Itests/gpu/emulation
# The analyser chases pointers through a large heap, and is a seventh faster on huge pages.
$(TIDY_CHECKS): export GLIBC_TUNABLES := glibc.malloc.hugetlb=1
$(TIDY_CHECKS): tidy/%:
	clang-tidy --quiet $* -- $(SC_CPPFLAGS) $(SC_CFLAGS) -fno-caret-diagnostics \
	    $(shell $(PKG_CONFIG) --cflags $(STILL_PACKAGES) $(foreach module,$(MODULES),$($(module)_PACKAGES)))

.PHONY: lint format lint-format lint-includes lint-shell lint-python lint-man lint-warnings $(TIDY_CHECKS)
