//| size: [3]
//| args: [[4, -1, 2, 0, 9], [0, 0, 0, 0, 0], [1]]
//| expect: {"1": [0, 1, 1, 1, 0], "2": [4]}
class Kernels {
    static void compact(IntArray in, IntArray marks, AtomicInteger count) {
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            if (in.get(i) > 0) marks.set(count.getAndIncrement(), 1);
        }
    }
}
