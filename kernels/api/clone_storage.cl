/* Arguments of every small size, and some larger ones, as in cases/api/clone_kernel_storage.c. */
#define SIZES(X)                                                                                   \
    X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17)   \
    X(20) X(24) X(33) X(48) X(96)

#define TYPE(size) struct bytes_##size { uchar at[size]; };
#define PARAMETER(size) , struct bytes_##size of_##size
#define ECHO(size) for (int i = 0; i < size; i++) *out++ = of_##size.at[i];

SIZES(TYPE)

/* Both kernels allow for a null buffer, as those of clone.cl do. */
kernel void echo_sizes(global uchar *out SIZES(PARAMETER))
{
    if (!out)
        return;
    SIZES(ECHO);
}

constant uint odd_strides[] = {3, 5, 7, 11};

/* Each work-item's words pass through storage that the driver provides, and no argument names. */
kernel void through_own_storage(global uint *words, uint2 step)
{
    volatile uint kept[256];
    local volatile uint addend;
    if (!words)
        return;
    global uint *mine = words + get_global_id(0) * 256;
    uint stride = odd_strides[step.x / 2 % 4];
    if (get_local_id(0) == 0)
        addend = step.y;
    for (uint i = 0; i < 256; i++)
        kept[i * stride % 256] = mine[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < 256; i++)
        mine[i] = transformed(kept[i * stride % 256], (uint2)(step.x, addend));
}
