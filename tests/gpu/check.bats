# gpu-check itself, on the emulated GPU.

load ../cli/helpers

GPU_CHECK=${SEAMCARVE%/*}/gpu-check

@test "a quick run matches every case and times every look on every backend" {
    run -0 "$GPU_CHECK" --quick
    grep -E '^([1-9][0-9]*) of \1 small cases match$' <<<"$output"
    for row in {classic,default}\ +{cpu,het,gpu}; do
        grep -E " $row +[0-9.]+~?( +[0-9.]+){7} +[-0-9.]+\$" <<<"$output"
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
