"""How frames are shared out, on the emulation's timed mode. The figures are a model's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench.inputs import FFMPEG
from bench.measure import BenchError, Command, run, wall_milliseconds
from bench.setup import Setup
from bench.table import Finding, Row

# At most this many times the time that the frames in flight allow, which is 85% of their rate.
GPU_FED = 1.17
AUTO_LOSS = 1.05  # at most this many times cpu's time, with a device that is slow or late
AUTO_GAIN = 0.95  # at most this many times cpu's and gpu's, when those are equally fast

REPEATS = 3
CLIP_FRAMES = 64
JOB_MS = 6000  # on the CPU: long enough for auto to start a GPU


@dataclass(frozen=True)
class Device:
    in_flight: int
    search_ms: float
    start_ms: float = 0

    @property
    def environment(self) -> Command:
        settings = {
            "MULTIPROCESSORS": self.in_flight // 2,
            "MEMORY": 16 << 30,
            "SEARCH_US": self.search_ms * 1000,
            "START_US": self.start_ms * 1000,
            "KERNEL_US": 20,
            "COPY_US": 50,
        }
        return ["env", *(f"EMULATED_{name}={round(value)}" for name, value in settings.items())]


def _program(setup: Setup) -> Path:
    program = setup.seamcarve.parent / "timed" / "seamcarve"
    if not program.is_file():
        raise BenchError(f"{program}: no such file; `make timed-programs` builds it")
    return program


def _clip(setup: Setup, size: str, loops: int) -> Path:
    """Small and cheap to decode, so that the scheduling is what is timed."""
    short, long = (setup.scratch / f"scheduling-{size}-{count}.mp4" for count in (0, loops))
    if not short.exists():
        source: Command = ["-stream_loop", "-1", "-i", setup.clip, "-frames:v", str(CLIP_FRAMES)]
        run([*FFMPEG, *source, "-an", "-s", size, "-c:v", "mpeg4", "-q:v", "4", short])
    if not long.exists():
        run([*FFMPEG, "-stream_loop", str(loops - 1), "-i", short, "-c", "copy", long])
    return long


def _carve(setup: Setup, device: Device, backend: str, clip: Path) -> Command:
    options = ["-qf", "-j1", "--classic", "-w50%", "--format", "null", "--backend", backend]
    return [*device.environment, _program(setup), *options, clip, setup.scratch / "unwritten"]


def _best_times(commands: Sequence[Command]) -> list[float]:
    """They take turns. Other work on the machine adds more than the 5% that is being judged."""
    rounds = [[wall_milliseconds(command) for command in commands] for _ in range(REPEATS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _feeding(setup: Setup) -> Row:
    device, rounds = Device(in_flight=256, search_ms=220), 24
    clip = _clip(setup, "256x144", rounds * device.in_flight // CLIP_FRAMES)
    (ours,) = _best_times([_carve(setup, device, "gpu", clip)])
    allowed = rounds * device.search_ms
    case = "256 in flight, 220 ms each"
    return Row(case, "gpu, to the ideal", ours, allowed, "ms", "ratio", GPU_FED)


def _cpu_ms_a_loop(setup: Setup, size: str) -> float:
    """From two lengths, which leaves out the start of the process."""
    lengths = (1, 13)
    commands = [_carve(setup, Device(2, 1), "cpu", _clip(setup, size, n)) for n in lengths]
    short, long = _best_times(commands)
    return (long - short) / (lengths[1] - lengths[0])


def _sharing(setup: Setup) -> Iterator[Row]:
    size = "640x360"
    loop_ms = _cpu_ms_a_loop(setup, size)
    clip = _clip(setup, size, round(JOB_MS / loop_ms))
    equal = Device(in_flight=CLIP_FRAMES, search_ms=loop_ms)
    runs = (
        (equal, "cpu"),
        (replace(equal, search_ms=5 * loop_ms), "auto"),
        (replace(equal, search_ms=2 * loop_ms), "auto"),
        (replace(equal, start_ms=1000), "auto"),
        (equal, "auto"),
        (equal, "gpu"),
    )
    cpu, slow, half, late, shared, gpu = _best_times([_carve(setup, *each, clip) for each in runs])
    yield Row("a fifth of the CPU's speed", "auto, to cpu", slow, cpu, "ms", "ratio", AUTO_LOSS)
    yield Row("half the CPU's speed", "auto, to cpu", half, cpu, "ms", "ratio", AUTO_LOSS)
    yield Row("a second to start", "auto, to cpu", late, cpu, "ms", "ratio", AUTO_LOSS)
    yield Row("as fast as the CPU", "auto, to cpu", shared, cpu, "ms", "ratio", AUTO_GAIN)
    yield Row("as fast as the CPU", "auto, to gpu", shared, gpu, "ms", "ratio", AUTO_GAIN)


def scheduling(setup: Setup) -> Iterator[Finding]:
    yield "The device is a model that only sleeps. These figures say nothing of a GPU's speed."
    yield _feeding(setup)
    yield from _sharing(setup)
