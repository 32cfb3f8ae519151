kernel void fill(global uint *words, ulong first, uint position, uint4 pattern)
{
    words[first + get_global_id(0)] = pattern_word(pattern, position + (uint)get_global_id(0));
}

kernel void transform(global uint *words, ulong first, uint2 how)
{
    size_t at = first + get_global_id(0);
    words[at] = transformed(words[at], how);
}

kernel void gather(global const uint *words, ulong first, global uint *staging)
{
    staging[get_global_id(0)] = words[first + get_global_id(0)];
}

/* One link of a stall. Each starts from the last one's result, so none can be skipped. */
kernel void spin(global uint *state, uint spins)
{
    uint x = *state;
    for (uint i = 0; i < spins; i++)
        x = (x ^ x >> 13) * 0x9e3779b1u + i;
    *state = x;
}
