"""The one way to use several cores."""

import marshal
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO, TypeVar

from ctxlint import precompiled
from ctxlint.progress import report_progress, set_listener

Item = TypeVar("Item")
Result = TypeVar("Result")
MAX_PROCESSES = 8
MAX_BATCHES = 256  # A batch is named by one byte.


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], *, per_core: int = 1, step: str = ""
) -> list[Result]:
    """Return `function(item)` for each item, in order.

    This process starts at the first item and the workers at the last, so put items that share
    imports or parsed text side by side. Where there is no `fork`, this process takes them all.

    All results but the first must be plain data, which `marshal` can write, and their effects may
    be lost. What a worker fails to deliver is done again here, which is also where its exception is
    raised. `per_core` is the fewest items that are worth a process, and `step` names the work in
    the progress display.
    """
    count = min(len(items), MAX_BATCHES)
    batches = [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
    done: dict[int, list[Result]] = {}

    def run(number: int, earlier: int) -> list[Result]:
        if step:
            report_progress(step, len(items) * earlier // count, len(items))
        return [function(item) for item in batches[number]]

    if (processes := min(usable_cores(), len(items) // per_core)) > 1:
        done = _share(run, count, processes - 1)
    return [result for n in range(count) for result in done.get(n) or run(n, n)]


def usable_cores() -> int:
    threading = sys.modules.get("threading")
    # A fork copies one thread, and the locks that the others hold.
    if not hasattr(os, "fork") or (threading and threading.active_count() > 1):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_PROCESSES)


def _share(run: Callable[[int, int], Result], count: int, workers: int) -> dict[int, Result]:
    """Return the batches that were done. `run` is told how many were started before its own."""
    with ExitStack() as stack:
        # Each batch takes one ticket, so the two ends meet and never cross.
        tickets = _queue(range(1, count), stack)
        from_the_end = _queue(range(count - 1, 0, -1), stack)

        def work(numbers: Iterator[int]) -> dict[int, Result]:
            return {n: run(n, ticket) for ticket, n in zip(tickets, numbers, strict=False)}

        answers = []
        with suppress(OSError):  # No room for another process.
            for _ in range(workers):
                answers.append(_start_worker(lambda: work(from_the_end), stack))
        stack.callback(list, tickets)  # After an exception, leave the workers nothing.
        done = {0: run(0, 0), **work(iter(range(1, count)))}
        for answer in answers:
            with suppress(EOFError, ValueError):  # The worker died before it had written it all.
                done |= marshal.loads(answer.read())
        return done


def _queue(numbers: range, stack: ExitStack) -> Iterator[int]:
    """Return an iterator that gives each number to just one of the processes that share it."""
    reading, writing = os.pipe()
    stack.callback(os.close, reading)
    with open(writing, "wb") as pipe:
        pipe.write(bytes(numbers))
    return map(ord, iter(lambda: os.read(reading, 1), b""))


def _start_worker(work: Callable[[], Any], stack: ExitStack) -> BinaryIO:
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        answer = stack.enter_context(open(reading, "rb"))  # noqa: SIM115
        if not (child := os.fork()):
            try:
                answer.close()
                set_listener(None)
                result = marshal.dumps(work())
                precompiled.save()
                pipe.write(result)
                pipe.close()
            finally:
                os._exit(0)
    stack.callback(_reap, child)
    stack.callback(answer.close)  # First, or a worker with more to write would never end.
    return answer


def _reap(child: int) -> None:
    with suppress(ChildProcessError):  # The system has done it if SIGCHLD is ignored.
        os.waitpid(child, 0)
