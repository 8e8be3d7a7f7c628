"""The promised names, and the examples in docstrings and in the manual."""

import doctest
import inspect
import re

import numpy as np
import pytest

import pairsieve
import surface
from scenes import REPOSITORY

DOCUMENTED = {name: item for name, item in surface.public_items() if item is not None and "__" not in name}


def run_examples(text, name, scope):
    examples = doctest.DocTestParser().get_doctest(text, scope, name, None, None)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert failed == 0
    return attempted


def test_nothing_promised_is_gone():
    assert set(surface.SNAPSHOT.read_text().splitlines()) - set(surface.lines()) == set()


def test_nothing_is_public_by_accident():
    new = set(surface.lines()) - set(surface.SNAPSHOT.read_text().splitlines())
    assert new == set(), f"if these are to be public, run {surface.__file__}"
    assert sorted(name for name in vars(pairsieve) if not name.startswith("_")) == sorted(pairsieve.__all__)


def test_the_version_is_the_librarys():
    assert f'\nversion = "{pairsieve.__version__}"\n' in (REPOSITORY / "Cargo.toml").read_text()


@pytest.mark.parametrize("name", [*DOCUMENTED, "pairsieve"])
def test_docstring(name):
    text = inspect.getdoc(DOCUMENTED.get(name, pairsieve))
    assert text
    run_examples(text, name, {**vars(pairsieve), "np": np})


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/mujoco.md"])
def test_the_manual(page):
    blocks = re.findall(r"```pycon\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL)
    assert run_examples("\n".join(blocks), page, {}) > 0
