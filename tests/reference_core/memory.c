#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "layers/reference/core/memory.h"
#include "layers/reference/core/sync.h"
#include "tests/reference_core/support.h"

enum {
    SIZE = 10000,
    HALF = SIZE / 2
};

static const char one_party, other_party;

static struct memory *import_of(const struct memory *memory)
{
    int fd = memory_export(memory);
    struct memory *imported = memory_import(fd);
    close(fd);
    assert_non_null(imported);
    return imported;
}

static void fill(const struct memory *memory, int byte, size_t offset, size_t size)
{
    memset((char *)memory_data(memory) + offset, byte, size);
}

static void descriptor_outlives_every_object(void **state)
{
    (void)state;
    struct usage before = current_usage();
    struct memory *memory = memory_create(SIZE);
    int fd = memory_export(memory);
    assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
    memory_free(memory);

    pid_t child = fork();
    if (child == 0) {
        fill(memory_import(fd), 7, 0, SIZE);
        _exit(0);
    }
    expect_clean_exit(child);

    memory = memory_import(fd);
    assert_int_equal(close(fd), 0);
    assert_int_equal(memory_size(memory), SIZE);
    assert_int_equal((uintptr_t)memory_data(memory) % getpagesize(), 0);
    for (size_t i = 0; i < SIZE; i++)
        assert_int_equal(((char *)memory_data(memory))[i], 7);
    memory_free(memory);
    expect_usage_returns_to(before);
}

static void foreign_descriptors_are_refused_and_left_open(void **state)
{
    (void)state;
    struct sync *sync = sync_create(SYNC_BINARY, 0, true);
    int foreign[] = {memfd_create("foreign", 0), open("/dev/null", O_RDWR), sync_export(sync)};
    assert_int_equal(ftruncate(foreign[0], 1 << 20), 0);
    for (size_t i = 0; i < sizeof(foreign) / sizeof(*foreign); i++) {
        assert_null(memory_import(foreign[i]));
        assert_int_equal(close(foreign[i]), 0);
        assert_null(memory_import(foreign[i]));
    }
    assert_null(memory_create(0));
    assert_null(memory_create(SIZE_MAX));
    sync_unref(sync);
}

static void missing_release_is_reported(void **state)
{
    (void)state;
    struct memory *writer = memory_create(SIZE), *reader = import_of(writer);
    memory_acquire(writer, &one_party, 0, SIZE);
    fill(writer, 1, 0, SIZE);
    memory_acquire(reader, &other_party, 0, SIZE);
    expect_misuse("has not released");
    memory_free(reader);
    memory_free(writer);
}

static void write_under_a_reader_is_reported(void **state)
{
    (void)state;
    struct memory *writer = memory_create(SIZE), *reader = import_of(writer);
    memory_acquire(reader, &other_party, 0, SIZE);
    memory_acquire(writer, &one_party, HALF, HALF);
    fill(writer, 1, HALF, HALF);
    memory_release(writer, HALF, HALF);
    expect_misuse("has not released");
    memory_free(reader);
    memory_free(writer);
}

static void released_range_awaits_an_acquire(void **state)
{
    (void)state;
    struct memory *giver = memory_create(SIZE), *taker = import_of(giver);
    assert_false(memory_awaits_acquire(taker, 0, SIZE));
    memory_release(giver, HALF, HALF);
    assert_false(memory_awaits_acquire(taker, 0, HALF));
    assert_true(memory_awaits_acquire(taker, 0, HALF + 1));
    memory_acquire(taker, &other_party, HALF, HALF);
    assert_false(memory_awaits_acquire(giver, 0, SIZE));
    memory_free(taker);
    memory_free(giver);
}

static void one_party_may_hold_a_payload_twice(void **state)
{
    (void)state;
    struct memory *first = memory_create(SIZE), *second = import_of(first);
    memory_acquire(first, &one_party, 0, SIZE);
    fill(first, 1, 0, SIZE);
    memory_acquire(second, &one_party, 0, SIZE);
    assert_memory_equal(memory_data(first), memory_data(second), SIZE);

    /* Freeing ends both holds, or the next party would be reported. */
    struct memory *third = import_of(first);
    memory_free(first);
    memory_free(second);
    memory_acquire(third, &other_party, 0, SIZE);
    memory_free(third);
}

static void hold_ends_when_its_process_is_killed(void **state)
{
    (void)state;
    struct memory *memory = memory_create(SIZE);
    pid_t child = fork();
    if (child == 0) {
        memory_acquire(import_of(memory), &one_party, 0, SIZE);
        fill(memory, 1, 0, SIZE);
        raise(SIGSTOP);
        _exit(1);
    }
    waitpid(child, NULL, WUNTRACED);
    memory_acquire(memory, &one_party, 0, SIZE);
    kill_child(child);
    expect_misuse("has not released");

    memory_release(memory, 0, SIZE);
    memory_acquire(memory, &one_party, 0, SIZE);
    memory_free(memory);
}

/* Parties come and go on random parts. One writes only when it is alone on its part, and then
 * nobody joins until it has left. */
static void valid_schedules_are_never_reported(void **state)
{
    (void)state;
    enum {
        PARTIES = 6,
        PARTS = 4,
        PART = SIZE / PARTS
    };
    struct party {
        struct memory *memory;
        int part;
    } parties[PARTIES];
    int holders[PARTS] = {0}, writes = 0;
    bool written[PARTS] = {false};
    struct memory *origin = memory_create(SIZE);
    for (int i = 0; i < PARTIES; i++)
        parties[i] = (struct party){import_of(origin), -1};

    unsigned seed = 1;
    for (int step = 0; step < 5000; step++) {
        struct party *party = &parties[rand_r(&seed) % PARTIES];
        int part = party->part < 0 ? rand_r(&seed) % PARTS : party->part;
        if (party->part < 0 && !written[part]) {
            memory_acquire(party->memory, party, part * PART, PART);
            party->part = part;
            holders[part]++;
        } else if (party->part >= 0 && holders[part] == 1 && rand_r(&seed) % 2) {
            fill(party->memory, ++writes, part * PART, PART);
            written[part] = true;
        } else if (party->part >= 0) {
            memory_release(party->memory, part * PART, PART);
            party->part = -1;
            holders[part]--;
            written[part] = false;
        }
    }
    assert_true(writes > 100);
    for (int i = 0; i < PARTIES; i++)
        memory_free(parties[i].memory);
    memory_free(origin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STRICT_TEST(descriptor_outlives_every_object),
        STRICT_TEST(foreign_descriptors_are_refused_and_left_open),
        STRICT_TEST(missing_release_is_reported),
        STRICT_TEST(write_under_a_reader_is_reported),
        STRICT_TEST(released_range_awaits_an_acquire),
        STRICT_TEST(one_party_may_hold_a_payload_twice),
        STRICT_TEST(hold_ends_when_its_process_is_killed),
        STRICT_TEST(valid_schedules_are_never_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
