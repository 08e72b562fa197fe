# What a first run of make installs, prints and runs at once.

load ../cli/helpers

# As typed at a prompt, and not from inside `make test`.
user_make() {
    env -u MAKELEVEL -u ALL_GOALS -u V MAKEFLAGS="${USER_FLAGS:-}" make -C "$ROOT" BUILD="$PWD/build" "$@"
}

# Prints the packages that `make deps GOAL...` would install.
packages_for() {
    user_make -n MAKE='make -o demo -o test' deps "$@" | sed -n '/^scripts\/install-debs/,+1p' | xargs -n 1
}

@test "deps installs only what the build needs for the demo, and everything alone or for the tests" {
    packages_for demo >few
    packages_for test >tests
    packages_for >alone
    grep -x libavcodec-dev few
    run -1 grep -E 'qemu|aarch64|zsh|imagemagick|bats|python3-' few
    [ "$(grep -cxE 'libavcodec-dev|zsh|imagemagick|bats' tests)" = 4 ]
    cmp tests alone
}

@test "a file gets one short line, its command with V=1, and nothing with -s" {
    object=$PWD/build/obj/src/platform/platform.o
    run -0 user_make "$object"
    [ "$(grep -v '^make: ' <<<"$output")" = "  CC   src/platform/platform.o" ]
    run -0 user_make -B V=1 "$object"
    [[ $output == *" -c src/platform/platform.c -o $object"* && $output != *"  CC "* ]]
    run -0 user_make -B -s "$object"
    [ -z "$output" ]
}

@test "make uses every core unless it is given a number" {
    # shellcheck disable=SC2016 # make expands it
    echo 'jobs: ; @echo $(filter -j%,$(MAKEFLAGS))' >jobs.mk
    jobs_with() {
        user_make -s -f Makefile -f "$PWD/jobs.mk" "$@" jobs
    }
    [ "$(OMP_NUM_THREADS=5 jobs_with)" = -j5 ] # nproc obeys this variable
    [ "$(jobs_with -j1)" = -j1 ]
    [ "$(jobs_with -j7)" = -j7 ]
    [ "$(USER_FLAGS=-j7 jobs_with)" = -j7 ]
}
