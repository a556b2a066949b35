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
# A child's peak memory starts from its parent's, so each command gets a small parent.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    """CPU seconds, start-up included, and peak memory."""

    seconds: float
    megabytes: float


def command_cost(*arguments: object, repeats: int = 1, status: int = 0) -> Cost:
    """The cheapest of some runs of `phonolearn ARGUMENTS`, which must exit with `status`."""
    line = [str(argument) for argument in (PHONOLEARN, *arguments)]
    costs = []
    for _ in range(repeats):
        report = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *line], text=True)
        ending, seconds, kilobytes = map(float, report.split())
        if ending != status:
            raise subprocess.CalledProcessError(int(ending), line)
        costs.append(Cost(seconds, kilobytes / 1024))
    return min(costs)


def call_seconds(call: Callable[[], object], repeats: int = 1) -> float:
    """The CPU seconds of the cheapest of some calls."""
    costs = []
    for _ in range(repeats):
        start = time.process_time()
        call()
        costs.append(time.process_time() - start)
    return min(costs)
