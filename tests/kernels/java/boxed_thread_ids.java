//| size: [4, 2]
//| local: [2, 1]
//| args: [null, [0, 0, 0, 0, 0, 0, 0, 0], 100]
//| expect: {"1": [2, 3, 102, 103, 1002, 1003, 1102, 1103]}
class Kernels {
    static Integer flat(KernelContext context) {
        return context.globalIdy * context.globalGroupSizeX + context.globalIdx;
    }

    static void places(KernelContext context, IntArray out, Integer scale) {
        var id = flat(context);
        Integer group = context.groupIdy * 10 + context.groupIdx, lane = context.localIdx;
        out.set(id, scale * group + lane + context.localGroupSizeX * context.localGroupSizeZ);
    }
}
