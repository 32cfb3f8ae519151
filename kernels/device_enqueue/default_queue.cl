/* Apart from families.cl, because comparing queues is rare enough to break a compiler. */

/* Step `found` if there is a default queue, else step `missing`. */
kernel void default_exists(global uint *words, uint2 missing, uint2 found)
{
    uint2 step = get_default_queue() == CLK_NULL_QUEUE ? missing : found;
    words[get_global_id(0)] = transformed(words[get_global_id(0)], step);
}
