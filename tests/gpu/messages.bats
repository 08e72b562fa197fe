# What the command says of a device, which only the emulation can give it.

load ../cli/helpers

@test "a device that fails every file of a batch is warned of once" {
    ff -i "$SAMPLES/rocket.mp4" -vf scale=44:30 -frames:v 3 -pix_fmt yuv420p a.y4m
    cp a.y4m b.y4m
    cp a.y4m c.y4m
    "$SEAMCARVE" --backend cpu --classic -w 40 -o cpu ./?.y4m
    EMULATED_CORRUPT=1 run -0 "$SEAMCARVE" -j 2 --stats --classic -w 40 -o auto ./?.y4m
    [ "$(grep -c 'warning: .*GPU' <<<"$output")" -eq 1 ]
    [ "$(grep -c '"backend":"cpu","backend_reason":"the GPU failed"' <<<"$output")" -eq 3 ]
    diff -r cpu auto
}

@test "-v splits a device's time, and --version names the device" {
    ff -i "$SAMPLES/rocket.jpg" -vf scale=45:31 a.png
    run -0 "$SEAMCARVE" -v --backend gpu -w 40 a.png out.png
    [[ ${lines[0]} == *"a.png: backend gpu ("*"); upload "*", kernels "*", search "*", download "*" ms" ]]
    "$SEAMCARVE" --version | grep -x 'cuda: yes, Emulated GPU'
}

# only_the_cpu_works REASON
only_the_cpu_works() {
    ff -i "$SAMPLES/rocket.mp4" -vf scale=44:30 -frames:v 3 -pix_fmt yuv420p a.y4m
    "$SEAMCARVE" --version | grep -xF "cuda: no, $1"
    run "$SEAMCARVE" --backend gpu --classic -w 40 a.y4m gpu.y4m
    failed_with 1 "--backend gpu: $1"
    "$SEAMCARVE" --backend cpu --classic -w 40 a.y4m cpu.y4m
    "$SEAMCARVE" --classic -w 40 a.y4m auto.y4m 2>log
    diff /dev/null log
    cmp cpu.y4m auto.y4m
}

@test "a card that is too old is named, and the CPU does the work" {
    EMULATED_ARCH=61 only_the_cpu_works \
        "Emulated GPU is too old: its compute capability is 6.1, and this build needs 7.5"
}

@test "a driver that is too old is named, and the CPU does the work" {
    EMULATED_DRIVER=12040 only_the_cpu_works \
        "the NVIDIA driver is too old: it has CUDA 12.4, and this build needs 13"
}
