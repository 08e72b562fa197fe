# shellcheck shell=bash
# Runs the quality benchmark, through `load quality_helpers`.

quality_python() {
    PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT "${QUALITY_PYTHON:-/usr/bin/python3}" "$@"
}

quality() {
    quality_python -m bench.quality --seamcarve "$SEAMCARVE" "$@"
}
