"""Random scenes, with verdicts from NumPy that owe nothing to the library."""

import csv
from pathlib import Path

import numpy as np

import pairsieve

REPOSITORY = Path(__file__).parents[3]
INTEGER_TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i2", ">u4", ">i8", ">u8"]
# Enough pairs that the library shares them among threads.
MANY = 600_000


class Scene:
    """It has few enough shapes for `int8` indices."""

    def __init__(self, rng, shapes=100):
        self.rng, self.shapes = rng, shapes
        self.fields = {
            "category": 1 << rng.integers(0, 4, shapes),
            "mask": rng.integers(0, 16, shapes) | rng.integers(0, 16, shapes),
            "group": rng.integers(-2, 3, shapes),
            "world": rng.choice([-1, -1, 0, 1], shapes),
            "body": rng.integers(-1, 20, shapes),
            "static": rng.random(shapes) < 0.2,
        }
        self.exclusions = self.pairs(300)
        self.table = pairsieve.FilterTable(**self.fields, exclusions=self.exclusions)

    def pairs(self, count, dtype=np.int64):
        return self.rng.integers(0, self.shapes, (count, 2)).astype(dtype)

    def keep(self, pairs):
        first, second = np.transpose(pairs)
        a, b = ({name: field[side] for name, field in self.fields.items()} for side in (first, second))
        excluded = np.zeros((self.shapes, self.shapes), bool)
        excluded[tuple(self.exclusions.T)] = True
        apart = (
            ((a["world"] != b["world"]) & (a["world"] != -1) & (b["world"] != -1))
            | ((a["body"] == b["body"]) & (a["body"] != -1))
            | (a["static"] & b["static"])
            | (excluded | excluded.T)[first, second]
        )
        consent = (a["mask"] & b["category"] != 0) & (b["mask"] & a["category"] != 0)
        return ~apart & np.where((a["group"] == b["group"]) & (a["group"] != 0), a["group"] > 0, consent)

    def kept(self, pairs):
        return pairs[self.keep(pairs)]

    def neighbors(self, count):
        """Offsets, and the pairs in the order of their rows."""
        pairs = self.pairs(count)
        pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
        return self.offsets(pairs), pairs

    def offsets(self, pairs):
        return np.searchsorted(pairs[:, 0], np.arange(self.shapes + 1))


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))
