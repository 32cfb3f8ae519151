#include "layers/reference/core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/random.h>
#include <unistd.h>

#include "layers/reference/core/misuse.h"
#include "layers/reference/core/shared_file.h"

#define MAGIC UINT64_C(0x316d656d66666f68)

enum {
    HEADER_LOCK = 0,         /* the byte whose file lock guards the header; no id is 0 */
    HEADER_SIZE = 64 * 1024, /* a whole number of pages on every architecture */
    MAX_HOLDS = 64,          /* further ones go unchecked */
    SAMPLES = 251,
};

struct hold {
    uint64_t holder; /* the id of a struct memory; 0 in a free slot */
    uint64_t pid, party;
    uint64_t offset, size;
    uint64_t fingerprint; /* of the range when it was acquired */
};

/* Sharers may differ in word size and in PID namespace, so no mutex can live here. */
struct header {
    uint64_t magic;
    struct hold holds[MAX_HOLDS];
    struct hold released; /* only its range counts; empty after an acquire */
};

struct memory {
    struct shared_file file;
    /* The byte at this offset stays locked, so the kernel tells others when we are gone. */
    uint64_t id;
};

/* Threads that use one descriptor share its file locks. */
static pthread_mutex_t header_lock = PTHREAD_MUTEX_INITIALIZER;

static struct flock life_sign(uint64_t id)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = (off_t)id, .l_len = 1};
}

static struct memory *adopt(struct shared_file *file)
{
    struct memory *memory = malloc(sizeof(*memory));
    uint64_t random;
    if (memory && getrandom(&random, sizeof(random), 0) == sizeof(random)) {
        *memory = (struct memory){.file = *file, .id = (random >> 2) + 1};
        struct flock sign = life_sign(memory->id);
        if (fcntl(file->fd, F_OFD_SETLK, &sign) == 0)
            return memory;
    }
    free(memory);
    shared_file_close(file);
    return NULL;
}

struct memory *memory_create(size_t size)
{
    struct shared_file file;
    if (size == 0 || size > PTRDIFF_MAX - HEADER_SIZE ||
        !shared_file_create(&file, "handoff-memory", MAGIC, HEADER_SIZE + size))
        return NULL;
    return adopt(&file);
}

struct memory *memory_import(int fd)
{
    struct shared_file file;
    return shared_file_open(&file, fd, MAGIC, HEADER_SIZE + 1) ? adopt(&file) : NULL;
}

int memory_export(const struct memory *memory)
{
    return shared_file_export(&memory->file);
}

void memory_free(struct memory *memory)
{
    if (!memory)
        return;
    /* Closing is not enough while a forked child still has the descriptor. */
    struct flock everything = {.l_type = F_UNLCK};
    fcntl(memory->file.fd, F_OFD_SETLK, &everything);
    shared_file_close(&memory->file);
    free(memory);
}

void *memory_data(const struct memory *memory)
{
    return (char *)memory->file.base + HEADER_SIZE;
}

size_t memory_size(const struct memory *memory)
{
    return memory->file.size - HEADER_SIZE;
}

static void set_file_lock(const struct memory *memory, short type)
{
    struct flock lock = {.l_type = type, .l_start = HEADER_LOCK, .l_len = 1};
    TEMP_FAILURE_RETRY(fcntl(memory->file.fd, F_OFD_SETLKW, &lock));
}

static struct header *lock_header(const struct memory *memory)
{
    pthread_mutex_lock(&header_lock);
    set_file_lock(memory, F_WRLCK);
    return memory->file.base;
}

static void unlock_header(const struct memory *memory)
{
    set_file_lock(memory, F_UNLCK);
    pthread_mutex_unlock(&header_lock);
}

/* Hashes evenly spread words, so that the cost does not grow with the size. */
static uint64_t fingerprint(const struct memory *memory, const struct hold *hold)
{
    const volatile uint8_t *bytes = (uint8_t *)memory_data(memory) + hold->offset;
    uint64_t hash = 0;
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        uint64_t start = hold->size * sample / SAMPLES;
        for (uint64_t i = start; i < MIN(start + sizeof(uint64_t), hold->size); i++)
            hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static bool is_alive(const struct memory *memory, const struct hold *hold)
{
    if (hold->holder == 0 || hold->holder == memory->id)
        return hold->holder != 0;
    struct flock sign = life_sign(hold->holder);
    return fcntl(memory->file.fd, F_OFD_GETLK, &sign) == 0 && sign.l_type != F_UNLCK;
}

static bool overlaps(const struct hold *hold, uint64_t offset, uint64_t size)
{
    return hold->offset < offset + size && offset < hold->offset + hold->size;
}

static void check_rivals(const struct memory *memory, const struct hold *ours, const char *action)
{
    const struct header *header = memory->file.base;
    for (const struct hold *hold = header->holds; hold < header->holds + MAX_HOLDS; hold++) {
        bool rival = hold->pid != ours->pid || hold->party != ours->party;
        if (rival && overlaps(hold, ours->offset, ours->size) && is_alive(memory, hold) &&
            fingerprint(memory, hold) != hold->fingerprint) {
            misuse("process %d %s memory that process %d has not released, and it was written "
                   "in the meantime",
                   (int)ours->pid, action, (int)hold->pid);
            return;
        }
    }
}

void memory_acquire(struct memory *memory, const void *party, size_t offset, size_t size)
{
    if (!misuse_is_reported() || offset >= memory_size(memory))
        return;
    struct hold ours = {.holder = memory->id,
                        .pid = getpid(),
                        .party = (uintptr_t)party,
                        .offset = offset,
                        .size = MIN(size, memory_size(memory) - offset)};
    ours.fingerprint = fingerprint(memory, &ours);

    struct header *header = lock_header(memory);
    header->released = (struct hold){0};
    check_rivals(memory, &ours, "acquired");
    for (struct hold *hold = header->holds; hold < header->holds + MAX_HOLDS; hold++) {
        if (!is_alive(memory, hold)) {
            *hold = ours;
            break;
        }
    }
    unlock_header(memory);
}

void memory_release(struct memory *memory, size_t offset, size_t size)
{
    size = MIN(size, memory_size(memory));
    struct header *header = lock_header(memory);
    header->released = (struct hold){.offset = offset, .size = size};
    for (struct hold *hold = header->holds; hold < header->holds + MAX_HOLDS; hold++) {
        if (hold->holder == memory->id && overlaps(hold, offset, size)) {
            check_rivals(memory, hold, "used");
            hold->holder = 0;
        }
    }
    unlock_header(memory);
}

bool memory_awaits_acquire(const struct memory *memory, size_t offset, size_t size)
{
    struct header *header = lock_header(memory);
    bool awaits = overlaps(&header->released, offset, MIN(size, memory_size(memory)));
    unlock_header(memory);
    return awaits;
}
