// Eight-bit floats. E4M3 has no infinity, and one NaN of each sign.
final class FP8 {
    static final float E4M3_MAX = 448, E5M2_MAX = 57344;

    private static float decode(byte bits, int fractionBits, int bias) {
        int exponent = (bits & 0x7f) >> fractionBits, one = 1 << fractionBits;
        int significand = bits & one - 1 | (exponent > 0 ? one : 0);
        float unit = Float.intBitsToFloat(Math.max(exponent, 1) - bias - fractionBits + 127 << 23);
        return bits < 0 ? -(significand * unit) : significand * unit;
    }
    static float e4m3ToFloat(byte bits) { return (bits & 0x7f) == 0x7f ? Float.NaN : decode(bits, 3, 7); }
    static float e5m2ToFloat(byte bits) {
        int size = bits & 0x7f;
        return size > 0x7c ? Float.NaN : decode(bits, 2, 15) * (size == 0x7c ? Float.POSITIVE_INFINITY : 1);
    }
}
