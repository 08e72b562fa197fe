#!/usr/bin/env bats
# Whole carvings on an emulated 64-bit ARM against this machine's. The ARM build folder lies inside
# this machine's.

load ../cli/helpers

setup_file() {
    [[ -z ${ARM_EMULATOR:-} ]] ||
        (cd "$ROOT" && "${SEAMCARVE%/*}/../tests/digests" scalar >"$BATS_FILE_TMPDIR/here")
}

setup() {
    [[ -n ${ARM_EMULATOR:-} ]] || skip "NEON is tested only with gcc-aarch64-linux-gnu and qemu-user"
    cd "$ROOT" || return
}

# Succeeds if asking for level $1 uses level $2 on ARM, and gives the bytes of plain C here.
arm_agrees() {
    local build=${SEAMCARVE%/*} here=$BATS_FILE_TMPDIR/here out=$BATS_TEST_TMPDIR
    grep -q classic "$here"
    grep -q default "$here"
    # shellcheck disable=SC2086 # a command and its options
    $ARM_EMULATOR "$build/tests/digests" "$1" >"$out/arm" 2>"$out/level" ||
        { cat "$out/level" && false; }
    diff - "$out/level" <<<"$2"
    diff "$here" "$out/arm"
}

@test "ARM chooses NEON, and carves the same bytes as this machine" {
    arm_agrees auto neon
}

@test "plain C on ARM carves the same bytes as this machine" {
    arm_agrees scalar scalar
}
