import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;

public class Reverse {
    /** Reverses each run of eight elements. */
    public static void reverse(KernelContext context, FloatArray data) {
        float[] tile = context.allocateFloatLocalArray(8);
        tile[context.localIdx] = data.get(context.globalIdx);
        context.localBarrier();
        data.set(context.globalIdx, tile[7 - context.localIdx]);
    }
}
