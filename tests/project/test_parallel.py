import os
import signal
import time

import pytest
from samples import CALLER, CLOCK_HELPER, DEAD_IMPORT, SHOUT

from ctxlint.checks.instructions import aggressive_phrasing
from ctxlint.checks.memory import memory_index
from ctxlint.engine import running
from ctxlint.findings import Problem
from ctxlint.project import parallel
from ctxlint.project.cache import Cache
from ctxlint.project.content_cache import cached_map
from ctxlint.project.parallel import parallel_map
from ctxlint.source import Span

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
def test_this_process_works_from_the_start_and_each_item_is_done_once(three_cores, tmp_path):
    def work(number):
        (tmp_path / str(number)).touch(exist_ok=False)
        return os.getpid() == PARENT

    is_own = parallel_map(after_a_worker(tmp_path, work), range(200))
    assert is_own == sorted(is_own, reverse=True) and not is_own[-1]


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


@pytest.fixture
def many_files(tree):
    files = {f"m{n}/CLAUDE.md": f"# {n}\n\n{SHOUT}\n{DEAD_IMPORT}" for n in range(110)}
    return tree.write({**files, "bot.py": CALLER, "helper.py": CLOCK_HELPER})


@needs_fork
def test_findings_are_the_same_on_one_core_and_on_several(many_files, monkeypatch):
    many_files.write({f".claude/skills/s{n}/SKILL.md": f"# {n}\n\n{SHOUT}" for n in range(30)})
    monkeypatch.setattr(parallel, "usable_cores", lambda: 1)
    alone = many_files.findings()
    monkeypatch.setattr(parallel, "usable_cores", lambda: 4)
    monkeypatch.setattr(running, "BATCH_SIZE", 200)
    assert many_files.findings() == alone
    assert {"volatile-prefix", "dead-import"} <= {finding["rule"] for finding in alone}


@pytest.fixture
def in_a_worker(many_files, three_cores, monkeypatch, tmp_path):
    """Return a function that replaces a rule's check of the project, and has a worker run it."""

    def install(check):
        def checked(project):
            (tmp_path / "taken").touch()
            return check(project)

        def waiting(*_):
            while not (tmp_path / "taken").exists():
                time.sleep(0.001)
            return ()

        # This process always takes the first rule, and stays there until the other is taken.
        monkeypatch.setattr(aggressive_phrasing, "check_text", waiting)
        monkeypatch.setattr(memory_index, "check_project", checked)
        (tmp_path / "taken").unlink(missing_ok=True)
        return many_files.run("check", "--select", "aggressive-phrasing,memory-index")

    return install


@needs_fork
def test_a_workers_failure_is_reported(in_a_worker, monkeypatch):
    monkeypatch.delenv("CTXLINT_DEBUG")
    outcome = in_a_worker(lambda project: 1 / 0)
    assert (outcome.status, "[unchecked-file]" in outcome.out) == (2, True)


@needs_fork
def test_the_cache_knows_what_a_worker_read(in_a_worker, many_files):
    def check(project):
        yield Problem(Span("m1/CLAUDE.md"), project.read("notes.txt").text, "")

    for words in ("First words.", "Second words."):
        many_files.write({"notes.txt": words})
        assert words in in_a_worker(check).out


@pytest.mark.parametrize("is_on", [True, False])
def test_only_new_content_is_worked_on(tmp_path, is_on):
    cache, seen = Cache(tmp_path if is_on else None), []

    def upper(words):
        return cached_map(
            cache, "up", lambda w: seen.append(w) or w.upper(), words, str.encode, per_core=99
        )

    assert (upper(["a", "b"]), upper(["c", "a"]), upper(["b"])) == (["A", "B"], ["C", "A"], ["B"])
    assert "".join(seen) == ("abc" if is_on else "abcab")
