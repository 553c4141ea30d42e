// The upper half of a `float`.
final class BFloat16 {
    static final float BF16_MAX = 0x1.fep127f;
    static float bf16ToFloat(short bits) { return Float.intBitsToFloat(bits << 16); }
}
