"""The values of number and string literals."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from itertools import takewhile

from kernsmith.ir.evaluate import nearest_float
from kernsmith.ir.nodes import Const, float_const
from kernsmith.ir.types import F32, F64, I64, U8, U16, U32, U64

_BITS_PER_DIGIT = {"0x": 4, "0o": 3, "0b": 1}
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[0-7]{1,3}|\n[ \t]*|.)", re.DOTALL)
_SIMPLE_ESCAPES = dict(zip("abtnvfre\\\"'$`", "\a\b\t\n\v\f\r\x1b\\\"'$`", strict=True))


def is_unsigned(text: str) -> bool:
    return text[:2] in _BITS_PER_DIGIT and "p" not in text.lower()


def number_value(text: str) -> Const | None:
    """None for an integer wider than 64 bits. Raises ValueError, worded for the user, if it is no number."""
    text = text.replace("_", "").replace("\u2212", "-").removeprefix("+")
    digits = text.removeprefix("-")
    if is_unsigned(digits):
        # The type follows the number of digits written, not the value.
        value = int(digits, 0)
        width = max(value.bit_length(), (len(digits) - 3) * _BITS_PER_DIGIT[digits[:2]] + 1)
        return next((Const(type, value) for type in (U8, U16, U32, U64) if width <= type.bits), None)
    if digits[:2] == "0x":
        return float_const(F64, float.fromhex(text))
    if digits.isdigit():
        significant = digits.lstrip("0") or "0"
        value = int(text[: -len(digits)] + significant[:20])
        return Const(I64, value) if I64.lowest <= value <= I64.highest else None
    type, spelled = (F32, text.replace("f", "e")) if "f" in text else (F64, text)
    result = float_const(F64, float(spelled))
    if type is F32:
        is_ordinary = 0 < abs(result.value) < math.inf and len(spelled) < 1000
        result = nearest_float(F32, Fraction(spelled)) if is_ordinary else float_const(F32, result.value)
    if math.isinf(result.value):
        raise ValueError(f"this number is too large for `Float{type.bits}`")
    return result


def unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        escape = match[1]
        if escape[0] == "\n":
            return ""
        if escape in _SIMPLE_ESCAPES:
            return _SIMPLE_ESCAPES[escape]
        if escape[0] not in "01234567" and len(escape) == 1:
            raise ValueError(f"`\\{escape}` is not an escape sequence")
        code = int(escape, 8) if escape[0].isdigit() else int(escape[1:], 16)
        return chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"

    return _ESCAPE.sub(character, text) if "\\" in text else text


def dedent(chunks: list[str]) -> list[str]:
    """A triple-quoted string's pieces, without their common indentation and first newline."""
    lines = "$".join(chunks).split("\n")[1:]
    counted = [line for line in lines[:-1] if line.strip(" \t")] + lines[-1:]
    indents = [line[: len(line) - len(line.lstrip(" \t"))] for line in counted]
    shared = takewhile(lambda column: len(set(column)) == 1, zip(*indents, strict=False))
    indent = "".join(column[0] for column in shared)
    chunks = [chunk.replace("\n" + indent, "\n") for chunk in chunks]
    return [chunks[0].removeprefix("\n"), *chunks[1:]]
