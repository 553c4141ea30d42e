// Matrices are square and in column order, as in kernels.jl.

kernel void saxpy(global float *y, global const float *x) {
    size_t i = get_global_id(0);
    y[i] += 2.0f * x[i];
}

kernel void stencil(global float *out, global const float *a) {
    size_t i = get_global_id(0), j = get_global_id(1), n = get_global_size(0);
    if (0 < i && i < n - 1 && 0 < j && j < n - 1)
        out[i + j * n] = 0.25f * (a[i - 1 + j * n] + a[i + 1 + j * n] + a[i + (j - 1) * n] + a[i + (j + 1) * n]);
}

kernel void reduction(global float *sums, global const float *x) {
    local float partial[256];
    size_t t = get_local_id(0);
    partial[t] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t width = 128; width > 0; width >>= 1) {
        if (t < width)
            partial[t] += partial[t + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        sums[get_group_id(0)] = partial[0];
}

kernel void matmul(global float *c, global const float *a, global const float *b) {
    local float left[16][16], right[16][16];
    size_t i = get_global_id(0), j = get_global_id(1), x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
    float total = 0.0f;
    for (size_t start = 0; start < n; start += 16) {
        left[y][x] = a[i + (start + y) * n];
        right[y][x] = b[start + x + j * n];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            total += left[k][x] * right[y][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[i + j * n] = total;
}
