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
