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

@test "deps installs only what the build needs for the demo, adds the tests' tools for the tests, and everything alone" {
    packages_for demo >few
    packages_for test >tests
    packages_for >alone
    grep -x libavcodec-dev few
    run -1 grep -E 'qemu|aarch64|zsh|imagemagick|bats|python3-' few
    [ "$(grep -cxE 'libavcodec-dev|zsh|imagemagick|bats' tests)" = 4 ]
    run -1 grep -E 'qemu|aarch64' tests
    [ "$(grep -cxE 'libavcodec-dev|bats|time' alone)" = 3 ]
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

@test "no two makes work in one build folder at once" {
    # This stands in for each make that is given a folder, and holds that folder for a moment.
    cat >holder <<'END'
#!/bin/bash
[[ $* =~ BUILD=([^ ]+) ]] || exec make -o "$PARENTS_OWN" "$@"
folder=${BASH_REMATCH[1]}
mkdir -p "$folder"/obj/src && mkdir "$folder/busy" && sleep 0.3 && rmdir "$folder/busy"
END
    chmod +x holder
    PARENTS_OWN=$PWD/build/tests/digests user_make -j8 MAKE="$PWD/holder" run_suites=true test-sanitized
    ls -d build/{asan,tsan,emulated}
}

# Makes ./bin, a PATH that has the shell's tools and the given package managers, but no apt.
system_with() {
    rm -rf bin && mkdir bin
    for tool in env make awk sed sort find dirname uname grep nproc; do
        ln -s "$(command -v $tool)" bin
    done
    for manager; do
        ln -s /bin/false "bin/$manager"
    done
}

@test "without apt, deps names each of the build's packages for the system's own manager, and succeeds" {
    for case in 'brew:brew install:little-cms2' 'dnf:sudo dnf install:lcms2-devel' 'pacman:sudo pacman -S:lcms2'; do
        IFS=: read -r manager command lcms <<<"$case"
        system_with "$manager"
        output=$(PATH=$PWD/bin user_make -s CUDA=0 MAKE='make -o demo' deps demo 2>&1)
        [[ $output == "There is no apt here."*"    $command "*" $lcms "* && $output != *Debian* ]]
        [ "$(grep -o ' ffmpeg' <<<"$output" | wc -l)" = 1 ]
    done
    output=$(PATH=$PWD/bin user_make -s CUDA=0 deps 2>&1)
    [[ $output == *"pacman -S "*"tools that Debian calls "*" bats "* ]]
    system_with
    output=$(PATH=$PWD/bin user_make -s CUDA=0 deps 2>&1)
    [[ $output == "There is no apt here."*" liblcms2-dev "* ]]
}

@test "a CUDA toolkit that cannot compile is left out with its reason, or is an error with CUDA=1" {
    cat >nvcc <<'END'
#!/bin/sh
printf 'In file included from cuda_runtime.h:82:\n%s\n' "$COMPLAINT" >&2
[ -z "$COMPLAINT" ]
END
    chmod +x nvcc
    plan() {
        COMPLAINT=$1 user_make -n NVCC="$PWD/nvcc" CUDA_ARCHS=90 SANITIZE= CUDA="${2:-}" all
    }
    run -0 plan ''
    [[ $output == *modules/cuda.so* && $output != *unusable* ]]
    new_gcc="host_config.h:137:2: error: #error -- unsupported GNU version! gcc versions later than 15 are"
    for case in "$new_gcc|unsupported GNU version" "nvcc fatal   : Unknown option '--threads'|Unknown option --threads" \
        'Killed|it fails on an empty file'; do
        run -0 plan "${case%|*}"
        [[ $output == *"'CUDA ($PWD/nvcc is unusable: ${case#*|}; see docs/install.md): no het or gpu backend'"* ]]
        [[ $output == *"-o $PWD/build/seamcarve"* && $output != *modules/cuda.so* ]]
    done
    run -2 plan "$new_gcc" 1
    [[ $output == *"CUDA=1, but $PWD/nvcc is unusable: unsupported GNU version;"* ]]
}

@test "the installed command's link is relative, wherever the two folders are" {
    mkdir -p 'a b/lib/own' 'a b/bin' 'a b/li' real/deep/bin
    ln -s real/deep/bin linked
    touch 'a b/lib/own/tool'
    for case in 'a b/bin:../lib/own' 'a b/li:../lib/own' 'a b/lib:own' 'linked:../../../a b/lib/own'; do
        "$ROOT/scripts/link-relative" 'a b/lib/own/tool' "${case%:*}"
        [ "$(readlink "${case%:*}/tool")" = "${case#*:}/tool" ]
    done
}
