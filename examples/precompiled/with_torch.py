"""Runs the kernel that `build.py` compiled on PyTorch tensors: python with_torch.py FOLDER"""

import sys

import torch
from launcher import Kernel

matrix = torch.rand(100, 70, device="cuda")
weights = torch.rand(100, 3, device="cuda")[:, 1]  # `float32[:]` takes any stride
out = torch.empty_like(matrix)

scale_rows = Kernel(f"{sys.argv[1]}/scale_rows")
scale_rows.launch((5, 7), (16, 16), matrix, weights, 0.5, out, stream=torch.cuda.current_stream().cuda_stream)
torch.testing.assert_close(out, matrix * weights[:, None] + 0.5)
print("the result agrees with PyTorch's")

for wrong in (matrix.half(), matrix.T, matrix.cpu()):
    try:
        scale_rows.launch((5, 7), (16, 16), wrong, weights, 0.5, out)
    except (TypeError, ValueError) as error:
        print("refused:", error)
