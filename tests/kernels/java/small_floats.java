//| size: [2]
//| args: [[1, 56, -4, 127], [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]]
//| expect: {"1": [[0.001953125, 1.0, -384.0, "nan"], [1.52587890625e-05, 0.5, "-inf", "nan"], [1.0078125, 1.4375, 1.96875, 1.9921875]]}
class Kernels {
    static void decode(ByteArray in, float[][] out) {
        for (@Parallel int i = 0; i < in.getSize(); i++) {
            out[0][i] = FP8.e4m3ToFloat(in.get(i));
            out[1][i] = FP8.e5m2ToFloat(in.get(i));
            out[2][i] = BFloat16.bf16ToFloat((short) (0x3f80 + (in.get(i) & 0x7f)));
        }
    }
}
