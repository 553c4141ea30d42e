//| constants: {"width": 3, "Kernels.HEIGHT": 10, "depth": 2}
//| size: [2]
//| args: [[0, 0], 2]
//| expect: {"0": [6, 16]}
class Kernels {
    static int width = 1;
    static final int HEIGHT = Integer.getInteger("height");

    void fill(IntArray out, int depth) {
        for (@Parallel int i = 0; i < out.getSize(); i++) {
            int[] scratch = new int[depth * width];
            out.set(i, scratch.length + HEIGHT * i);
        }
    }
}
