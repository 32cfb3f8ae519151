/* A faulty clone may have a null buffer, and a page fault can stall the whole GPU. */

kernel void apply(global const uint *in, global uint *out, uint2 transform)
{
    if (in && out)
        out[get_global_id(0)] = transformed(in[get_global_id(0)], transform);
}

typedef struct {
    uint words[13];
} record;

/* Writes the bytes of its arguments, in order. */
kernel void echo(global uint *out, uint16 vector, record fields, uint2 pair, float real, uint word,
                 ushort two_bytes, uchar low, uchar high)
{
    if (!out)
        return;
    vstore16(vector, 0, out);
    for (int i = 0; i < 13; i++)
        out[16 + i] = fields.words[i];
    vstore2(pair, 0, out + 29);
    out[31] = as_uint(real);
    out[32] = word;
    out[33] = two_bytes | low << 16 | (uint)high << 24;
}

/* If either area is smaller than `count` words, the two overlap. */
kernel void through_local(global uint *words, uint count, local volatile uint *first,
                          local volatile uint *second, uint2 transform)
{
    if (!words)
        return;
    for (uint i = 0; i < count; i++) {
        first[i] = words[i] * transform.x;
        second[i] = transform.y;
    }
    for (uint i = 0; i < count; i++)
        words[i] = first[i] + second[i];
}

typedef struct {
    global uint *in, *out;
} links;

kernel void follow(global const links *root, uint2 transform)
{
    if (root)
        root->out[get_global_id(0)] = transformed(root->in[get_global_id(0)], transform);
}
