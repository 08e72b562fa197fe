# The real build, where it cannot use a GPU.

load ../cli/helpers

MODULE=$(dirname "$SEAMCARVE")/modules/cuda.so

need_module() {
    [[ -e $MODULE ]] || skip "built without CUDA"
}

# only_auto_works COMMAND REASON
only_auto_works() {
    for backend in het gpu; do
        run "$1" -w 90% --backend $backend "$SAMPLES/rocket.jpg" out.jpg
        failed_with 1 "*$2*"
        [ ! -e out.jpg ]
    done
    run -0 "$1" -w 90% "$SAMPLES/rocket.jpg" out.jpg
    [ -z "$output" ]
}

@test "without the CUDA module, het and gpu fail in one line and auto is silent" {
    cp "$SEAMCARVE" .
    only_auto_works ./seamcarve "no CUDA support"
}

@test "without a GPU, het and gpu fail in one line and auto is silent" {
    need_module
    # Hides any GPU that there is.
    export CUDA_VISIBLE_DEVICES=-1
    only_auto_works "$SEAMCARVE" "@(no NVIDIA driver|driver is too old|no CUDA device)"
}

@test "the CUDA module exports one name, and needs no driver, CUDA library or C++ library" {
    need_module
    [ "$(nm -D --defined-only "$MODULE" | awk '{ print $3 }')" = seamcarve_cuda_module ]
    run -0 readelf -d "$MODULE"
    [[ $output == *libc.so* && $output != *libcuda* && $output != *libstdc++* ]]
}

@test "a photo does not load the CUDA module" {
    need_module
    LD_DEBUG=files "$SEAMCARVE" -w 90% "$SAMPLES/rocket.jpg" out.jpg 2>loaded
    grep -q libjpeg loaded
    run -1 grep cuda loaded
}
