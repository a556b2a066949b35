"""Where cells run. Each function yields every task's outcome once, as it is finished.

- `in_processes`: on this machine, with joblib.
- `on_cluster`: on the workers of a dask.distributed scheduler.
"""

import itertools
import pickle
import time
import warnings
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from phonolearn.fst.errors import InputError, remark
from phonolearn.scripts.experiments.cells import Outcome, Task
from phonolearn.scripts.experiments.fingerprints import versions

Outcomes = Generator[Outcome, None, None]
Packer = Callable[[Task], bytes]
CONNECT_SECONDS = 10
_POLL_SECONDS = 0.01
_DIED = "its process died, perhaps for lack of memory"


def _pooled(tasks: Iterable[Task], jobs: int, pack: Packer) -> Iterator[Outcome]:
    """One task to a batch, so that no finished cell waits, unsaved, for a slow one."""
    from joblib import Parallel, delayed, parallel_config

    from phonolearn.scripts.experiments.packing import run_packed

    # Sums come out the same only if the linear algebra always has the same number of threads.
    with parallel_config("loky", inner_max_num_threads=1):
        pool = Parallel(
            jobs, return_as="generator_unordered", batch_size=1, pre_dispatch="4 * n_jobs"
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
        yield from pool(delayed(run_packed)(task.key, pack(task)) for task in tasks)


def in_processes(tasks: Sequence[Task], jobs: int, modules: Collection[str]) -> Outcomes:
    """One job is this process.

    If a worker dies, the cells that were under way are run again one at a time, so that only a
    cell that kills its own process fails.
    """
    if jobs == 1:
        yield from map(Task.run, tasks)
        return
    from joblib.externals.loky import get_reusable_executor

    from phonolearn.scripts.experiments.packing import packer

    # joblib would reuse an earlier run's workers, with its directory and its imported modules.
    get_reusable_executor(reuse=True).shutdown()
    waiting, pack = {task.key: task for task in tasks}, packer(modules)
    while waiting:
        try:
            for outcome in _pooled(list(waiting.values()), jobs, pack):
                del waiting[outcome.key]
                yield outcome
        except BrokenExecutor:
            for key in list(itertools.islice(waiting, 2 * jobs)):
                try:
                    [outcome] = _pooled([waiting.pop(key)], jobs, pack)
                except BrokenExecutor:
                    outcome = Outcome(key, error=_DIED)
                yield outcome


def on_cluster(tasks: Sequence[Task], address: str, modules: Collection[str]) -> Outcomes:
    """The user's own `modules` travel with the tasks. The scheduler reruns a lost worker's.

    This is dask's own client: joblib's dask backend waits forever for a task that the scheduler
    has given up on.
    """
    from phonolearn.scripts.experiments.packing import packer

    try:
        import distributed
    except ImportError:
        raise InputError("a cluster needs dask; pip install 'phonolearn[cluster]'") from None
    remedy = "give the address that `dask scheduler` prints"
    if not address.strip():
        raise InputError(f"the scheduler's address is empty; {remedy}")
    with ExitStack() as stack:
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a scheduler at {address} ({error}); {remedy}") from None
        stack.enter_context(client)
        if not client.nthreads():
            remark(f"waiting for a worker; start one with: dask worker {address}")
        killed, pack = set(), packer(modules)
        try:
            for outcome in _submitted(client, tasks, pack):
                if outcome.error == _DIED:
                    killed.add(outcome.key)
                else:
                    yield outcome
            # The scheduler blames every task that a dying worker held.
            for task in (task for task in tasks if task.key in killed):
                yield from _submitted(client, [task], pack)
        except (OSError, CancelledError, distributed.client.ClosedClientError):
            raise InputError(f"lost the scheduler at {address}; run again to resume") from None


def _submitted(client: Any, tasks: Iterable[Task], pack: Packer) -> Iterator[Outcome]:
    """dask is called from another thread, since its own code may swallow or log a Ctrl-C."""
    batches = _batches(client, tasks, pack)
    with ThreadPoolExecutor(1) as thread:
        while (batch := thread.submit(next, batches, None).result()) is not None:
            yield from batch


def _batches(client: Any, tasks: Iterable[Task], pack: Packer) -> Iterator[list[Outcome]]:
    """What has finished, which may be nothing: no step waits for a cell.

    Only a few tasks for each thread are out at once, since each carries its data.
    """
    import distributed

    waiting, keys = iter(tasks), dict[str, str]()
    finished = distributed.as_completed(loop=client.loop)

    def top_up() -> None:
        room = 16 * max(1, sum(client.nthreads().values())) - len(keys)
        if batch := list(itertools.islice(waiting, max(0, room))):
            packed = list(map(pack, batch))
            futures = client.map(_run_packed, packed, wanted=versions(), pure=False)
            keys.update({f.key: task.key for f, task in zip(futures, batch, strict=True)})
            finished.update(futures)

    top_up()
    while keys:
        if not (batch := finished.next_batch(block=False)):
            time.sleep(_POLL_SECONDS)
            yield []
            continue
        # Fetched here, since a fetch by `as_completed` logs a traceback after Ctrl-C.
        outcomes = {outcome.key: outcome for outcome in client.gather(batch, errors="skip")}
        for future in batch:
            if (key := keys.pop(future.key)) in outcomes:
                yield [outcomes[key]]
            elif future.cancelled():
                raise CancelledError
            elif isinstance(error := future.exception(), distributed.KilledWorker):
                yield [Outcome(key, error=_DIED)]
            else:
                yield [Outcome(key, error=str(error) or repr(error))]
        top_up()


def _run_packed(packed: bytes, wanted: dict[str, str]) -> Outcome:
    """On a worker. The task comes as bytes, in which dask does not look for keys of its own."""
    for name, version in wanted.items():
        if versions()[name] != version:
            raise InputError(
                f"a worker has {name} {versions()[name]}, not {version}; "
                "install the same versions everywhere, and restart the workers"
            )
    task: Task = pickle.loads(packed)
    return task.run()
