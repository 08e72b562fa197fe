# The benchmark's ladder, on the emulated GPU.

load ../cli/helpers

@test "het and gpu are rungs, and wrong pixels on one fail the ladder" {
    ff -i "$SAMPLES/rocket.jpg" -vf scale=36:17 -pix_fmt gray -f rawvideo photo
    "${SEAMCARVE%/*}/ladder" photo 36 17 1 2 >runs
    jq -es '.[0].device and [.[-2:][].rung] == ["het", "gpu"]' runs
    EMULATED_CORRUPT=1 run -1 "${SEAMCARVE%/*}/ladder" photo 36 17 1 2
    [[ $output == *"ladder: het: its pixels differ from scalar's"* ]]
}
