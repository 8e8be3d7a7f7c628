"""The tracker, on random histories against NumPy's brute force."""

import copy
import mmap
import multiprocessing
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pairsieve import FilterTable, Tracker
from scenes import assert_same
from test_concurrency import meanwhile


def as_set(pairs):
    assert pairs.dtype == np.uint32
    assert pairs.shape[1:] == (2,)
    found = set(map(tuple, pairs.tolist()))
    assert len(found) == len(pairs)
    return found


def places(matrix):
    return set(map(tuple, np.argwhere(matrix).tolist()))


class History:
    """A table and its boxes, with the same facts in arrays of its own. Corners lie on a grid, so boxes often touch."""

    def __init__(self, rng, dtype, axes, shapes=150, room=220):
        self.rng, self.len, self.span = rng, shapes, 60 if axes == 2 else 18
        self.fields = self.random_fields(room)
        self.table = FilterTable(**{name: field[:shapes] for name, field in self.fields.items()})
        self.live = np.arange(room) < shapes
        self.excluded, self.forced = np.zeros((2, room, room), bool)
        self.lower, self.upper = np.zeros((2, room, axes), dtype)
        self.place(np.arange(room))
        self.born = set()

    def random_fields(self, count):
        rng = self.rng
        return {
            "category": 1 << rng.integers(0, 3, count),
            "mask": rng.choice([7, 7, 3, 5], count),
            "body": rng.integers(0, 40, count),
        }

    def place(self, shapes):
        size = len(shapes), self.lower.shape[1]
        self.lower[shapes] = self.rng.integers(0, self.span, size)
        self.upper[shapes] = self.lower[shapes] + self.rng.integers(0, 8, size)
        self.upper[shapes[self.rng.random(len(shapes)) < 0.02], 0] = np.inf

    def pick(self, count):
        return self.rng.choice(np.flatnonzero(self.live), count, replace=False)

    def set(self, shapes, fields):
        for name, field in fields.items():
            self.fields[name][shapes] = field

    def remove(self, shape):
        self.table.remove(shape)
        self.live[shape] = False
        for listed in (self.excluded, self.forced):
            listed[shape] = listed[:, shape] = False

    def edit(self):
        table, (a, b), fields = self.table, self.pick(2), self.random_fields(2)
        match self.rng.integers(7):
            case 0:
                table.set([a, b], **fields)
                self.set([a, b], fields)
            case 1:
                self.remove(a)
            case 2 | 3 | 4:
                if self.rng.random() < 0.7:
                    self.remove(a)
                one = {name: field[0] for name, field in fields.items()}
                slot = table.insert(**one)
                self.set(slot, one)
                self.live[slot], self.len = True, len(table)
                self.born.add(slot)
                # Otherwise it has its slot's old box, so the same pairs end and begin.
                if self.rng.random() < 0.3:
                    self.place(np.array([slot]))
            case 5:
                others = self.pick(30)
                others = others[others != a]
                is_forced = self.rng.random() < 0.5
                (table.force if is_forced else table.exclude)(np.full(len(others), a), others)
                listed = self.forced if is_forced else self.excluded
                listed[a, others] = listed[others, a] = True
            case 6 if not self.live[: self.len].all():
                with pytest.raises(IndexError, match="removed"):
                    table.set([a, table.vacancies()[0]], mask=0)

    def touched(self, lower, upper, mask=None):
        meets = ((lower[:, None] <= self.upper) & (upper[:, None] >= self.lower)).all(2)
        return meets & self.accepted(mask)

    def accepted(self, mask):
        return self.live & (self.fields["category"] & (-1 if mask is None else mask) != 0)

    def pairs(self):
        category, mask, body = self.fields.values()
        accepts = mask[:, None] & category != 0
        kept = self.forced | (accepts & accepts.T & (body[:, None] != body) & ~self.excluded)
        return places(np.triu(kept & self.touched(self.lower, self.upper) & self.live[:, None], 1))

    def entries(self, origins, ends, mask):
        """Infinity for a miss."""
        origins = origins[:, None].astype(float)
        path, low, high = ends[:, None] - origins, self.lower - origins, self.upper - origins
        with np.errstate(all="ignore"):
            near, far = np.minimum(low / path, high / path), np.maximum(low / path, high / path)
        entry = np.where(path == 0, np.where((low <= 0) & (high >= 0), 0, np.inf), near).max(2).clip(0)
        leave = np.where(path == 0, 1, far).min(2).clip(max=1)
        return np.where((entry <= leave) & self.accepted(mask), entry, np.inf)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_random_histories(backend, dtype, axes):
    rng = np.random.default_rng([axes, len(backend)])
    history = History(rng, dtype, axes)
    trackers = [Tracker(history.table, backend=backend), Tracker(history.table, backend="scalar", threads=2)]
    before, reborn, copies = set(), 0, []
    for step in range(60):
        # A copy shares the table's memory, so the next edit replaces that.
        copies.append(history.table.copy())
        for _ in range(rng.choice([0, 1, 6])):
            history.edit()
        moved = history.pick(rng.choice([0, 1, 5, 100]))
        history.place(moved)
        lower, upper = history.lower[: history.len].copy(), history.upper[: history.len].copy()
        is_listed = step > 0 and rng.random() < 0.6
        unread = ~history.live[: history.len] | is_listed
        unread[[*moved, *history.born]] = False
        lower[unread] = np.nan
        listed = [moved, moved.tolist(), moved.astype(">u2"), set(moved), moved.astype(np.uint32)][step % 5]
        changes = [tracker.update(lower, upper, listed if is_listed else None) for tracker in trackers]
        for ours, theirs in zip(*changes, strict=True):
            assert_same(ours, theirs)
        now = history.pairs()
        lasting = {pair for pair in before & now if history.born.isdisjoint(pair)}
        assert list(map(as_set, changes[0])) == [now - lasting, before - lasting]
        assert as_set(trackers[step % 2].pairs()) == now
        reborn += len(before & now) - len(lasting)
        before, history.born = now, set()

        mask = [None, 1, -2, 0][step % 4]
        first, second = rng.integers(0, history.span, (2, 8, axes)).astype([np.float32, np.float64][step // 4 % 2])
        # Both are asked, as a query may build the index, on which the order of later events depends.
        for tracker in trackers:
            assert as_set(tracker.overlaps(first, first + 5, mask)) == places(history.touched(first, first + 5, mask))
        (hits, t), entries = trackers[0].raycast(first, second, mask), history.entries(first, second, mask)
        assert as_set(hits) == places(entries <= 1)
        assert_same(t, entries[tuple(hits.T)].astype(dtype))
    assert reborn > 0


def two_boxes(dtype=np.float32, **options):
    lower = np.array([[0, 0], [1, 0]], dtype)
    table = FilterTable(category=[1, 2])
    tracker = Tracker(table, **options)
    assert tracker.update(lower, lower + 1)[0].tolist() == [[0, 1]]
    return table, tracker, lower, lower + 1


def test_float64_queries_of_float32_boxes_are_exact(rng):
    history = History(rng, np.float32, 2, room=150)
    tracker = Tracker(history.table)
    tracker.update(history.lower, history.upper)
    corners = rng.integers(0, 60, (2000, 2)) + rng.choice([-2e-9, -1e-9, 0, 1e-9, 2e-9, 3], (2, 2000, 2))
    lower, upper = np.sort(corners, axis=0)
    lower[:3, 0], upper[:3, 0] = [1e300, -1e300, -np.inf], [1e301, -1e299, 1e-300]
    assert as_set(tracker.overlaps(lower, upper)) == places(history.touched(lower, upper))
    with pytest.raises(ValueError, match=r"query_lower\[0, 1\]` is above"):
        tracker.overlaps([0, 1 + 2e-9], [0, 1 + 1e-9])
    with pytest.raises(ValueError, match=r"ends\[0, 1\] is 0.1, which the tracker's float32 cannot hold"):
        tracker.raycast([0, 0], [1, 0.1])


def test_single_and_empty_queries():
    _, tracker, _, _ = two_boxes()
    assert tracker.overlaps([1.5, 0], [3, 0]).tolist() == [[0, 1]]
    hits, t = tracker.raycast(np.float32([-1, 0.5]), (3, 0.5), mask=np.uint8(2))
    assert (hits.tolist(), t.tolist()) == ([[0, 1]], [0.5])
    assert tracker.overlaps([], []).shape == (0, 2)
    assert [array.shape for array in tracker.raycast([], [])] == [(0, 2), (0,)]


def test_only_a_good_step_with_boxes_sets_the_dtype_and_axes():
    table = FilterTable()
    tracker = Tracker(table)
    for empty in ([], np.empty((0, 3), np.float32)):
        assert [events.shape for events in tracker.update(empty, empty, moved=[])] == [(0, 2)] * 2
    assert tracker.pairs().shape == tracker.overlaps([0, 0, 0], [1, 1, 1]).shape == (0, 2)
    table.insert(), table.insert()
    with pytest.raises(ValueError, match="shape 0"):
        tracker.update(*np.full((2, 2, 3), np.nan, np.float32))
    lower, upper = np.array([[0, 0], [1 + 1e-12, 0]]), np.array([[1.0, 1], [2, 1]])
    assert tracker.update(lower, upper, moved=[])[0].tolist() == []
    narrow = lower.astype(np.float32), upper.astype(np.float32)
    with pytest.raises(TypeError, match="must be float64"):
        tracker.update(*narrow, moved=[1])
    assert tracker.update(*narrow)[0].tolist() == [[0, 1]]


FAR = np.float32([[0, 0], [5, 5]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: t.update(FAR, FAR * np.float32([[1], [np.nan]])), ValueError, "shape 1, axis 0"),
        (lambda t: t.update(FAR, FAR / 2, [1]), ValueError, "shape 1, axis 0"),
        (lambda t: t.update(FAR.astype(float), FAR), TypeError, "must be float32"),
        (lambda t: t.update(*np.zeros((2, 2, 3), np.float32)), ValueError, "lower has 3 axes"),
        (lambda t: t.update(FAR[:1], FAR[:1]), ValueError, "lower has length 1"),
        (lambda t: t.update(FAR[0], FAR[0]), ValueError, "lower must have shape"),
        (lambda t: t.update(FAR, FAR, [1, -1]), IndexError, r"moved\[1\] is -1"),
        (lambda t: t.update(FAR, FAR, np.array([2**32 + 1])), IndexError, r"moved\[0\] is 4294967297"),
        (lambda t: t.update(FAR, FAR, np.array([False, True])), TypeError, "moved must hold integers"),
        (lambda t: t.update(FAR, FAR, np.array([[1]])), ValueError, "moved must have one dimension"),
        (lambda t: t.overlaps(FAR, [[0, 0], [6, np.nan]]), ValueError, r"query_upper\[1, 1\]` is NaN"),
        (lambda t: t.overlaps(FAR, FAR[0]), ValueError, "query_lower has shape"),
        (lambda t: t.overlaps(0, 1), ValueError, "query_lower must have 2 or 3"),
        (lambda t: t.overlaps(FAR, FAR, 2**64), ValueError, "mask is"),
        (lambda t: t.overlaps(FAR, FAR + 1), MemoryError, "max_pairs"),
        (lambda t: t.raycast(FAR, FAR + 1), MemoryError, "max_pairs"),
        (lambda t: t.raycast([0, 0], [np.inf, 0]), ValueError, r"ends\[0, 0\]` is not finite"),
        (lambda t: t.raycast([0, 0, 0], [1, 1, 1]), ValueError, "origins has 3 axes"),
        (copy.copy, TypeError, "cannot be copied"),
        (Tracker, TypeError, "table must be"),
        (lambda _: Tracker(FilterTable(), backend="abacus"), ValueError, "abacus"),
    ],
)
def test_an_error_leaves_the_tracker_as_it_was(call, error, message):
    _, tracker, _, _ = two_boxes(max_pairs=1)
    with pytest.raises(error, match=message):
        call(tracker)
    assert [events.tolist() for events in tracker.update(FAR, FAR, [1])] == [[], [[0, 1]]]


def test_a_refused_step_keeps_the_edits_for_the_next():
    table, tracker, _, _ = two_boxes(max_pairs=1)
    table.insert()
    lower = np.zeros((3, 2), np.float32)
    with pytest.raises(MemoryError, match="max_pairs"):
        tracker.update(lower, lower + 1, [])
    lower[2] = -1
    table.exclude(0, 1)
    assert [events.tolist() for events in tracker.update(lower, lower + 1, [])] == [[[0, 2]], [[0, 1]]]


def test_a_copy_of_the_table_is_not_tracked():
    table, tracker, lower, upper = two_boxes()
    table.copy().exclude(0, 1)
    assert tracker.update(lower, upper)[1].tolist() == []


@pytest.mark.skipif(sys.platform != "linux", reason="counts page faults")
def test_a_step_with_movers_touches_no_other_box():
    import resource

    shapes = 400_000
    tracker = Tracker(FilterTable(category=np.ones(shapes, int)))
    lower = np.repeat(2.0 * np.arange(shapes), 2).reshape(-1, 2)
    tracker.update(lower, lower)
    pages = mmap.mmap(-1, lower.nbytes)
    pages.madvise(mmap.MADV_NOHUGEPAGE)
    untouched = np.frombuffer(pages).reshape(-1, 2)
    tracemalloc.start()
    faults = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
    began, _ = tracker.update(untouched, untouched, [7])
    faults = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - faults
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert began.tolist() == [[0, 7]]
    assert faults < lower.nbytes / mmap.PAGESIZE / 8
    assert peak < shapes


def test_threads_query_edit_and_search_during_steps():
    table, tracker, lower, upper = two_boxes()
    queries, pairs = np.full((5000, 2), 1.0), np.tile([0, 1], (100_000, 1))

    def query():
        assert len(tracker.overlaps(queries, queries)) == len(tracker.raycast(queries, queries)[0]) == 10_000

    def search_and_edit():
        table.count(pairs)
        table.set(0, mask=table.shape(0).mask ^ 2)

    held, events = 1, 0
    with meanwhile(query), meanwhile(query), meanwhile(search_and_edit), meanwhile(lambda: table.count(pairs)):
        while events < 20:
            began, ended = tracker.update(lower, upper, [0])
            held, events = held + len(began) - len(ended), events + len(began)
            assert held == len(tracker.pairs())
    # Had an edit made it another table, this would read the boxes.
    tracker.update(lower * np.nan, upper, [])
    assert_same(tracker.pairs(), table.overlaps(lower, upper))


def test_trackers_of_one_table_step_side_by_side(rng):
    history = History(rng, np.float64, 3, room=150)
    with ThreadPoolExecutor(3) as pool:
        steps = pool.map(lambda _: Tracker(history.table).update(history.lower, history.upper), range(6))
        assert [as_set(began) for began, _ in steps] == [history.pairs()] * 6


def exclude_and_step(table, tracker, lower, upper):
    table.exclude(0, 1)
    assert tracker.update(lower, upper)[1].tolist() == [[0, 1]]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_goes_on_with_its_parents_tracker():
    child = multiprocessing.get_context("fork").Process(target=exclude_and_step, args=two_boxes(threads=2), daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0
