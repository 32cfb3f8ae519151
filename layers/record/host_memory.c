#include "layers/record/host_memory.h"

#include <string.h>
#include <sys/param.h>

#include "layers/record/values.h"
#include "shared/list.h"
#include "shared/trace/trace.h"

enum {
    RECENT_PATTERNS = 32,
    SHORTEST_RUN = 16,
    SHORTEST_REPEAT = 256,
    FARTHEST_REPEAT = 32 << 10,
    /* Of OpenCL's largest type. */
    LARGEST_ALIGNMENT = 128,
};

struct region {
    const char *start;
    size_t size;
    variable id;       /* 0 for a block that no call has seen */
    bool is_a_drivers; /* SVM or a mapping */
};

struct words {
    struct pattern pattern;
    uint64_t position;
    struct word_mask mask;
};

static LIST_OF(struct region) regions;
static struct words recent[RECENT_PATTERNS];
static size_t patterns_seen;

variable new_region_variable(const char *stem)
{
    return new_variable(stem, ROLE_OBJECT, "char *%s", NULL);
}

void bind_region(variable id, const void *start, size_t size)
{
    if (start)
        (void)APPEND(regions, ((struct region){start, size, id, true}));
}

void note_block(const void *start, size_t size)
{
    (void)APPEND(regions, ((struct region){start, size}));
}

/* The latest wins, since the allocator gives addresses out again. */
static struct region *find_region(const char *pointer)
{
    for (size_t i = regions.count; i-- > 0;)
        if ((uintptr_t)pointer - (uintptr_t)regions.items[i].start < regions.items[i].size)
            return &regions.items[i];
    return NULL;
}

void forget_region(const void *start)
{
    struct region *region = find_region(start);
    if (region && region->start == start && region->is_a_drivers)
        region->size = 0;
}

variable host_memory_variable(const void *pointer)
{
    const struct region *region = find_region(pointer);
    return region ? region->id : 0;
}

bool host_memory_is_mapped(const void *pointer)
{
    const struct region *region = find_region(pointer);
    return region && region->is_a_drivers;
}

bool print_named_pointer(struct call *call, const void *pointer)
{
    if (!host_memory_variable(pointer))
        return false;
    const struct region *region = find_region(pointer);
    print_variable(call->out, region->id);
    if (pointer != region->start)
        fprintf(call->out, " + %td", (const char *)pointer - region->start);
    return true;
}

void note_pattern(struct pattern pattern, uint64_t position, struct word_mask mask)
{
    recent[patterns_seen++ % RECENT_PATTERNS] = (struct words){pattern, position, mask};
}

void print_pattern(FILE *out, struct pattern pattern, uint64_t position, struct word_mask mask)
{
    fprintf(out, "%cPATTERN(%#x, %#x, %#x", DATA_MARK, pattern.key + (uint32_t)(position / 4),
            pattern.scale, pattern.offset);
    if (mask.keep != UINT32_MAX || mask.set)
        fprintf(out, ", %#x, %#x", ~mask.keep, mask.set);
    fprintf(out, ")%c", DATA_MARK);
}

static size_t matching_bytes(const struct words *words, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = pattern_word(words->pattern, (words->position + at) / 4);
        word = (word & words->mask.keep) | words->mask.set;
        if (memcmp(bytes + at, &word, MIN(sizeof word, size - at)) != 0)
            return at;
    }
    return size;
}

/* How many bytes from the start are the words of one recent pattern, or all zero. */
static size_t find_run(const char *bytes, size_t size, struct words *found)
{
    *found = (struct words){.mask = WHOLE_WORDS};
    size_t longest = matching_bytes(found, bytes, size);
    for (size_t i = 0; i < MIN(patterns_seen, RECENT_PATTERNS) && size >= SHORTEST_RUN; i++) {
        struct words words = recent[i];
        uint64_t index;
        if (matching_bytes(&words, bytes, SHORTEST_RUN) < SHORTEST_RUN &&
            pattern_locate(words.pattern, read_number(&type_uint32_t, bytes), &index))
            words.position = index * 4;
        size_t length = matching_bytes(&words, bytes, size);
        if (length > longest) {
            longest = length;
            *found = words;
        }
    }
    return longest >= MIN(SHORTEST_RUN, size) ? longest : 0;
}

/* How many bytes from `at` on repeat earlier ones, as flat pixels and the rows of a tile do. */
static size_t find_repeat(const char *bytes, size_t at, size_t size, size_t *distance)
{
    size_t window = MIN(at, FARTHEST_REPEAT), length = 0;
    if (size - at < SHORTEST_REPEAT)
        return 0;
    const char *earlier =
        memmem(bytes + at - window, window + SHORTEST_REPEAT - 1, bytes + at, SHORTEST_REPEAT);
    if (!earlier)
        return 0;
    *distance = bytes + at - earlier;
    while (at + length < size && earlier[length] == bytes[at + length])
        length++;
    return length - length % sizeof(uint32_t);
}

/* The search for a repeat is slow, so it is made only now and then. */
static size_t literal_length(const char *bytes, size_t at, size_t size)
{
    struct words run;
    size_t end = at, distance;
    do
        end = MIN(end + sizeof(uint32_t), size);
    while (end < size && !find_run(bytes + end, size - end, &run) &&
           !((end - at) % SHORTEST_REPEAT == 0 && find_repeat(bytes, end, size, &distance)));
    return end - at;
}

static struct call *begin_write(const char *function, const char *target)
{
    struct call *call = statement_begin(KIND_WRITE);
    fprintf(call->out, "%s(", function);
    print_named_pointer(call, target);
    fputs(", ", call->out);
    return call;
}

static void record_contents(const char *bytes, size_t size, bool is_zeroed)
{
    for (size_t at = 0, length, distance; at < size; at += length) {
        struct words words;
        struct call *call;
        size_t run = find_run(bytes + at, size - at, &words);
        /* A large pixel is a short run of the pattern that it was taken from. */
        length = run < SHORTEST_REPEAT ? find_repeat(bytes, at, size, &distance) : 0;
        if (length) {
            call = begin_write("repeat_bytes", bytes + at);
            fprintf(call->out, "%zu, %zu", length, distance);
        } else if (run) {
            length = run;
            if (is_zeroed && !words.pattern.scale && !words.pattern.offset)
                continue;
            call = begin_write("fill_words", bytes + at);
            fprintf(call->out, "%zu, ", length);
            print_pattern(call->out, words.pattern, words.position, words.mask);
        } else {
            length = literal_length(bytes, at, size);
            call = begin_write("memcpy", bytes + at);
            print_bytes(call, bytes + at, length, "data");
            fprintf(call->out, ", %zu", length);
        }
        fputc(')', call->out);
        statement_end(call, NULL, NULL);
    }
}

void note_write(const void *pointer, size_t size)
{
    if (host_memory_variable(pointer))
        record_contents(pointer, size, false);
}

static void name_block(struct region *block, enum host_use use)
{
    size_t misalignment = use == HOST_SHARED ? (uintptr_t)block->start % LARGEST_ALIGNMENT : 0;
    struct call *call = statement_begin(KIND_ACTION);
    block->id = define(call, new_region_variable("host"));
    fprintf(call->out, "%s = host_memory(%zu)", variable_text(block->id),
            block->size + misalignment);
    if (misalignment)
        fprintf(call->out, " + %zu", misalignment);
    statement_end(call, NULL, NULL);
    record_contents(block->start, use == HOST_WRITTEN ? 0 : block->size, true);
}

void print_host_pointer(struct call *call, const void *pointer, size_t size, enum host_use use)
{
    if (!pointer)
        return (void)fputs("NULL", call->out);
    struct region *region = find_region(pointer);
    /* A size that runs past a driver's memory is the mistake that the case makes on purpose. */
    if (!region || (!region->is_a_drivers && use != HOST_SHARED &&
                    size > region->size - ((const char *)pointer - region->start)))
        region = APPEND(regions, ((struct region){pointer, MAX(size, 1)}));
    if (!region->id)
        name_block(region, use);
    else if (use == HOST_READ && !region->is_a_drivers && !call->unshared)
        record_contents(pointer, size, false);
    print_named_pointer(call, pointer);
}
