import io
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import seamcarve

pytestmark = pytest.mark.filterwarnings("ignore::seamcarve.CarvingWarning")

COUNT, WIDTH, HEIGHT = 40, 160, 90


def ffmpeg(arguments, stdin=None):
    command = ["ffmpeg", "-v", "error", *arguments.split()]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


@pytest.fixture(scope="module")
def frames(photo):
    """A pan that is longer than the look-ahead, at 10 frames a second."""
    return [photo[20 : 20 + HEIGHT, 2 * i : 2 * i + WIDTH] for i in range(COUNT)]


def as_stream(frames, output):
    raw = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r 10 -i -"
    return ffmpeg(f"{raw} {output} -", np.array(frames).tobytes())


@pytest.fixture(scope="module")
def nut(frames):
    return as_stream(frames, "-c:v rawvideo -f nut")


@pytest.mark.parametrize("method", ["auto", "seams", "warp", "crop", "fit", "classic"])
def test_frames_get_the_pixels_of_the_command_on_a_pipe(frames, nut, command, method):
    flag = "--classic" if method == "classic" else f"--method {method}"
    expected = ffmpeg("-i - -f rawvideo -pix_fmt rgb24 -", command(f"{flag} -w 67% - -", nut))
    carved = np.array(list(seamcarve.carve_frames(frames, fps=10, width="67%", method=method)))
    assert carved.shape == (COUNT, HEIGHT, 108, 3)
    assert carved.tobytes() == expected


def test_pyav_frames_keep_their_format_and_times(frames, command):
    av = pytest.importorskip("av")
    y4m = as_stream(frames, "-pix_fmt yuv420p -f yuv4mpegpipe")
    expected = av.open(io.BytesIO(command("-a 1:1 - -", y4m))).decode(video=0)
    carved = seamcarve.carve_frames(av.open(io.BytesIO(y4m)).decode(video=0), aspect=1)
    for number, (ours, theirs) in enumerate(zip(carved, expected, strict=True)):
        assert (ours.format.name, ours.pts * ours.time_base) == ("yuv420p", Fraction(number, 10))
        np.testing.assert_array_equal(ours.to_ndarray(), theirs.to_ndarray())
    assert number == COUNT - 1


@pytest.mark.parametrize(
    ("name", "fill"),
    [("yuv420p", "auto"), ("yuv420p", "#2080ff"), ("gray", "auto"), ("gray", "white")],
)
def test_pyav_frames_get_the_commands_paint(frames, command, name, fill):
    av = pytest.importorskip("av")
    y4m = as_stream(frames[:2], f"-pix_fmt {name} -f yuv4mpegpipe")
    expected = command(f"-s 80x90 --method fit --fill {fill} - -", y4m)
    decoded = av.open(io.BytesIO(y4m)).decode(video=0)
    carved = seamcarve.carve_frames(decoded, size=(80, 90), method="fit", fill=fill)
    for ours, theirs in zip(carved, av.open(io.BytesIO(expected)).decode(video=0), strict=True):
        np.testing.assert_array_equal(ours.to_ndarray(), theirs.to_ndarray())


@pytest.mark.parametrize(
    ("name", "width", "red"),
    [
        ("yuv420p", 640, [81, 90, 240]),
        ("yuv420p", 1280, [63, 102, 240]),
        ("yuvj420p", 640, [76, 85, 255]),
        ("gray", 1280, [76]),
    ],
)
def test_paint_follows_a_frames_range_and_the_matrix_of_its_size(name, width, red):
    av = pytest.importorskip("av")
    frame = av.VideoFrame.from_ndarray(np.full((24, width), 128, np.uint8), format=name)
    (carved,) = seamcarve.carve_frames([frame], 10, size=(80, 80), method="fit", fill="#ff0000")
    assert [bytes(plane)[0] for plane in carved.planes] == red


def test_faults_come_with_their_times_at_the_end_or_if_strict_at_once(frames):
    options = {"fps": 10, "size": (160, 10), "method": "crop"}
    with pytest.warns(seamcarve.CarvingWarning, match=r"a face is cut at 0\.0 s") as caught:
        list(seamcarve.carve_frames(frames[:8], **options))
    (warning,) = caught
    assert warning.filename == __file__
    assert [(f.start, f.end) for f in warning.message.faults if f.kind == "face"] == [(0, 0.7)]
    with pytest.raises(seamcarve.FaultError, match="a face is cut"):
        next(seamcarve.carve_frames(frames[:8], strict=True, **options))


@pytest.mark.parametrize("name", ["nv12", "p010le", "gbrp10le", "rgb48le", "gray16le", "yuva420p"])
def test_other_pyav_formats_come_back_as_they_were(frames, name):
    av = pytest.importorskip("av")
    frame = av.VideoFrame.from_ndarray(np.array(frames[0]), format="rgb24").reformat(format=name)
    (carved,) = seamcarve.carve_frames([frame], fps=10, width=100, method="crop")
    (whole,) = seamcarve.carve_frames([frame], fps=10, width="100%")
    assert (carved.format.name, carved.width) == (name, 100)
    before, after = (each.to_ndarray(format="rgb24").astype(int) for each in (frame, whole))
    assert abs(before - after).max() <= 2


def test_a_reader_may_fill_one_array_again(frames):
    def refill():
        buffer = np.empty_like(frames[0])
        for frame in frames:
            buffer[:] = frame
            yield buffer

    carved, expected = (list(seamcarve.carve_frames(f, 10, width=99)) for f in (refill(), frames))
    np.testing.assert_array_equal(carved, expected)


def test_a_view_that_cannot_be_written_may_still_be_refilled(frames):
    def refill():
        buffer = bytearray(frames[0].nbytes)
        view = np.frombuffer(buffer, np.uint8).reshape(frames[0].shape)
        view.flags.writeable = False
        for frame in frames:
            buffer[:] = frame.tobytes()
            yield view

    piped = (np.frombuffer(frame.tobytes(), np.uint8).reshape(frame.shape) for frame in frames)
    carved, expected = (list(seamcarve.carve_frames(f, 10, width=99)) for f in (refill(), piped))
    np.testing.assert_array_equal(carved, expected)


def test_live_reads_no_frame_ahead_and_may_be_left_early(frames):
    unread = iter(frames)
    carved = seamcarve.carve_frames(unread, fps=10, width=99, temporal="live")
    assert next(carved).shape == (HEIGHT, 99, 3)
    carved.close()
    assert len(list(unread)) == COUNT - 1


def test_no_frames_give_none():
    assert list(seamcarve.carve_frames([], fps=10, width=99)) == []


def test_wrong_frames_name_their_cause(frames):
    with pytest.raises(ValueError, match="fps is needed"):
        list(seamcarve.carve_frames(frames, width=99))
    with pytest.raises(ValueError, match="fps"):
        seamcarve.carve_frames(frames, fps=0, width=99)
    with pytest.raises(ValueError, match="size is not the stream's"):
        list(seamcarve.carve_frames([frames[0], frames[1][1:]], fps=10, width=99))
    with pytest.raises(ValueError, match="needs alpha"):
        list(seamcarve.carve_frames(frames, fps=10, aspect=1, fill="transparent"))
    with pytest.raises(TypeError, match="not NoneType"):
        list(seamcarve.carve_frames([frames[0], None], fps=10, width=99))


@pytest.mark.parametrize("name", ["yuv420p", "yuv422p10le"])
@pytest.mark.parametrize("turn", ["rotate=90", "rotate=180", "rotate=270", "flip=horizontal"])
def test_pyav_frames_are_turned_as_ffmpeg_turns_them(frames, turn, name):
    av = pytest.importorskip("av")
    plain = as_stream(frames[:3], f"-pix_fmt {name} -qp 0 -f h264")
    tag = f"h264_metadata=display_orientation=insert:{turn}"
    clip = ffmpeg(f"-i - -c copy -bsf:v {tag} -f h264 -", plain)
    shown = ffmpeg("-i - -frames:v 1 -f yuv4mpegpipe -strict -1 -", clip)
    expected = next(av.open(io.BytesIO(shown)).decode(video=0)).to_ndarray(format="gray")
    decoded = av.open(io.BytesIO(clip)).decode(video=0)
    carved = list(seamcarve.carve_frames(decoded, fps=10, width="100%"))
    assert [frame.format.name for frame in carved] == [name] * 3
    np.testing.assert_allclose(carved[0].to_ndarray(format="gray").astype(int), expected, atol=1)


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_forked_child_neither_hangs_nor_disturbs_its_parent(goes_on):
    program = f"""
import os, signal, sys, numpy, seamcarve
frames = seamcarve.carve_frames([numpy.zeros((64, 96), "u1")] * 50, fps=5, width=48, threads=2)
next(frames)
if not (child := os.fork()):
    signal.alarm(60)
    try:
        {goes_on} and list(frames)
    except RuntimeError:
        sys.exit(7)
    sys.exit(0)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), len(list(frames)))
"""
    home = Path(seamcarve.__file__).parents[1]
    said = subprocess.run([sys.executable, "-c", program], cwd=home, stdout=subprocess.PIPE)
    assert said.stdout == (b"7 49\n" if goes_on else b"0 49\n")


@pytest.mark.parametrize(
    "regions",
    [
        {"focus": ["20x20+0+0@1.5", "90%,50%@0:01.5+1.2", "20x20+60+60@3.5+"]},
        {"remove": ["10x20+30+30@1+1", "16x20+100+30@1.5+"], "protect": ["30x30+60+0@.5+2"]},
    ],
)
def test_regions_with_a_time_give_the_pixels_of_the_command(frames, nut, command, regions):
    flags = " ".join(f"--{name} {each}" for name in regions for each in regions[name])
    expected = ffmpeg("-i - -f rawvideo -pix_fmt rgb24 -", command(f"{flags} -w 90 - -", nut))
    carved = np.array(list(seamcarve.carve_frames(frames, fps=10, width=90, **regions)))
    assert carved.tobytes() == expected


def test_each_frame_can_come_with_its_layout_and_faults(frames):
    focus = ["20x20+0+30@0.2", "150x20+5+0@0.2+0.1", "150x20+5+60@0.3+0.2"]
    options = {"width": 60, "method": "crop", "temporal": "off", "no_split": True}
    with pytest.warns(seamcarve.CarvingWarning) as caught:
        pairs = list(seamcarve.carve_frames(frames[:5], 10, layouts=True, focus=focus, **options))
    assert [layout.time for _, layout in pairs] == [0, 0.1, 0.2, 0.3, 0.4]
    assert [len(layout.faults) for _, layout in pairs] == [0, 0, 1, 1, 1]
    frame, layout = pairs[0]
    assert layout.is_new
    assert layout.layers == (seamcarve.Layer((0, 0, 60 / WIDTH, 1), (0, 0, 1, 1)),)
    np.testing.assert_array_equal(frame, frames[0][:, :60])
    runs = [(fault.start, fault.end) for fault in caught[0].message.faults]
    assert runs == [(0.2, 0.2), (0.3, 0.4)]


def test_a_fault_that_begins_does_not_take_over_the_run_of_another(frames):
    options = {"width": 60, "method": "crop", "temporal": "off", "no_split": True}
    focus = ["140x20+10+10@0.2+0.3", "150x20+5+0"]
    with pytest.warns(seamcarve.CarvingWarning) as caught:
        list(seamcarve.carve_frames(frames[:5], 10, focus=focus, **options))
    runs = [(fault.start, fault.end, fault.box.top > 0) for fault in caught[0].message.faults]
    assert runs == [(0, 0.4, False), (0.2, 0.4, True)]


def test_a_time_that_cannot_hold_is_named(frames):
    for name in ("focus", "protect", "remove"):
        with pytest.raises(ValueError, match="takes no time here"):
            seamcarve.carve(frames[0], width=90, **{name: "9x9+0+0@0+1"})
        for time in ("", "1+0", "+2", "1s+2", "0:61+1"):
            with pytest.raises(ValueError, match="expected a time"):
                list(seamcarve.carve_frames(frames, 10, width=90, **{name: f"9x9+0+0@{time}"}))
    with pytest.warns(
        seamcarve.CarvingWarning, match=r"protect '9x9\+0\+0@5\+' holds for no frame"
    ):
        list(seamcarve.carve_frames(frames[:2], 10, width=160, protect="9x9+0+0@5+"))


@pytest.fixture(scope="module")
def talk(root):
    """Two people far apart, and a subtitle: half a second of 480x270, in a NUT stream."""
    subtitle = "text=Everyone-waited-there-all-morning:fontsize=22:x=(w-tw)/2:y=236:borderw=2"
    graph = (
        "crop=200:270:125:0,scale=150:-2,split[left][right];color=0x607080:480x270:10:0.5[room];"
        "[room][left]overlay=10+20*t:20[one];[one][right]overlay=320:20,"
        f"drawtext={subtitle}:fontcolor=yellow"
    )
    photo = (root / "samples/astronaut.jpg").read_bytes()
    return ffmpeg(f"-i - -filter_complex {graph} -pix_fmt rgb24 -c:v rawvideo -f nut -", photo)


@pytest.mark.parametrize(
    ("flags", "options", "layers"),
    [
        ("", {}, 3),
        ("--temporal live", {"temporal": "live"}, 3),
        ("--no-split", {"no_split": True}, 1),
    ],
)
def test_people_and_subtitles_get_the_commands_layers(talk, command, flags, options, layers):
    decode = "-i - -f rawvideo -pix_fmt rgb24 -"
    source = np.frombuffer(ffmpeg(decode, talk), np.uint8).reshape(-1, 270, 480, 3)
    pairs = list(seamcarve.carve_frames(source, 10, aspect="9:16", layouts=True, **options))
    assert [len(layout.layers) for _, layout in pairs] == [layers] * 5
    assert [layout.is_new for _, layout in pairs] == [True] + [False] * 4
    expected = ffmpeg(decode, command(f"-a 9:16 {flags} - -", talk))
    assert np.array([frame for frame, _ in pairs]).tobytes() == expected
