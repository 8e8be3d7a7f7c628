import numpy as np
import pytest

import pairsieve
from pairsieve._sieve import sieve
from scenes import Scene


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def scene(rng):
    return Scene(rng)


@pytest.fixture(params=pairsieve.available_backends())
def backend(request):
    assert sieve(request.param, 1).backend() == request.param
    assert {sieve(request.param, threads).finder_backend() for threads in (1, 2)} == {request.param}
    return request.param
