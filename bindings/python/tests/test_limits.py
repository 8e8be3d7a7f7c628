"""A lack of memory is an exception, and long calls answer Ctrl-C. Each case has a process of its own."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and setitimer")


def run(script):
    start = "import os; os.environ['OPENBLAS_NUM_THREADS'] = '1'\nimport numpy as np, pairsieve, resource, signal\n"
    done = subprocess.run([sys.executable, "-c", start + script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    "call",
    [
        "pairsieve.FilterTable(category=np.zeros(10**8, np.uint64))",
        "pairsieve.FilterTable(static=np.zeros(10**8, bool))",
        "pairsieve.FilterTable(group=np.arange(3 * 10**7))",
        "pairsieve.FilterTable(category=np.zeros(2 * 10**7, np.uint8)).check()",
        "pairsieve.FilterTable(category=np.zeros(2 * 10**7, np.uint8)).columns()",
    ],
)
def test_a_lack_of_memory_raises(call):
    limit = "resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)\n"
    assert "not enough memory" in run(f"{limit}try: {call}\nexcept MemoryError as error: print(error)")


@pytest.mark.parametrize("call", ["pairsieve.FilterTable(body=bodies, exclusions=pairs)", "table.breakdown(pairs)"])
def test_signals_are_handled_during_a_long_call(call):
    """Python merges the signals that arrive during one native call, so its handler would run only once or twice."""
    script = f"""
bodies, pairs = np.zeros(10**5, int), np.random.default_rng(0).integers(0, 10**5, (4 * 10**6, 2))
table, seen = pairsieve.FilterTable(body=bodies), []
def handle(number, frame):
    seen.append(frame.f_lineno) if frame.f_code.co_name in ("list_all", "breakdown") else None
    if seen and seen.count(seen[-1]) == 8:
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise KeyboardInterrupt
signal.signal(signal.SIGALRM, handle)
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
try: {call}
except KeyboardInterrupt: print("interrupted")
signal.setitimer(signal.ITIMER_REAL, 0)
"""
    assert run(script) == "interrupted"


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_search(threads):
    """Left alone, it would count 8e12 pairs for an output that has no room: hours of work."""
    script = f"""
points, out = np.zeros((4 * 10**6, 2), np.float32), np.empty((0, 2), np.uint32)
def handle(number, frame):
    if frame.f_code.co_name == "_find_into" and next(calls) == 3:
        raise KeyboardInterrupt
calls = iter(range(10**9))
signal.signal(signal.SIGALRM, handle)
signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
try: pairsieve.neighbors(points, 1, out=out, max_pairs=2**62, threads={threads})
except KeyboardInterrupt: print("interrupted")
signal.setitimer(signal.ITIMER_REAL, 0)
print(len(pairsieve.neighbors(points[:3], 1, threads={threads})))
"""
    assert run(script).split() == ["interrupted", "3"]


def test_a_long_search_off_the_main_thread_runs_to_its_end():
    script = """
from concurrent.futures import ThreadPoolExecutor
search = lambda: pairsieve.neighbors(np.zeros((30_000, 2)), 1, out=np.empty((0, 2), np.uint32))
print(ThreadPoolExecutor().submit(search).exception())
"""
    assert run(script).endswith(f"but {30_000 * 29_999 // 2} are needed")


MEMORY = """
def memory(field):
    return next(1024 * int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(field))
"""


def test_a_collapsed_scene_is_refused_by_default():
    script = """
try: pairsieve.neighbors(np.zeros((200_000, 3)), 1)
except MemoryError as error: print(error)
print(memory("VmHWM"))
"""
    error, peak = run(MEMORY + script).splitlines()
    assert "limit of 1000000000 pairs" in error
    assert int(peak) < 10**9


def half_rows(threads):
    """The peak of memory, what is held afterwards, and what `release_memory` leaves, each over the result's size."""
    script = f"""
points = np.random.default_rng(0).random((200_000, 3))
points *= 61.9
before = memory("VmRSS")
rows = pairsieve.neighbors(points, 2.8, cell=61.9, rows="half", threads={threads})
size, peak = rows.offsets.nbytes + rows.entries.nbytes, memory("VmHWM") - before
del rows
held = memory("VmRSS") - before
pairsieve.release_memory()
print(peak / size, held / size, (memory("VmRSS") - before) / size)
"""
    return tuple(map(float, run(MEMORY + script).split()))


def test_half_rows_on_two_threads_take_little_memory():
    peak, _, _ = half_rows(threads=2)
    assert peak <= 2.5


def test_scratch_space_can_be_given_back():
    _, held, left = half_rows(threads=1)
    assert left < held / 4
