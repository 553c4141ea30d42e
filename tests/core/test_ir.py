"""The verifier catches malformed IR, and constants fold as NumPy computes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernsmith.ir import opcodes as oc
from kernsmith.ir.builder import Builder
from kernsmith.ir.evaluate import evaluate, number, to_bytes
from kernsmith.ir.nodes import Const, Function, Param
from kernsmith.ir.text import to_text
from kernsmith.ir.types import BOOL, F32, I8, I64, U32
from kernsmith.ir.verify import MalformedError, verify


def absolute_value():
    x = Param(I64, "x")
    builder = Builder(Function("magnitude", [x]))
    negative, positive, done = builder.new_block(), builder.new_block(), builder.new_block(I64)
    builder.branch(builder.emit(oc.LT, [x, Const(I64, 0)], BOOL), negative, positive)
    builder.block = negative
    builder.jump(done, builder.emit(oc.NEG, [x], I64))
    builder.block = positive
    builder.jump(done, x)
    builder.block = done
    builder.end(oc.RETURN, done.params)
    return builder.function


def test_the_text_form():
    function = absolute_value()
    verify(function)
    assert to_text(function).splitlines() == [
        *("function magnitude(%x.0: i64)", "  %1 = lt %x.0, 0 : bool", "  branch %1, b1, b2"),
        *("b1:", "  %2 = neg %x.0 : i64", "  jump b3(%2)", "b2:", "  jump b3(%x.0)", "b3(%3: i64):", "  return %3"),
    ]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda blocks: setattr(blocks[3].end, "args", blocks[1].ops[:1]), "does not dominate"),
        (lambda blocks: blocks[2].edges[0].args.clear(), "does not fit"),
        (lambda blocks: setattr(blocks[1].ops[0], "type", F32), "`neg` of"),
        (lambda blocks: blocks[0].ops[0].args.pop(), "wrong number of operands"),
    ],
)
def test_the_verifier_names_what_is_wrong(damage, complaint):
    function = absolute_value()
    damage(function.blocks)
    with pytest.raises(MalformedError, match=complaint):
        verify(function)


OPERATIONS = {oc.ADD: np.add, oc.SUB: np.subtract, oc.MUL: np.multiply, oc.REM: np.fmod}
NUMBERS = {
    I8: (np.int8, st.integers(-128, 127)),
    U32: (np.uint32, st.integers(0, 2**32 - 1)),
    F32: (np.float32, st.floats(width=32, allow_nan=False)),
}


@pytest.mark.parametrize("type", NUMBERS, ids=str)
@given(data=st.data(), code=st.sampled_from(list(OPERATIONS)))
def test_folding_agrees_with_numpy(type, data, code):
    dtype, values = NUMBERS[type]
    a, b = data.draw(values), data.draw(values)
    with np.errstate(all="ignore"):
        expected = OPERATIONS[code](dtype(a), dtype(b))
    folded = evaluate(code, [number(type, a), number(type, b)], type)
    if folded is None:
        assert b == 0 or np.isnan(expected)
    else:
        assert to_bytes(folded) == expected.tobytes()
