"""Library functions against Python's own, and the independence of requests that share the warm library."""

import cmath
import subprocess
import sys

import numpy as np
import pytest

import kernsmith
from tests.python import recorded
from tests.support.devices import run

POINTS = [complex(x, y) for x in (-2.5, -0.3, 1e-9, 0.7, 3.0) for y in (-1.5, -0.0, 0.0, 1e-7, 0.4)]


@pytest.mark.parametrize(
    "name", "sqrt exp log log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh".split()
)
def test_cmath_agrees_with_python(name):
    source = f"def k(z):\n    i = cuda.grid(1)\n    z[i] = cmath.{name}(z[i])\n"
    args = [[[z.real, z.imag] for z in POINTS]]
    (got,) = run("cpu", source, args, (len(POINTS),), language="python", signature="c16[:]").args
    np.testing.assert_allclose([complex(*z) for z in got], list(map(getattr(cmath, name), POINTS)), rtol=1e-12)


def test_the_same_bytes_in_any_order_and_under_any_hash_seed():
    source = recorded.SOURCE.read_text("utf-8")
    names = recorded.kernel_names(source)
    script = (
        "import kernsmith, sys\nsource = sys.stdin.buffer.read().decode()\nfor name in sys.argv[1:]:\n"
        "    print(kernsmith.compile(source, language='python', kernel=name).manifest['binary_sha256'])"
    )
    command = [sys.executable, "-c", script, *reversed(names)]
    other = subprocess.run(command, input=source.encode(), env={"PYTHONHASHSEED": "7"}, capture_output=True, check=True)
    here = [kernsmith.compile(source, language="python", kernel=name).manifest["binary_sha256"] for name in names]
    assert other.stdout.decode().split() == here[::-1]
