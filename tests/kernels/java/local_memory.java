//| size: [8]
//| local: [4]
//| args: [null, [1, 2, 3, 4, 5, 6, 7, 8], [0, 0]]
//| expect: {"2": [10.0, 26.0]}
class Kernels {
    static final int GROUP = 4;

    static void halve(KernelContext context, float[] values, int lane, int half) {
        context.localBarrier();
        if (lane < half) values[lane] += values[lane + half];
    }

    static void sums(KernelContext context, FloatArray in, FloatArray out) {
        float[] partial = context.allocateFloatLocalArray(GROUP);
        partial[context.localIdx] = in.get(context.globalIdx);
        for (int half = GROUP / 2; half > 0; half >>= 1) halve(context, partial, context.localIdx, half);
        if (context.localIdx == 0) out.set(context.groupIdx, partial[0]);
    }
}
