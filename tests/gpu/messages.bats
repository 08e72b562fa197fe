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
