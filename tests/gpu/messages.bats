# What the command says of a device, which only the emulation can give it.

load ../cli/helpers

make_photos() {
    ff -i "$SAMPLES/rocket.jpg" -vf scale=45:31 a.png
    cp a.png b.png
    cp a.png c.png
}

@test "a device that fails every file of a batch is warned of once" {
    make_photos
    "$SEAMCARVE" --backend cpu -w 40 -o cpu ./?.png
    EMULATED_CORRUPT=1 run -0 "$SEAMCARVE" -j 2 --stats -w 40 -o auto ./?.png
    [ "$(grep -c 'warning: .*GPU' <<<"$output")" -eq 1 ]
    [ "$(grep -c '"backend":"cpu","backend_reason":"the GPU failed"' <<<"$output")" -eq 3 ]
    diff -r cpu auto
}

@test "-v splits a device's time, and --version names the device" {
    make_photos
    run -0 "$SEAMCARVE" -v --backend gpu -w 40 a.png out.png
    [[ ${lines[0]} == *"a.png: backend gpu ("*"); upload "*", kernels "*", search "*", download "*" ms" ]]
    "$SEAMCARVE" --version | grep -x 'cuda: yes, Emulated GPU'
}
