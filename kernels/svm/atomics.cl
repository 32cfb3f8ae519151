/* Atomics shared with the host. Word 0 is the atomic, and the other words are the data. */

#define SCOPE memory_scope_all_svm_devices

kernel void draw_tickets(global uint *words, uint2 step, uint draws)
{
    global atomic_uint *counter = (global atomic_uint *)words;
    for (size_t n = get_global_id(0); n < draws; n += get_global_size(0)) {
        uint ticket = 1 + atomic_fetch_add_explicit(counter, 1, memory_order_relaxed, SCOPE);
        words[ticket] = transformed(words[ticket], step);
        /* Gives the host time to join in. */
        for (uint looks = 0; n == 0 && looks < 1 << 24; looks++)
            if (atomic_load_explicit(counter, memory_order_relaxed, SCOPE) != ticket)
                break;
    }
}

/* Odd turns are the kernel's. It gives up after `patience` looks in all. */
kernel void take_turns(global uint *words, uint2 step, uint count, uint turns, uint patience)
{
    global atomic_uint *turn = (global atomic_uint *)words;
    for (; patience > 0; patience--) {
        uint seen = atomic_load_explicit(turn, memory_order_acquire, SCOPE);
        if (seen >= turns)
            return;
        if (seen % 2 == 0)
            continue;
        for (uint n = 1; n < count; n++)
            words[n] = transformed(words[n], step);
        atomic_store_explicit(turn, seen + 1, memory_order_release, SCOPE);
    }
}
