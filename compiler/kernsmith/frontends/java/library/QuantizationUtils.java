final class QuantizationUtils {
    static int dp4a(Int8Array a, long fromA, Int8Array b, long fromB, int sum) {
        return dp4a(a, fromA, b.data(), fromB, sum);
    }
    static int dp4a(Int8Array a, long fromA, byte[] b, long fromB, int sum) {
        if (fromA + 4 > a.getSize() || fromB + 4 > b.length) throw new IllegalArgumentException();
        return sum $for(0, 1, 2, 3){ + a.get((int) fromA + $X) * b[(int) fromB + $X] }$;
    }
    static int dp4a_packed(int a, int b, int sum) {
        return sum $for(0, 8, 16, 24){ + (byte) (a >> $X) * (byte) (b >> $X) }$;
    }
    static float dequantizeFusedResult(int product, float first, float second) { return product * first * second; }
}
