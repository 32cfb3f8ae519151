/*
 * Parents whose families apply steps 0, 1, 2... to every word, each step once and in that order.
 * Steps do not commute, so one that is missing, doubled or early changes the result.
 * The constants and `struct tally` are those of cases/device_enqueue/family.h.
 */
#define WORDS 240
#define GROUP 16

struct tally {
    uint accepted, refused;
    uint failed_line;
    uint answers[3];
    ulong durations[2];
};

#define FAMILY global uint *words, global const uint2 *steps, global struct tally *tally
#define PASS_FAMILY words, steps, tally
#define REQUIRE(condition) ((condition) ? 0 : atomic_xchg(&tally->failed_line, __LINE__))
#define COUNT(result) atomic_inc((result) == CLK_SUCCESS ? &tally->accepted : &tally->refused)
#define ENQUEUE_ON(queue, flag, ...)                                                               \
    COUNT(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_##flag, __VA_ARGS__))
#define ENQUEUE(...) ENQUEUE_ON(get_default_queue(), __VA_ARGS__)
#define ALL ndrange_1D(WORDS)

void apply(global uint *words, uint2 step)
{
    words[get_global_id(0)] = transformed(words[get_global_id(0)], step);
}

/* Lingers between its read and its write, so that anything that starts too early is undone. */
void apply_slowly(global uint *words, uint2 step)
{
    uint word = ((volatile global uint *)words)[get_global_id(0)];
    for (volatile uint i = 0; i < 4000; i++)
        ;
    words[get_global_id(0)] = transformed(word, step);
}

/* Blocks and captures */

kernel void block_literal(FAMILY)
{
    ENQUEUE(NO_WAIT, ALL, ^{
      apply(words, steps[0]);
    });
}

kernel void block_variable(FAMILY)
{
    void (^const block)(void) = ^{
      apply(words, steps[0]);
    };
    ENQUEUE(NO_WAIT, ALL, block);
}

global uint *global saved_words;
global uint2 saved_step;

kernel void block_without_captures(FAMILY)
{
    saved_words = words;
    saved_step = steps[0];
    ENQUEUE(WAIT_KERNEL, ALL, ^{
      apply(saved_words, saved_step);
    });
}

kernel void called(global uint *words, uint2 step)
{
    apply(words, step);
}

kernel void block_calls_kernel(FAMILY)
{
    ENQUEUE(NO_WAIT, ALL, ^{
      called(words, steps[0]);
    });
}

struct mixed {
    uchar small;
    ulong wide;
    ushort several[3];
};

kernel void captures(FAMILY)
{
    uint seed = steps[1].x;
    char c = (char)seed;
    ulong wide = upsample(seed, ~seed);
    short s = (short)(seed >> 8);
    float f = seed & 0xffff;
    uint16 vector = seed + (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    struct mixed m = {(uchar)seed, wide, {1, (ushort)seed, 3}};
    uint2 step = steps[0];
    ENQUEUE(NO_WAIT, ALL, ^{
      uint again = steps[1].x;
      REQUIRE(c == (char)again && s == (short)(again >> 8));
      REQUIRE(wide == upsample(again, ~again));
      REQUIRE(f == (again & 0xffff));
      REQUIRE(vector.s0 == again && vector.s7 == again + 7 && vector.sf == again + 15);
      REQUIRE(m.small == (uchar)again && m.wide == wide);
      REQUIRE(m.several[1] == (ushort)again && m.several[2] == 3);
      apply(words, step);
    });
}

kernel void captures_in_loop(FAMILY)
{
    for (global uint *slice = words; slice < words + WORDS; slice += GROUP)
        ENQUEUE(WAIT_KERNEL, ndrange_1D(GROUP), ^{
          apply(slice, steps[0]);
        });
}

kernel void child_per_item(FAMILY)
{
    size_t share = WORDS / get_global_size(0);
    global uint *slice = words + get_global_id(0) * share;
    ENQUEUE(NO_WAIT, ndrange_1D(share), ^{
      apply(slice, steps[0]);
    });
}

/* The array is too large for registers, so the child needs storage that its parent does not. */
void apply_through_array(global uint *words, uint2 step)
{
    volatile uint kept[256];
    uint word = words[get_global_id(0)], chosen = step.x % 256;
    for (uint i = 0; i < 256; i++)
        kept[i] = word + i;
    words[get_global_id(0)] = transformed(kept[chosen] - chosen, step);
}

kernel void private_array(FAMILY)
{
    ENQUEUE(NO_WAIT, ALL, ^{
      apply_through_array(words, steps[0]);
    });
}

/* Ranges */

struct shape {
    uint dimensions;
    uint has_local, has_offset;
    uint global_size[3], local_size[3], offset[3];
};

void visit(FAMILY, global const struct shape *shape)
{
    size_t n = 0;
    REQUIRE(get_work_dim() == shape->dimensions);
    for (int d = 2; d >= 0; d--) {
        REQUIRE(get_global_size(d) == shape->global_size[d]);
        REQUIRE(get_global_offset(d) == shape->offset[d]);
        REQUIRE(!shape->has_local || get_local_size(d) == shape->local_size[d]);
        n = n * shape->global_size[d] + get_global_id(d) - shape->offset[d];
    }
    REQUIRE(n < WORDS);
    if (n < WORDS)
        words[n] = transformed(words[n], steps[0]);
}

kernel void range(FAMILY, global const struct shape *shape)
{
    size_t g[3], l[3], o[3];
    for (int d = 0; d < 3; d++) {
        g[d] = shape->global_size[d];
        l[d] = shape->local_size[d];
        o[d] = shape->offset[d];
    }
    ndrange_t range;
    switch (shape->dimensions * 10 + shape->has_local + shape->has_offset) {
    case 10:
        range = ndrange_1D(g[0]);
        break;
    case 11:
        range = ndrange_1D(g[0], l[0]);
        break;
    case 12:
        range = ndrange_1D(o[0], g[0], l[0]);
        break;
    case 20:
        range = ndrange_2D(g);
        break;
    case 21:
        range = ndrange_2D(g, l);
        break;
    case 22:
        range = ndrange_2D(o, g, l);
        break;
    case 30:
        range = ndrange_3D(g);
        break;
    case 31:
        range = ndrange_3D(g, l);
        break;
    default:
        range = ndrange_3D(o, g, l);
        break;
    }
    ENQUEUE(NO_WAIT, range, ^{
      visit(PASS_FAMILY, shape);
    });
}

/* Local arguments: the words go through one area, and the other is filled to its very end. */

#define WIDE 37

void through_local(global uint *words, uint2 step, local uint *narrow, local uint *wide)
{
    size_t me = get_local_id(0), mirror = GROUP - 1 - me;
    narrow[mirror] = words[get_global_id(0) - me + mirror];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint i = 0; i < WIDE; i++)
        wide[mirror * WIDE + i] = step.y + mirror;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint addend = wide[me * WIDE] + wide[me * WIDE + WIDE - 1] - step.y - 2 * me;
    words[get_global_id(0)] = transformed(narrow[me], (uint2)(step.x, addend));
}

kernel void local_arguments(FAMILY)
{
    uint narrow_size = GROUP * sizeof(uint), wide_size = WIDE * narrow_size;
    clk_event_t first;
    ENQUEUE(
        NO_WAIT, ndrange_1D(WORDS, GROUP), 0, NULL, &first,
        ^(local void *a, local void *b) {
          through_local(words, steps[0], a, b);
        },
        narrow_size, wide_size);
    ENQUEUE(
        NO_WAIT, ndrange_1D(WORDS, GROUP), 1, &first, NULL,
        ^(local void *a, local void *b) {
          through_local(words, steps[1], b, a);
        },
        wide_size, narrow_size);
    release_event(first);
}

kernel void local_arguments_without_events(FAMILY)
{
    uint narrow_size = GROUP * sizeof(uint);
    ENQUEUE(
        NO_WAIT, ndrange_1D(WORDS, GROUP),
        ^(local void *a, local void *b) {
          through_local(words, steps[0], a, b);
        },
        narrow_size, WIDE * narrow_size);
}

/* Wait flags. The child is enqueued before the parent has done any of its own work. */

kernel void wait_kernel(FAMILY)
{
    if (get_global_id(0) == 0)
        ENQUEUE(WAIT_KERNEL, ALL, ^{
          apply(words, steps[1]);
        });
    apply_slowly(words, steps[0]);
}

kernel void wait_work_group(FAMILY)
{
    global uint *slice = words + get_group_id(0) * GROUP;
    if (get_local_id(0) == 0)
        ENQUEUE(WAIT_WORK_GROUP, ndrange_1D(GROUP), ^{
          apply(slice, steps[1]);
        });
    apply_slowly(words, steps[0]);
}

kernel void no_wait(FAMILY)
{
    if (get_global_id(0) == 0)
        ENQUEUE(NO_WAIT, ndrange_1D(WORDS - GROUP), ^{
          apply_slowly(words + GROUP, steps[0]);
        });
    apply_slowly(words, steps[0]);
}

/* Nesting */

#define GENERATION(name, n, next)                                                                  \
    void name(FAMILY)                                                                              \
    {                                                                                              \
        if (get_global_id(0) == 0)                                                                 \
            ENQUEUE(WAIT_KERNEL, ALL, ^{                                                           \
              next;                                                                                \
            });                                                                                    \
        apply_slowly(words, steps[n]);                                                             \
    }
GENERATION(third_generation, 2, apply_slowly(words, steps[3]))
GENERATION(second_generation, 1, third_generation(PASS_FAMILY))
GENERATION(first_generation, 0, second_generation(PASS_FAMILY))

kernel void nested_chain(FAMILY)
{
    ENQUEUE(NO_WAIT, ALL, ^{
      first_generation(PASS_FAMILY);
    });
}

void spawn_leaves(FAMILY)
{
    global uint *slice = words + get_global_id(0) * GROUP;
    ENQUEUE(NO_WAIT, ndrange_1D(GROUP), ^{
      apply_slowly(slice, steps[0]);
    });
}

kernel void nested_tree(FAMILY)
{
    global uint *third = words + get_global_id(0) * (WORDS / 3);
    ENQUEUE(NO_WAIT, ndrange_1D(WORDS / 3 / GROUP), ^{
      spawn_leaves(third, steps, tally);
    });
}

/* Events and markers */

void chain(FAMILY, queue_t even, queue_t odd)
{
    clk_event_t previous, next;
    ENQUEUE_ON(even, NO_WAIT, ALL, 0, NULL, &previous, ^{
      apply_slowly(words, steps[0]);
    });
    for (int n = 1; n < 4; n++) {
        queue_t queue = even;
        if (n % 2)
            queue = odd;
        ENQUEUE_ON(queue, NO_WAIT, ALL, 1, &previous, &next, ^{
          apply_slowly(words, steps[n]);
        });
        release_event(previous);
        previous = next;
    }
    release_event(previous);
}

kernel void event_chain(FAMILY)
{
    chain(PASS_FAMILY, get_default_queue(), get_default_queue());
}

/* Three children share step 0. One of them, chosen by the seed, is slow. */
void enqueue_thirds(FAMILY, clk_event_t done[3])
{
    for (uint n = 0; n < 3; n++) {
        global uint *third = words + n * (WORDS / 3);
        bool slow = n == steps[0].x % 3;
        ENQUEUE(NO_WAIT, ndrange_1D(WORDS / 3), 0, NULL, &done[n], ^{
          if (slow)
              apply_slowly(third, steps[0]);
          else
              apply(third, steps[0]);
        });
    }
}

kernel void event_list(FAMILY)
{
    clk_event_t done[3];
    enqueue_thirds(PASS_FAMILY, done);
    ENQUEUE(NO_WAIT, ALL, 3, done, NULL, ^{
      apply(words, steps[1]);
    });
    for (int n = 0; n < 3; n++)
        release_event(done[n]);
}

kernel void marker(FAMILY)
{
    clk_event_t done[3], marked;
    enqueue_thirds(PASS_FAMILY, done);
    COUNT(enqueue_marker(get_default_queue(), 3, done, &marked));
    ENQUEUE(NO_WAIT, ALL, 1, &marked, NULL, ^{
      apply(words, steps[1]);
    });
    for (int n = 0; n < 3; n++)
        release_event(done[n]);
    release_event(marked);
}

kernel void event_covers_descendants(FAMILY)
{
    clk_event_t done;
    ENQUEUE(NO_WAIT, ALL, 0, NULL, &done, ^{
      first_generation(PASS_FAMILY);
    });
    ENQUEUE(NO_WAIT, ALL, 1, &done, NULL, ^{
      apply(words, steps[4]);
    });
    release_event(done);
}

/* The held child is enqueued first, and a later child of the same parent lets it go. */
kernel void user_event(FAMILY)
{
    clk_event_t gate = create_user_event(), done;
    REQUIRE(is_valid_event(gate));
    ENQUEUE(NO_WAIT, ALL, 1, &gate, NULL, ^{
      apply(words, steps[1]);
    });
    ENQUEUE(NO_WAIT, ALL, 0, NULL, &done, ^{
      apply_slowly(words, steps[0]);
    });
    ENQUEUE(NO_WAIT, ndrange_1D(1), 1, &done, NULL, ^{
      set_user_event_status(gate, CL_COMPLETE);
      release_event(gate);
    });
    release_event(done);
}

kernel void event_retained(FAMILY)
{
    clk_event_t done;
    ENQUEUE(NO_WAIT, ALL, 0, NULL, &done, ^{
      apply_slowly(words, steps[0]);
    });
    REQUIRE(is_valid_event(done));
    retain_event(done);
    release_event(done);
    REQUIRE(is_valid_event(done));
    ENQUEUE(NO_WAIT, ALL, 1, &done, NULL, ^{
      apply(words, steps[1]);
    });
    release_event(done);
}

kernel void event_passed_down(FAMILY)
{
    clk_event_t done;
    ENQUEUE(NO_WAIT, ALL, 0, NULL, &done, ^{
      apply_slowly(words, steps[0]);
    });
    ENQUEUE(NO_WAIT, ndrange_1D(1), 1, &done, NULL, ^{
      clk_event_t kept = done;
      ENQUEUE(NO_WAIT, ALL, 1, &kept, NULL, ^{
        apply(words, steps[1]);
      });
      release_event(kept);
    });
}

kernel void event_already_set(FAMILY)
{
    clk_event_t list[2];
    list[0] = create_user_event();
    set_user_event_status(list[0], CL_COMPLETE);
    ENQUEUE(NO_WAIT, ALL, 0, NULL, &list[1], ^{
      apply_slowly(words, steps[0]);
    });
    ENQUEUE(NO_WAIT, ALL, 2, list, NULL, ^{
      apply(words, steps[1]);
    });
    release_event(list[0]);
    release_event(list[1]);
}

kernel void failed_child(FAMILY)
{
    clk_event_t gate = create_user_event();
    ENQUEUE(NO_WAIT, ALL, 1, &gate, NULL, ^{
      atomic_inc(&tally->answers[0]);
    });
    set_user_event_status(gate, -1);
    release_event(gate);
    apply(words, steps[0]);
}

/* Queues */

kernel void two_queues(FAMILY, queue_t first, queue_t second)
{
    chain(PASS_FAMILY, first, second);
}

kernel void no_default_queue(FAMILY)
{
    if (get_global_id(0) == 0)
        tally->answers[0] =
            CLK_SUCCESS ==
            enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{
              tally->answers[1] = 1;
            });
    apply(words, steps[0]);
}

kernel void queue_argument(FAMILY, queue_t queue)
{
    ENQUEUE_ON(queue, NO_WAIT, ndrange_1D(1), ^{
      ENQUEUE_ON(queue, NO_WAIT, ALL, ^{
        apply(words, steps[0]);
      });
    });
}

/* Profiling and queries */

kernel void profiled(FAMILY)
{
    clk_event_t done;
    ENQUEUE(NO_WAIT, ALL, 0, NULL, &done, ^{
      first_generation(PASS_FAMILY);
    });
    capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, tally->durations);
    release_event(done);
}

kernel void block_queries(FAMILY)
{
    void (^const block)(void) = ^{
      REQUIRE(get_local_size(0) == get_global_size(0));
      for (size_t n = get_global_id(0); n < WORDS; n += get_global_size(0))
          words[n] = transformed(words[n], steps[0]);
    };
    uint largest = get_kernel_work_group_size(block);
    tally->answers[0] = largest;
    tally->answers[1] = get_kernel_preferred_work_group_size_multiple(block);
    size_t size = min(largest, tally->answers[2]);
    ENQUEUE(NO_WAIT, ndrange_1D(size, size), block);
}

/* Refusals. The refused block would spoil the words; the accepted one follows. */

kernel void refused(FAMILY, uint fault)
{
    queue_t queue = get_default_queue();
    clk_event_t event;
    int result;
    if (fault == 0)
        result = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ALL, 1, NULL, NULL, ^{
          apply(words, steps[1]);
        });
    else if (fault == 1)
        result = enqueue_kernel(
            queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ALL,
            ^(local void *unused) {
              apply(words, steps[1]);
            },
            0u);
    else
        result = enqueue_marker(queue, 0, NULL, &event);
    tally->answers[0] = result == CLK_SUCCESS;
    tally->answers[1] = result == CLK_ENQUEUE_FAILURE;
    tally->answers[2] = result;
    ENQUEUE(NO_WAIT, ALL, ^{
      apply(words, steps[0]);
    });
}
