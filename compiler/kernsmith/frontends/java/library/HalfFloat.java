@Scalar("f16")
final class HalfFloat {
    @Primitive("to_half") HalfFloat(float value) {}
    @Primitive("reinterpret") HalfFloat(short bits) {}
    @Primitive("to_float") native float getFloat32();
    @Primitive("reinterpret") native short getHalfFloatValue();

$for(add +, sub -, mult *, div /){
    static HalfFloat $X(HalfFloat a, HalfFloat b) { return new HalfFloat(a.getFloat32() $Y b.getFloat32()); }
}$
}
