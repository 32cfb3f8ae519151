/* The words of shared/data/pattern.h. A `struct pattern` is passed as a uint4. */
uint pattern_word(uint4 pattern, uint index)
{
    uint x = ((index + pattern.x) * 2u + 1u) * 0x85ebca6bu;
    x ^= x >> 16 & ~1u;
    return x * 0xc2b2ae35u * pattern.y + pattern.z;
}

/* A `struct transform` is passed as a uint2. */
uint transformed(uint word, uint2 transform)
{
    return word * transform.x + transform.y;
}

/* A `struct word_mask` is passed as a uint2. */
uint masked(uint word, uint2 mask)
{
    return (word & mask.x) | mask.y;
}
