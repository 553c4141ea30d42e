//| size: [2, 2]
//| args: [[[1, 2], [3, 4], [5, 1]], [[[9, 9, 9], [9, 9, 9]], [[9, 9, 9], [9, 9, 9]], [[9, 9, 9], [9, 9, 9]]]]
//| expect: {"1": [[[-56, 0, 0], [0, 0, 2]], [[0, 0, 3], [0, 0, 4]], [[0, 0, 5], [-56, 2, 1]]]}
class Kernels {
    static void tint(ImageFloat in, ImageByte3 out) {
        for (@Parallel int y = 0; y < in.Y(); y++) {
            for (@Parallel int x = 0; x < in.X(); x++) {
                Byte3 pixel = null;
                switch ((int) in.get(x, y)) {
                    case 1: pixel = new Byte3((byte) 200, (byte) x, (byte) y); break;
                    default: pixel = new Byte3(); pixel.setZ((byte) in.get(y * in.X() + x));
                }
                out.set(x, y, pixel);
            }
        }
    }
}
