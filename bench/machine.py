"""What the figures were taken on."""

import os
import platform
import re
import subprocess
from pathlib import Path

USAGE_STATUS = 2


def cpu_count() -> int:
    return len(os.sched_getaffinity(0))


def describe_cpu() -> str:
    match = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{match[1] if match else platform.machine()}, {cpu_count()} CPUs"


def accepts(seamcarve: Path, options: str) -> bool:
    """Whether this CPU can run the options. They are refused before the empty input is."""
    command = [str(seamcarve), *options.split(), "-w", "1", os.devnull, "unused.png"]
    return subprocess.run(command, capture_output=True, check=False).returncode != USAGE_STATUS
