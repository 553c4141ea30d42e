"""Asks numba-cuda what type each operator gives, and prints the table that the tests hold us to.

Run it where numba-cuda is installed (it needs no GPU): python tools/numba_types.py > tests/python/numba_types.txt
"""

import cmath
import math
import operator

import numba_cuda
from numba import cuda
from numba.cuda import fp16, types  # noqa: F401 (importing `fp16` registers its operators)
from numba.cuda.descriptor import cuda_target

CODES = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
TYPES = {code: getattr(types, code) for code in CODES}
SYMBOLS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "<<": "lshift",
    ">>": "rshift",
    "&": "and_",
    "|": "or_",
    "^": "xor",
    "==": "eq",
    "<": "lt",
}
BINARY = {
    **{f"a {symbol} b": getattr(operator, name) for symbol, name in SYMBOLS.items()},
    **{f"{function.__name__}(a, b)": function for function in (min, max, divmod, round, complex)},
    **{f"math.{name}(a, b)": getattr(math, name) for name in "atan2 hypot copysign fmod pow ldexp nextafter".split()},
}
UNARY_MATH = "sqrt exp log sin tan tanh floor ceil trunc fabs erf gamma degrees isnan isfinite frexp modf"
UNARY = {
    "-a": operator.neg,
    "+a": operator.pos,
    "~a": operator.invert,
    "not a": operator.not_,
    **{f"{function.__name__}(a)": function for function in (abs, int, float, bool, complex, round)},
    **{f"math.{name}(a)": getattr(math, name) for name in UNARY_MATH.split()},
    **{f"cmath.{name}(a)": getattr(cmath, name) for name in ("sqrt", "exp")},
    **{f"cuda.{name}(a)": getattr(cuda, name) for name in ("popc", "clz", "ffs", "brev", "cbrt")},
}


def code_of(type):
    if isinstance(type, types.BaseTuple):
        return ",".join(map(code_of, type))
    return next((code for code in CODES if TYPES[code] == type), "-")


def result(function, *args):
    try:
        return code_of(cuda_target.typing_context.resolve_function_type(function, args, {}).return_type)
    except Exception:  # Numba refuses with many kinds of error
        return "-"


def row(label, cells):
    print(f"{label} : {' '.join(cells)}")


def main():
    cuda_target.target_context.refresh()
    print(f"# Made by tools/numba_types.py from numba-cuda {numba_cuda.__version__}. `-` is a typing error.")
    row("types", CODES)
    for text, function in UNARY.items():
        row(text, [result(function, a) for a in TYPES.values()])
    for code, a in TYPES.items():
        for text, function in BINARY.items():
            row(f"{text} : {code}", [result(function, a, b) for b in TYPES.values()])
        joins = [cuda_target.typing_context.unify_types(a, b) for b in TYPES.values()]
        row(f"a if c else b : {code}", map(code_of, joins))


if __name__ == "__main__":
    main()
