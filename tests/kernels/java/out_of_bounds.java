//| options: {"bounds_checks": true}
//| size: [2]
//| args: [[1, 2], [0, 0]]
//| fault: "out-of-bounds"
class Kernels {
    static void shift(IntArray in, IntArray out) {
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            out.set(i, in.get(i + 1));  // HERE
        }
    }
}
