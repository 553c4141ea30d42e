"""Random programs that alias and change objects either get Java's answer or are refused."""

from hypothesis import given, settings
from hypothesis import strategies as st

import kernsmith
from tests.support.devices import run

NAMES = st.sampled_from("abc")
SIMPLE = st.tuples(st.sampled_from(["new", "alias", "add"]), NAMES, NAMES)
BLOCKS = st.recursive(
    st.lists(SIMPLE, min_size=1, max_size=3),
    lambda inner: st.lists(SIMPLE | st.tuples(st.sampled_from(["if", "loop"]), NAMES, inner), min_size=1, max_size=4),
)
FORMS = {
    "object": {"type": "Cell", "new": "new Cell({})", "value": "{}.value"},
    "array": {"type": "int[]", "new": "new int[] {{{}}}", "value": "{}[0]"},
}


def in_java(block, form, depth=0):
    for kind, name, other in block:
        value = form["value"].format(name)
        if kind in ("if", "loop"):
            head = f"if ({value} % 2 == 0)" if kind == "if" else f"for (int k{depth} = 0; k{depth} < n; k{depth}++)"
            yield f"{head} {{ {' '.join(in_java(other, form, depth + 1))} }}"
        else:
            source = form["value"].format(other)
            fresh = form["new"].format(f"{source} + 1")
            yield {"new": f"{name} = {fresh};", "alias": f"{name} = {other};", "add": f"{value} += {source} % 7;"}[kind]


def in_python(block, cells):
    for kind, name, other in block:
        if kind in ("if", "loop"):
            for _ in range(3 if kind == "loop" else cells[name][0] % 2 == 0):
                in_python(other, cells)
        elif kind == "add":
            cells[name][0] += cells[other][0] % 7
        else:
            cells[name] = cells[other] if kind == "alias" else [cells[other][0] + 1]


@settings(max_examples=150)
@given(BLOCKS, st.sampled_from(sorted(FORMS)))
def test_aliases_see_each_others_stores(block, name):
    form = FORMS[name]
    made = " ".join(f"{form['type']} {v} = {form['new'].format(f'io[{n}]')};" for n, v in enumerate("abc"))
    shown = " ".join(f"io[{n}] = {form['value'].format(v)};" for n, v in enumerate("abc"))
    source = f"""class Cell {{
        int value;
        Cell(int value) {{ this.value = value; }}
        static void k(KernelContext context, int[] io, int n) {{ {made} {" ".join(in_java(block, form))} {shown} }}
    }}"""
    if errors := kernsmith.check(source, language="java").diagnostics:
        assert {error.code for error in errors} == {"allocation"}
        assert any(kind in ("if", "loop") for kind, *_ in block)
        return
    cells = {"a": [2], "b": [5], "c": [10]}
    in_python(block, cells)
    assert run("cpu", source, [None, [2, 5, 10], 3], (1,), language="java").args[1] == [cells[v][0] for v in "abc"]
