//| size: [2]
//| args: [[1, 2, 3], true]
//| expect: {"0": [-1, -2, -3]}
class Kernels {
    static void fill(IntArray a, boolean negate) {
        if (negate) {
            for (@Parallel int i = 0; i < a.getSize(); i++) a.set(i, -a.get(i));
        } else {
            for (@Parallel int i = 0; i < a.getSize(); i++) a.set(i, 0);
        }
    }
}
