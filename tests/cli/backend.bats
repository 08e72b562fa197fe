# The choice of backend where there is no GPU.

load helpers

# Hides any real device, so that these mean the same on every machine.
export CUDA_VISIBLE_DEVICES=-1

@test "a named backend that cannot run says why once, and touches no file" {
    cp "$SAMPLES/rocket.jpg" a.jpg
    cp a.jpg b.jpg
    for backend in het gpu; do
        run "$SEAMCARVE" --backend $backend -w 50% -o out a.jpg b.jpg missing.jpg
        failed_with 1 "--backend $backend: ?*"
        run "$SEAMCARVE" --backend $backend -fq -w 50% a.jpg b.jpg
        failed_with 1 "--backend $backend: ?*"
    done
    [ ! -e out ]
    cmp a.jpg b.jpg
}

@test "auto is silent, and gives what cpu gives" {
    run -0 "$SEAMCARVE" --backend auto -w 600 "$SAMPLES/rocket.jpg" auto.png
    [ -z "$output" ]
    "$SEAMCARVE" --backend cpu -w 600 "$SAMPLES/rocket.jpg" cpu.png
    cmp auto.png cpu.png
}

@test "-v and --stats name the backend and the same reason for it" {
    for backend in auto cpu; do
        run -0 "$SEAMCARVE" -fv --stats --backend $backend -w 600 "$SAMPLES/rocket.jpg" out.jpg
        jq -e '.backend == "cpu" and .backend_reason != ""
               and [.upload_ms, .kernels_ms, .download_ms] == [0, 0, 0]' <<<"${lines[-1]}"
        jq -r .backend_reason <<<"${lines[-1]}" >$backend.reason
        [[ ${lines[0]} == *"rocket.jpg: backend cpu ($(<$backend.reason))" ]]
    done
    run -1 cmp auto.reason cpu.reason
}

@test "--version lists the SIMD levels that can be used, video, and why there is no CUDA" {
    "$SEAMCARVE" --version >version
    run -0 "$SEAMCARVE" --stats -w 600 "$SAMPLES/rocket.jpg" out.jpg
    best=$(jq -r .simd <<<"$output")
    grep -E '^simd: scalar' version | grep " $best\$"
    grep -x 'video: yes' version
    run -1 "$SEAMCARVE" --backend gpu -w 600 "$SAMPLES/rocket.jpg" out.png
    grep -xF "cuda: no, ${output#*--backend gpu: }" version
}

@test "--version says which modules are missing, and still succeeds" {
    cp "$SEAMCARVE" alone
    run -0 ./alone --version
    [ "${lines[2]}" = "video: no, needs FFmpeg, which this build lacks (no modules/video.so)" ]
    [[ ${lines[3]} == "webp: no, needs libwebp, "* ]]
    [[ ${lines[4]} == "heif: no, needs libheif, "* ]]
    [[ ${lines[5]} == "tiff: no, needs libtiff, "* ]]
    [[ ${lines[6]} == "jxl: no, needs libjxl, "* ]]
    [[ ${lines[7]} == "cuda: no, "?* ]]
}

@test "a file that needs a missing module is named with the library, and nothing is written" {
    cp "$SEAMCARVE" alone
    run ./alone -w 90% "$SAMPLES/rocket.mp4" out.mp4
    failed_with 1 "*/rocket.mp4: needs FFmpeg, which this build lacks*"
    for need in webp:libwebp avif:libheif jxl:libjxl tif:libtiff bmp:FFmpeg; do
        run ./alone -w 90% "$SAMPLES/rocket.jpg" "out.${need%:*}"
        failed_with 1 "out.${need%:*}: needs ${need#*:}, which this build lacks*"
    done
    [ "$(ls -A)" = alone ]
    ./alone -w 90% "$SAMPLES/rocket.jpg" out.png
}
