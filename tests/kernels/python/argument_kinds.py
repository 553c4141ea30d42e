#| signature: ["CPointer(u1)", "UniTuple(f8[:], 2)", "Tuple((i4, f4))", "Record{gain: f8, on: b1}", "Optional(i8)", "c8", "i8", "i8"]
#| size: [2]
#| args: [[1, 2], [[0, 0], [0, 0]], [3, 0.5], {"gain": 2, "on": true}, {"present": false, "value": 9}, [1, -2], 10, 20]
#| expect: {"0": [4, 5], "1": [[1.0, 0.0], [0.0, 30.0]]}
from numba import cuda


@cuda.jit
def mixed(data, outs, pair, settings, limit, z, *rest):
    i = cuda.grid(1)
    data[i] += pair[0]
    if settings.on and limit is None:
        outs[i][i] = sum(rest) if i else settings["gain"] * pair[1] * z.real
