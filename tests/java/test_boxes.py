"""Boxing is there after inference, and leaves no trace in the binary."""

import pytest

import kernsmith

PLAIN = """
class Kernels {
    static int larger(int a, int b) { return a > b ? a : b; }

    static void walk(KernelContext context, IntArray in, IntArray out) {
        int id = context.globalIdx;
        int best = 0;
        for (int k = id; k < in.getSize(); k += context.globalGroupSizeX) {
            if (k % 2 == 0) best = larger(best, in.get(k));
        }
        out.set(id, best);
    }
}
"""
SHORT = """
class Kernels {
    static void copy(KernelContext context, FloatArray in, FloatArray out) {
        int i = context.globalIdx;
        out.set(i, in.get(i));
    }
}
"""
WRAPPERS = "boolean Boolean, byte Byte, short Short, char Character, int Integer, long Long, float Float, double Double"


def compiled(source, **request):
    result = kernsmith.compile(source, language="java", **request)
    assert result.ok, result.diagnostics
    return result


@pytest.mark.parametrize("target", ["spirv", "ptx:sm_90"])
@pytest.mark.parametrize(
    ("plain", "boxed"), [(SHORT, SHORT.replace("int i", "var i")), (PLAIN, PLAIN.replace("int ", "Integer "))]
)
def test_boxed_and_plain_forms_give_the_same_binary(plain, boxed, target):
    assert plain != boxed
    assert compiled(boxed, target=target).binary == compiled(plain, target=target).binary


def test_typed_shows_boxes_and_pi_nodes_and_the_passes_count_them():
    result = compiled(SHORT.replace("int i", "var i"), emit=["typed", "optimized"])
    typed, optimized = (result.artifact(kind).data.decode() for kind in ("typed", "optimized"))
    assert [typed.count(f"= {op} ") for op in ("box_new", "is", "pi", "box_load")] == [1, 2, 2, 2]
    assert not {"box_new", "is", "pi", "box_load", "check"}.intersection(optimized.split())
    changes = {report.name: report.changes for report in result.passes}
    assert (changes["eliminate-boxes"], changes["eliminate-pi-nodes"]) == (1, 2)


@pytest.mark.parametrize("names", WRAPPERS.split(", "))
def test_every_wrapper_passes_through_a_loop_and_a_call(names):
    primitive, wrapper = names.split()
    source = """class Kernels {
        static LOCAL choose(boolean first, LOCAL a, LOCAL b) { return first ? a : b; }
        static void last(KernelContext context, ELEMENT[] a, int n) {
            LOCAL kept = a[0];
            for (int k = 1; k < n; k++) kept = choose(k % 3 == 0, kept, a[k]);
            a[0] = kept;
        }
    }""".replace("ELEMENT", primitive)
    boxed = compiled(source.replace("LOCAL", wrapper), emit=["binary", "typed"])
    assert f"box of {primitive}" in boxed.artifact("typed").data.decode()
    assert boxed.binary == compiled(source.replace("LOCAL", primitive)).binary
