# gpu-check itself, on the emulated GPU.

load ../cli/helpers

GPU_CHECK=${SEAMCARVE%/*}/gpu-check

@test "a quick run matches every case and times streams and whole jobs on every backend" {
    run -0 "$GPU_CHECK" --quick
    grep -E '^([1-9][0-9]*) of \1 small cases match$' <<<"$output"
    for row in {classic,default}\ +{cpu\ +cpu,het\ +het,gpu\ +gpu} "classic +auto +gpu" "default +auto +cpu"; do
        usage="$row( +[0-9.]+){2}( +[-0-9.]+){2}"
        grep -E " $usage( +[0-9.]+){6}\$" <<<"$output"
        grep -E " $usage\$" <<<"$output"
    done
    [[ ${lines[-1]} == "gpu-check passed in "* ]]
}

@test "without CUDA it says why in one line, and fails" {
    cp "$GPU_CHECK" alone
    run -1 ./alone
    [ "${#lines[@]}" -eq 1 ]
    [[ $output == "gpu-check cannot run: "?* ]]
}

@test "a device that gives wrong bytes fails it" {
    EMULATED_CORRUPT=1 run -1 "$GPU_CHECK" --small-cases
    [[ $output == *"frame 0 differs: "* && $output == *"FAILED on het: "*"FAILED on gpu: "* ]]
}

@test "a whole job that differs from the CPU's fails it" {
    cat >spoiler <<END
#!/bin/sh
"$SEAMCARVE" "\$@" && echo >>"\$SCRATCH/gpu.mp4"
END
    chmod +x spoiler
    SEAMCARVE=$PWD/spoiler run -1 "$GPU_CHECK" --quick jobs
    [[ $output == *"cmp: EOF on cpu.mp4 "* ]]
}
