"""Python's threads, the library's own, and `fork`."""

import contextlib
import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pairsieve import FilterTable, Tracker
from scenes import MANY, assert_same
from searches import CROWD, assert_same_result, lattice_points


@contextlib.contextmanager
def meanwhile(step):
    """Repeats `step` on another thread."""
    stop, interval = threading.Event(), sys.getswitchinterval()

    def repeat():
        while not stop.is_set():
            step()

    sys.setswitchinterval(1e-4)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
            sys.setswitchinterval(interval)
        running.result()


@pytest.fixture
def crowd(rng):
    return FilterTable(group=-rng.integers(0, 4, CROWD)), lattice_points(rng, CROWD, span=16)


@pytest.mark.parametrize("name", ["filter", "overlaps", "neighbors", "update", "query", "raycast"])
def test_the_gil_is_released(scene, crowd, name):
    pairs, interval, (table, points) = scene.pairs(MANY), sys.getswitchinterval(), crowd
    tracker = Tracker(table)
    tracker.update(points, points)
    call = {
        "filter": lambda: scene.table.filter(pairs, out=out),
        "overlaps": lambda: table.overlaps(points, points),
        "neighbors": lambda: table.neighbors(points, 1.0),
        "update": lambda: tracker.update(points, points),
        "query": lambda: tracker.overlaps(points, points),
        "raycast": lambda: tracker.raycast(points, points),
    }[name]
    out, asked, answered = np.empty_like(pairs), threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: (asked.wait(), answered.set()))
    other.start()
    # Now the other thread runs only where this one gives up the GIL of its own accord.
    sys.setswitchinterval(1000)
    try:
        asked.set()
        assert any(len(call()) and answered.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_threads_start_only_when_asked_for():
    script = """
import os, numpy as np
threads = lambda: len(os.listdir("/proc/self/task"))
before = threads()
import pairsieve
table, pairs = pairsieve.FilterTable(category=np.ones(10**6, int)), np.zeros((10**6, 2), int)
for call in (table.filter, table.mask, table.bitmask, table.positions, table.count):
    call(pairs)
pairsieve.FilterTable(category=np.ones(9000, int)).neighbors(np.arange(18000).reshape(-1, 2), 3)
print(threads() - before)
table.filter(pairs, threads=2)
print(threads() - before)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0", "1"]


def test_many_threads_share_a_table_and_its_pairs(scene):
    pairs = scene.pairs(MANY)
    expected = scene.kept(pairs)
    with ThreadPoolExecutor(4) as pool:
        for kept in pool.map(lambda threads: scene.table.filter(pairs, threads=threads), [1, 2, 1, 3] * 3):
            assert_same(kept, expected)


def test_many_threads_search_one_table(crowd):
    table, points = crowd

    def search(threads):
        return table.neighbors(points, 1.5, cell=30, shifts=True, threads=threads)

    expected = search(1)
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(search, [1, 2, 1, 3] * 3):
            assert_same_result(found, expected)


def test_a_call_sees_the_table_before_an_edit_or_after_it():
    table, pairs, counts = FilterTable(category=[1, 1]), np.tile([0, 1], (100_000, 1)), []
    with meanwhile(lambda: table.set(0, mask=table.shape(0).mask ^ 1)):
        while len(counts) < 100 or len(set(counts)) < 2:
            counts.append(table.count(pairs))
    assert set(counts) == {0, 100_000}


def edit_and_count(table, pairs, threads, expected):
    table.set(0, group=table.shape(0).group)
    assert table.count(pairs, threads=threads) == expected


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_child_forked_from_a_busy_parent_works(scene, threads):
    pairs = scene.pairs(MANY)
    arguments = scene.table, pairs, threads, scene.keep(pairs).sum()
    edit_and_count(*arguments)
    with meanwhile(lambda: edit_and_count(*arguments)):
        for _ in range(8):
            child = multiprocessing.get_context("fork").Process(target=edit_and_count, args=arguments, daemon=True)
            child.start()
            child.join(120)
            assert child.exitcode == 0


def search_and_compare(table, points, expected):
    assert_same(table.neighbors(points, 1, threads=2), expected)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_searches_with_its_parents_scratch_space(crowd):
    table, points = crowd
    arguments = table, points, table.neighbors(points, 1, threads=2)
    child = multiprocessing.get_context("fork").Process(target=search_and_compare, args=arguments, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


def step_and_drop(trackers, points, expected):
    tracker = trackers.pop()
    tracker.update(points, points + 1)
    assert len(tracker.pairs()) == expected


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_steps_and_drops_its_parents_tracker(crowd):
    table, points = crowd
    trackers = [Tracker(table, threads=2)]
    trackers[0].update(points, points)
    # This replaces the threads that the tracker has used.
    arguments = trackers, points, len(table.overlaps(points, points + 1, threads=3))
    child = multiprocessing.get_context("fork").Process(target=step_and_drop, args=arguments, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_a_table_travels_to_spawned_workers(scene):
    batches = [scene.pairs(500), scene.pairs(600)]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for kept, pairs in zip(pool.map(scene.table.filter, batches), batches, strict=True):
            assert_same(kept, scene.kept(pairs))
