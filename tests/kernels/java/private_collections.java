//| size: [2]
//| args: [null, [[9, 9], [9, 9]]]
//| expect: {"1": [[20.0, 20.0], [1.0, 2.0]]}
class Kernels {
    static void fill(KernelContext context, VectorFloat2 out) {
        VectorFloat2 pairs = new VectorFloat2(20);
        Matrix2DFloat grid = new Matrix2DFloat(2, 3);
        pairs.set(context.globalIdx, new Float2(1, 2));
        grid.set(1, context.globalIdx, pairs.getLength());
        out.set(context.globalIdx, Float2.add(pairs.get(1), grid.getArray().get(3)));
    }
}
