import os
import signal
import time

import pytest
from samples import CALLER, CLOCK_HELPER, DEAD_IMPORT, SHOUT

from ctxlint.project import parallel
from ctxlint.project.cache import Cache
from ctxlint.project.content_cache import cached_map
from ctxlint.project.parallel import parallel_map

PARENT = os.getpid()
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 3)


def after_a_worker(folder, work):
    """Return `work`, which in this process first waits until a worker has started on an item."""

    def run(item):
        if os.getpid() != PARENT:
            (folder / "started").touch()
        while not (folder / "started").exists():
            time.sleep(0.001)
        return work(item)

    return run


@needs_fork
def test_workers_results_come_back_in_order(three_cores, tmp_path):
    results = parallel_map(after_a_worker(tmp_path, lambda n: (n, os.getpid())), range(700))
    assert [number for number, _ in results] == list(range(700))
    assert results[0][1] == PARENT and len({process for _, process in results}) > 1


@needs_fork
def test_a_lost_workers_items_are_done_again(three_cores, tmp_path):
    def work(number):
        return number if os.getpid() == PARENT else os.kill(os.getpid(), signal.SIGKILL)

    assert parallel_map(after_a_worker(tmp_path, work), range(9)) == list(range(9))


@needs_fork
def test_a_workers_exception_is_raised_here(three_cores, tmp_path):
    with pytest.raises(ZeroDivisionError):
        parallel_map(after_a_worker(tmp_path, lambda n: 1 / (n - 1)), range(2))


def test_without_fork_this_process_does_it_all(monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    assert parallel_map(lambda _: os.getpid(), range(5)) == [PARENT] * 5


@needs_fork
def test_findings_are_the_same_on_one_core_and_on_several(tree, monkeypatch):
    files = {f"m{n}/CLAUDE.md": f"# {n}\n\n{SHOUT}\n{DEAD_IMPORT}" for n in range(110)}
    tree.write({**files, "bot.py": CALLER, "helper.py": CLOCK_HELPER, "AGENTS.md": "x" * 2**23})
    monkeypatch.setattr(parallel, "usable_cores", lambda: 1)
    alone = tree.findings()
    monkeypatch.setattr(parallel, "usable_cores", lambda: 4)
    assert tree.findings() == alone
    assert {"volatile-prefix", "dead-import", "unchecked-file"} <= {f["rule"] for f in alone}


@pytest.mark.parametrize("is_on", [True, False])
def test_only_new_content_is_worked_on(tmp_path, is_on):
    cache, seen = Cache(tmp_path if is_on else None), []

    def upper(words):
        return cached_map(
            cache, "up", lambda w: seen.append(w) or w.upper(), words, str.encode, per_core=99
        )

    assert (upper(["a", "b"]), upper(["c", "a"]), upper(["b"])) == (["A", "B"], ["C", "A"], ["B"])
    assert "".join(seen) == ("abc" if is_on else "abcab")
