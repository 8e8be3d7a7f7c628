"""A pytest plug-in for ASE's own tests. It puts our functions in place of ASE's, and notes which tests call them."""

import os
from pathlib import Path

import ase.neighborlist

import pairsieve.ase

# ASE's tests change the working directory.
CALLERS = Path("callers.txt").resolve()


def noting(function):
    def call(*arguments, **options):
        test = os.environ["PYTEST_CURRENT_TEST"].split("::")[1].split()[0]
        with CALLERS.open("a") as file:
            print(test, function.__name__, file=file)
        return function(*arguments, **options)

    return call


for name in pairsieve.ase.__all__:
    setattr(ase.neighborlist, name, noting(getattr(pairsieve.ase, name)))
