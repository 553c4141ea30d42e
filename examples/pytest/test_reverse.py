"""Unit tests of a Julia kernel and a Java one, with no GPU, Julia or JVM:  pytest examples/pytest"""

from pathlib import Path

import numpy as np
import pytest

import kernsmith

JULIA = Path(__file__).with_name("reverse.jl").read_text()
JAVA = (Path(__file__).parents[1] / "junit/kernels/Reverse.java").read_text()


def test_the_julia_kernel():
    kernel = kernsmith.compile(JULIA, language="julia", signature=["CuArray{Float32,1}"])
    data = np.arange(8, dtype=np.float32)
    kernel.run(data, size=8, local=8)
    assert data.tolist() == [7, 6, 5, 4, 3, 2, 1, 0]


def test_the_java_kernel():
    data = np.arange(8, dtype=np.float32)
    kernsmith.compile(JAVA, language="java").run(None, data, size=8, local=8)
    assert data.tolist() == [7, 6, 5, 4, 3, 2, 1, 0]


def test_the_barrier_is_needed():
    kernel = kernsmith.compile(JULIA.replace("@synchronize", ""), language="julia", signature=["CuArray{Float32,1}"])
    with pytest.raises(kernsmith.KernelError, match="data-race"):
        kernel.run(np.zeros(8, np.float32), size=8, local=8)
