//| size: [2]
//| args: [[[1, 2, 3, 4], [10, 20, 30, 40]], [1, 1, 2, 2], [[0, 0, 0, 0], [0, 0, 0, 0]]]
//| expect: {"2": [[1.0, 5, 1.5, 2], [12, 11, 5, 22]]}
class Kernels {
    static void twice(Float4 v) { v.setX(v.getX() * 2); }

    static void blend(VectorFloat4 in, Float4 bias, VectorFloat4 out) {
        for (@Parallel int i = 0; i < out.getLength(); i++) {
            Float4 sum = new Float4();
            for (int k = 0; k <= i; k++) {
                sum = Float4.add(sum, in.get(k));
                twice(sum);
            }
            Float4 same = sum;
            same.set(i + 1, Float4.dot(bias, bias));
            out.set(i, Float4.mult(sum, 0.5f));
        }
    }
}
