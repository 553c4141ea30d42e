"""Runs the kernel that `build.py` compiled on CuPy arrays: python with_cupy.py FOLDER"""

import sys

import cupy
from launcher import Kernel

matrix = cupy.arange(100 * 70, dtype=cupy.float32).reshape(100, 70)
weights = cupy.linspace(0, 1, 200, dtype=cupy.float32)[::2]  # `float32[:]` takes any stride
out = cupy.empty_like(matrix)

scale_rows = Kernel(f"{sys.argv[1]}/scale_rows")
scale_rows.launch((5, 7), (16, 16), matrix, weights, 0.5, out, stream=cupy.cuda.get_current_stream().ptr)
cupy.testing.assert_allclose(out, matrix * weights[:, None] + 0.5, rtol=1e-6)
print("the result agrees with CuPy's")

for wrong in (matrix.astype(cupy.float64), cupy.asfortranarray(matrix)):
    try:
        scale_rows.launch((5, 7), (16, 16), wrong, weights, 0.5, out)
    except (TypeError, ValueError) as error:
        print("refused:", error)
