# Debian 12 packages. Nothing here may need the compiler or pkg-config: they may be missing.
BUILD_DEBS := gcc libc6-dev pkg-config libpng-dev libdeflate-dev libjpeg-dev \
              libexif-dev liblcms2-dev libwebp-dev libheif-dev libjxl-dev libtiff-dev \
              libde265-dev libdav1d-dev \
              libavformat-dev libavcodec-dev libavutil-dev libswscale-dev libswresample-dev \
              libexpat1-dev frei0r-plugins-dev
TEST_DEBS := g++ libcmocka-dev bats jq bsdutils fonts-dejavu-core ffmpeg imagemagick libjpeg-turbo-progs \
             python3-numpy python3-pil python3-opencv libimage-exiftool-perl pngcheck webp \
             libheif-examples libavif-bin libjxl-tools python3-pytest python3-av parallel zsh dpkg-dev git strace
BENCH_DEBS := time
FUZZ_DEBS := clang libclang-rt-14-dev
LINT_DEBS := clang-format clang-tidy shellcheck groff-base python3-venv

VENV := $(BUILD)/venv
# NumPy is there for its types.
LINT_WHEELS := ruff==0.8.4 mypy==1.14.0 numpy==2.2.1

# deps installs what the goals beside it need; alone, or beside a goal of neither kind, everything.
BUILDING_GOALS := all demo library install clean
TESTING_GOALS := test check test-conda
OTHER_GOALS := $(or $(filter-out deps,$(ALL_GOALS)),none)

deps: ## Install the missing Debian packages: all of them, or only what `make deps demo` or `make deps test` needs
	@scripts/install-debs $(BUILD_DEBS) $(if $(filter-out $(BUILDING_GOALS),$(OTHER_GOALS)),$(TEST_DEBS)) \
	    $(if $(filter-out $(BUILDING_GOALS) $(TESTING_GOALS),$(OTHER_GOALS)),$(ARM_DEBS) $(BENCH_DEBS))

lint-deps: ## Install the missing linters: Debian packages, and ruff and mypy under build/
	@scripts/install-debs $(LINT_DEBS)
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check $(LINT_WHEELS)

fuzz-deps: ## Install the missing Debian packages for fuzzing
	@scripts/install-debs $(FUZZ_DEBS)

.PHONY: fuzz-deps deps lint-deps
