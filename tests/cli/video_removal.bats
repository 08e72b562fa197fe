#!/usr/bin/env bats
# What a removal in video does to the faces, people and writing round it.
# shellcheck disable=SC2016 # jq has variables of its own

load helpers
load video_helpers
load layout_helpers

setup_file() {
    make_props
}

# bust COLOUR LEFT TOP: lays a bust that is 130 wide on the picture.
bust() {
    echo "null[behind];$(prop "$1.pam" scale=130:-2,format=yuva420p)[$1];[behind][$1]overlay='$2':$3"
}

# blot LEFT TOP: a magenta square, 30 a side.
blot() {
    echo "drawbox=$1:$2:30:30:magenta:fill"
}

@test "held seams make way for someone who walks into them" {
    film in.y4m 3 "$(room 0),$(blot 225 2),$(bust lime 'min(20+80*t,175)' 110)"
    lay_out in.y4m --remove 34x34+223+0 -w 446
    marks_show magenta 'all(. == null)'
    marks_show lime '.[0].width as $whole | .[20:] | all(.width | near($whole; 2))'
    stats_show '.faults | all(.end < 2)'
}

@test "seams that cannot pass writing are a fault, in a replay too, and --strict refuses them" {
    film in.y4m 1.2 "$(room 0),$(blot 225 190),$(subtitle 'We had been waiting all morning')"
    lay_out in.y4m --remove 60x34+210+188 -w 420 --save-map in.map
    stats_show '.faults | any(.fault == "deformed" and .kind == "text" and .start == 0 and .box[1] > 0.8)'
    grep -q 'the writing at the bottom is deformed' log
    run "$SEAMCARVE" --strict --use-map in.map -w 420 in.y4m replay.y4m
    [ "$status" = 3 ]
    [ ! -e replay.y4m ]
}

@test "seams that cannot pass a protected region are a fault while they are held, in a replay too" {
    film in.y4m 0.6 "$(room 0),$(blot 225 40)"
    lay_out in.y4m --remove 34x34+223+38 --protect 100%x20+0+200 -w 446 --save-map in.map
    stats_show '.faults | map([.fault, .kind, .start, .end, .box[1]]) == [["deformed", "subject", 0, 0.6, 0.741]]'
    run -3 "$SEAMCARVE" --strict --use-map in.map -w 446 in.y4m replay.y4m
}

@test "--keep-size closes the hole where it is, and a map replays that" {
    film in.y4m 1 "$(room 0),$(blot 225 40),$(bust lime 175 110)"
    lay_out in.y4m --remove 34x34+223+38 --keep-size --save-map in.map
    marks_show magenta 'all(. == null)'
    stats_show '.faults == []'
    local part
    for part in 100:270:0:0 100:270:380:0 480:140:0:130; do
        [ "$(pixels out.y4m -vf crop=$part)" = "$(pixels in.y4m -vf crop=$part)" ]
    done
    "$SEAMCARVE" --use-map in.map -w 480 in.y4m replay.y4m
    cmp out.y4m replay.y4m
}

@test "--keep-size stretches neither a face nor a protected region beside the hole" {
    film in.y4m 1 "$(room 0),$(blot 290 140),$(bust lime 175 110)"
    lay_out in.y4m --remove 34x60+288+125 --protect 20x20+340+140 --keep-size
    marks_show magenta 'all(. == null)'
    local part
    for part in 44:50:218:132 20:20:340:140; do
        [ "$(pixels out.y4m -vf crop=$part)" = "$(pixels in.y4m -vf crop=$part)" ]
    done
}

@test "--keep-size leaves the frames outside a rectangle's time alone" {
    film in.y4m 1 "$(room 0),$(blot 225 40)"
    lay_out in.y4m --remove 34x34+223+38@0.5+0.5 --keep-size
    marks_show magenta '.[5:] | all(. == null)'
    [ "$(pixels out.y4m -vf trim=end_frame=5)" = "$(pixels in.y4m -vf trim=end_frame=5)" ]
}

@test "a region that takes part of some writing cuts it" {
    film in.y4m 1 "$(room 0),$(subtitle 'We had been waiting all morning')"
    lay_out in.y4m --remove 70x40+80+226 --keep-size
    stats_show '.faults | any(.fault == "cut" and .kind == "text")'
    grep -q 'is cut.*; try a tighter region' log
}
