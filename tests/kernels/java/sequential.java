//| kernel: "scan"
//| size: [4, 2]
//| args: [[1, 2, 3, 4]]
//| expect: {"0": [1, 3, 6, 10]}
//| warnings: ["sequential-kernel"]
class Kernels {
    static void scan(IntArray a) {
        for (int i = 1; i < a.getSize(); i++) a.set(i, a.get(i) + a.get(i - 1));
    }
}
