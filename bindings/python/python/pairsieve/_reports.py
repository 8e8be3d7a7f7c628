"""What `explain`, `check` and `breakdown` return. Later versions may add attributes."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Direction:
    """What the mask of `shape` makes of the category of `other`.

    `shared` holds the category's bits that the mask has, of which one is enough to accept, and
    `lacking` those that it lacks.
    """

    shape: int
    other: int
    shared: int
    lacking: int


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """The verdict on one pair. Printing it gives the whole report.

    `line` names the line of the rule that decided, and `reason` says why it applies. `directions`
    has both directions even if an earlier line decided, and is empty where masks have no part.
    """

    keep: bool
    line: str
    reason: str
    directions: tuple[Direction, ...]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One kind of likely mistake, merged over all the `shapes` that show it. Printing it gives a report.

    `problem` is a stable name such as "zero-category". `severity` is "warning", or "note" for what
    sound scenes have too. `place`, `cause` and `fix` are for people to read.
    """

    problem: str
    severity: str
    shapes: tuple[int, ...] = field(repr=False)
    place: str
    cause: str
    fix: str
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, kw_only=True)
class Kind:
    """The shapes that share a category, a mask and a layer."""

    category: int
    mask: int
    layer: int


@dataclass(frozen=True, kw_only=True)
class DroppedKinds:
    """How many pairs were dropped between two kinds of shape, in either order and by any line."""

    first: Kind
    second: Kind
    dropped: int


@dataclass(frozen=True, kw_only=True)
class Breakdown:
    """Why the pairs of a list were dropped.

    `dropped_by` has a count for each line of the rule. `kinds` has those with the most dropped
    pairs first. Past 65,536 of them the rarest are forgotten, and `is_exact` is false.
    """

    pairs: int
    kept: int
    dropped_by: dict[str, int]
    kinds: tuple[DroppedKinds, ...]
    is_exact: bool


def explanation_from(report: dict[str, Any]) -> Explanation:
    report["directions"] = tuple(Direction(**direction) for direction in report["directions"])
    return Explanation(**report)


def finding_from(report: dict[str, Any]) -> Finding:
    report["shapes"] = tuple(report["shapes"])
    return Finding(**report)


def breakdown_from(report: dict[str, Any]) -> Breakdown:
    report["dropped_by"] = dict(report["dropped_by"])
    report["kinds"] = tuple(
        DroppedKinds(first=Kind(**first), second=Kind(**second), dropped=dropped)
        for first, second, dropped in report["kinds"]
    )
    return Breakdown(**report)
