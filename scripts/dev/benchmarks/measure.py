"""What the benchmarks share: the public data, and the cost of a whole command or a call."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
DATA = Path(os.environ.get("PHONOLEARN_TEST_DATA", ROOT.parent / "shared" / "data"))
PHONOLEARN = Path(sys.executable).with_name("phonolearn")


class Cost(NamedTuple):
    """CPU seconds, start-up included, and peak memory."""

    seconds: float
    megabytes: float


def command_cost(*arguments: object, repeats: int = 1, status: int = 0) -> Cost:
    """The cheapest of some runs of `phonolearn ARGUMENTS`, which must exit with `status`."""
    costs = []
    for _ in range(repeats):
        line = [str(argument) for argument in (PHONOLEARN, *arguments)]
        process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
        if process.returncode != status:
            raise subprocess.CalledProcessError(process.returncode, line)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def call_seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """The CPU seconds of the cheapest of some calls."""
    costs = []
    for _ in range(repeats):
        start = time.process_time()
        call()
        costs.append(time.process_time() - start)
    return min(costs)
