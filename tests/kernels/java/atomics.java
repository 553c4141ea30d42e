//| size: [6]
//| args: [null, [2, 0, 2, 2, 1, 0], [0, 0, 0], [1]]
//| expect: {"2": [2, 1, 3], "3": [4.5]}
class Kernels {
    static void count(KernelContext context, IntArray keys, IntArray counts, DoubleArray total) {
        int key = keys.get(context.globalIdx);
        context.atomicAdd(counts, key, 1);
        context.atomicAdd(total, 0, key / 2.0);
    }
}
