//| size: [3]
//| args: [[[1, 2, 3], [4, 5, 6]], [[[0, 0], [0, 0], [0, 0]], [[1, 0], [0, 1], [10, 100]]], [[0, 0], [0, 0]]]
//| expect: {"2": [[31, 302], [64, 605]]}
class Kernels {
    static void multiply(Matrix2DInt a, Matrix3DInt b, Matrix2DInt c) {
        for (@Parallel int i = 0; i < c.getNumRows(); i++) {
            for (@Parallel int j = 0; j < c.getNumColumns(); j++) {
                int sum = 0;
                for (int k = 0; k < a.getNumColumns(); k++) sum += a.get(i, k) * b.get(1, k, j);
                c.set(i, j, sum);
            }
        }
    }
}
