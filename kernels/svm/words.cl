/* OpenCL C 1.2, so that every device with SVM builds it. */

/* One range serves every count: some drivers compile a kernel again for each range. */
#define FOR_EACH(n, count) for (size_t n = get_global_id(0); n < (count); n += get_global_size(0))

kernel void transform(global uint *words, uint2 step, uint count)
{
    FOR_EACH (n, count)
        words[n] = transformed(words[n], step);
}

kernel void transform_from(global uint *target, uint2 step, uint count, constant uint *source)
{
    FOR_EACH (n, count)
        target[n] = transformed(source[n], step);
}

kernel void transform_repeatedly(volatile global uint *words, uint2 step, uint count, uint passes)
{
    for (uint pass = 0; pass < passes; pass++)
        FOR_EACH (n, count)
            words[n] = transformed(words[n], step);
}

/* Leaves the odd bytes to the host. */
kernel void transform_even_bytes(volatile global uchar *bytes, uint2 step, uint count, uint passes)
{
    for (uint pass = 0; pass < passes; pass++)
        FOR_EACH (n, count * 2)
            bytes[2 * n] = (uchar)transformed(bytes[2 * n], step);
}

/*
 * Word 0 counts tickets. Each ticket drawn is the right to transform one of the other words. Each
 * work-item reports, if asked, how often another drew between two draws of its own.
 */
kernel void draw_tickets(global uint *words, uint2 step, uint draws, global uint *overtaken)
{
    uint last = 0, gaps = 0;
    FOR_EACH (n, draws) {
        uint ticket = 1 + atomic_add(words, 1);
        words[ticket] = transformed(words[ticket], step);
        gaps += last != 0 && ticket != last + 1;
        last = ticket;
    }
    if (overtaken)
        overtaken[get_global_id(0)] = gaps;
}

/* As in cases/svm/pointers.c. */
struct node {
    global struct node *next;
    uint value;
};

/* Marks each node with its place in the list, and reverses the list for the host to follow. */
kernel void walk_and_reverse(global struct node *node, uint2 step, uint limit)
{
    global struct node *previous = 0;
    for (uint place = 0; node && place < limit; place++) {
        global struct node *next = node->next;
        node->value = transformed(node->value, step) + 2 * place;
        node->next = previous;
        previous = node;
        node = next;
    }
}
