/* Reports the word behind each pointer, or 0 for a null one. No word of a pattern is 0. */
kernel void look(global const uint *first, constant uint *second, global uint *seen)
{
    seen[0] = first ? *first : 0;
    seen[1] = second ? *second : 0;
}

typedef struct {
    global uint *word;
} entry;

kernel void transform_listed(global const entry *table, uint2 step, uint count)
{
    for (size_t n = get_global_id(0); n < count; n += get_global_size(0))
        *table[n].word = transformed(*table[n].word, step);
}
