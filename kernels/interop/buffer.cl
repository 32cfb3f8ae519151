/* Launches are whole work-groups, so each kernel is told how many of its items count. */

kernel void fill(uint count, global uint *words, ulong first, uint position, uint4 pattern,
                 uint2 mask)
{
    uint i = get_global_id(0);
    if (i < count)
        words[first + i] = masked(pattern_word(pattern, position + i), mask);
}

kernel void transform(uint count, global uint *words, ulong first, uint2 how)
{
    uint i = get_global_id(0);
    if (i < count)
        words[first + i] = transformed(words[first + i], how);
}

kernel void gather(uint count, global const uint *words, ulong first, global uint *staging)
{
    uint i = get_global_id(0);
    if (i < count)
        staging[i] = words[first + i];
}

/* One link of a stall. Each starts from the last one's result, so none can be skipped. */
kernel void spin(global uint *state, uint spins)
{
    uint x = *state;
    for (uint i = 0; i < spins; i++)
        x = (x ^ x >> 13) * 0x9e3779b1u + i;
    *state = x;
}
