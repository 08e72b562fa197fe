# shellcheck shell=bash
# For the tests of batches, through `load batch_helpers`.

setup_file() {
    "$CONVERT" -seed 7 -size 40x30 plasma:red-blue -depth 8 -write "$BATS_FILE_TMPDIR/40.jpg" \
        -resize '20x30!' "$BATS_FILE_TMPDIR/20.jpg"
}

# photos PATH...: JPEGs that are $WIDTH (20, or by default 40) by 30, whatever they are called.
photos() {
    dirname -z -- "$@" | xargs -0 mkdir -p --
    tee -- "$@" <"$BATS_FILE_TMPDIR/${WIDTH:-40}.jpg" >/dev/null
}

halve() {
    "$SEAMCARVE" --classic -w 50% "$@"
}

# has_files FOLDER PATH...: those are all that it holds, in this order.
has_files() {
    local found
    found=$(find "$1" ! -type d -printf '%P\n' | LC_ALL=C sort)
    [[ $found == "$(printf '%s\n' "${@:2}")" ]] || {
        printf 'in %s:\n%s\n' "$1" "$found"
        return 1
    }
}

# Runs halve, and prints the inputs that it carved on one line.
carved_by() {
    halve --stats "$@" 2>&1 | jq -rs 'map(.error // .input) | sort | join(" ")'
}

# worker_of PID: the child process in which that command does its work.
worker_of() {
    grep -lsx "PPid:.$1" /proc/[0-9]*/status | cut -d/ -f3 | grep .
}
