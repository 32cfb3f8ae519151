#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layers/reference/core/memory.h"
#include "layers/reference/core/sync.h"
#include "tests/reference_core/support.h"

enum {
    SIZE = 10000
};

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(descriptor_outlives_every_object),
        cmocka_unit_test(foreign_descriptors_are_refused_and_left_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
