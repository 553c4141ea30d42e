//| size: [6]
//| local: [3]
//| args: [null, [1, 2, 3, 4, 5, 6]]
//| expect: {"1": [3, 2, 1, 6, 5, 4]}
class Kernels {
    static void reverse(KernelContext context, long[] data) {
        long[] tile = context.allocateLongLocalArray(context.localGroupSizeX);
        tile[context.localIdx] = data[context.globalIdx];
        context.localBarrier();
        data[context.globalIdx] = tile[tile.length - 1 - context.localIdx];
    }
}
