#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "layers/reference/core/memory.h"
#include "tests/reference_opencl/fixture.h"

enum {
    MEMORY_FD = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
    SEMAPHORE_FD = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
    SIZE = 16384,
    WORDS = SIZE / sizeof(uint32_t),
    ROUNDS = 1000,
};

/* Where the second process finds its handles. */
enum {
    PEER_MEMORY = 100,
    PEER_READY,
    PEER_DONE
};

static const cl_image_format one_word = {CL_RGBA, CL_UNSIGNED_INT8};

static struct memory *numbered_words(void)
{
    struct memory *memory = memory_create(SIZE);
    for (uint32_t i = 0; i < WORDS; i++)
        ((uint32_t *)memory_data(memory))[i] = i;
    return memory;
}

static cl_mem import_buffer(cl_context owner, int fd)
{
    cl_int error;
    cl_mem buffer =
        clCreateBufferWithProperties(owner, PROPERTIES(MEMORY_FD, fd), 0, SIZE, NULL, &error);
    assert_cl(error);
    return buffer;
}

static cl_mem second_half(cl_mem buffer)
{
    cl_buffer_region region = {SIZE / 2, SIZE / 2};
    return clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static void acquire(cl_command_queue on, cl_mem object)
{
    assert_cl(KHR(clEnqueueAcquireExternalMemObjectsKHR)(on, 1, &object, 0, NULL, NULL));
}

static void release(cl_command_queue on, cl_mem object)
{
    assert_cl(KHR(clEnqueueReleaseExternalMemObjectsKHR)(on, 1, &object, 0, NULL, NULL));
}

static void fill(cl_command_queue on, cl_mem buffer, uint32_t word, size_t size)
{
    assert_cl(clEnqueueFillBuffer(on, buffer, &word, sizeof(word), 0, size, 0, NULL, NULL));
}

/* Its steps do not commute, so the result shows their order. */
static cl_kernel new_step(cl_mem buffer, cl_uint addend)
{
    const char *source = "kernel void advance(global uint *words, uint addend)"
                         "{ words[get_global_id(0)] = words[get_global_id(0)] * 3 + addend; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "advance", NULL);
    clReleaseProgram(program);
    assert_cl(clSetKernelArg(kernel, 0, sizeof(buffer), &buffer));
    assert_cl(clSetKernelArg(kernel, 1, sizeof(addend), &addend));
    return kernel;
}

static void run(cl_kernel kernel, size_t words)
{
    assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &words, NULL, 0, NULL, NULL));
}

static void take_turns(int memory_fd, cl_semaphore_khr in, cl_semaphore_khr out, cl_uint addend)
{
    cl_mem buffer = import_buffer(context, memory_fd);
    cl_kernel kernel = new_step(buffer, addend);
    for (int round = 0; round < ROUNDS; round++) {
        wait_semaphore(queue, in);
        acquire(queue, buffer);
        run(kernel, WORDS);
        release(queue, buffer);
        signal_semaphore(queue, out);
        assert_cl(clFinish(queue));
    }
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    KHR(clReleaseSemaphoreKHR)(in);
    KHR(clReleaseSemaphoreKHR)(out);
}

static int be_peer(void)
{
    open_device(NULL);
    take_turns(PEER_MEMORY, new_semaphore(context, SEMAPHORE_FD, PEER_READY),
               new_semaphore(context, SEMAPHORE_FD, PEER_DONE), 2);
    return close_device(NULL);
}

static pid_t start_peer(const int fds[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, fds[i], PEER_MEMORY + i);
    pid_t peer;
    char *arguments[] = {"peer", "--peer", NULL};
    assert_int_equal(posix_spawn(&peer, "/proc/self/exe", &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < 3; i++)
        close(fds[i]);
    return peer;
}

static void two_processes_take_turns_on_a_buffer(void **state)
{
    (void)state;
    struct memory *memory = numbered_words();
    cl_properties exports = CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR;
    cl_semaphore_khr ready = new_semaphore(context, exports, SEMAPHORE_FD);
    cl_semaphore_khr done = new_semaphore(context, exports, SEMAPHORE_FD);
    pid_t peer = start_peer((int[]){memory_export(memory), export_semaphore(ready, SEMAPHORE_FD),
                                    export_semaphore(done, SEMAPHORE_FD)});
    signal_semaphore(queue, done);
    take_turns(memory_export(memory), done, ready, 1);
    expect_clean_exit(peer);

    for (uint32_t i = 0; i < WORDS; i++) {
        uint32_t expected = i;
        for (int round = 0; round < ROUNDS; round++)
            expected = (expected * 3 + 1) * 3 + 2;
        assert_int_equal(((uint32_t *)memory_data(memory))[i], expected);
    }
    memory_free(memory);
}

static void sub_buffer_shares_at_its_origin(void **state)
{
    (void)state;
    struct memory *memory = numbered_words();
    cl_mem buffer = import_buffer(context, memory_export(memory)), half = second_half(buffer);
    cl_kernel kernel = new_step(half, 5);
    cl_event acquired, released;
    assert_cl(KHR(clEnqueueAcquireExternalMemObjectsKHR)(queue, 1, &buffer, 0, NULL, &acquired));
    run(kernel, WORDS / 2);
    assert_cl(KHR(clEnqueueReleaseExternalMemObjectsKHR)(queue, 1, &buffer, 0, NULL, &released));
    expect_completion(acquired, CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR);
    expect_completion(released, CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR);
    for (uint32_t i = 0; i < WORDS; i++)
        assert_int_equal(((uint32_t *)memory_data(memory))[i], i < WORDS / 2 ? i : i * 3 + 5);
    clReleaseKernel(kernel);
    clReleaseMemObject(half);
    clReleaseMemObject(buffer);
    memory_free(memory);
}

/* Reads the image's last pixel, then clears it, and expects both at word `last` of the memory. */
static void expect_last_pixel(cl_image_desc desc, const size_t origin[3], uint32_t last)
{
    struct memory *memory = numbered_words();
    cl_int error;
    cl_mem image = clCreateImageWithProperties(
        context, PROPERTIES(MEMORY_FD, memory_export(memory)), 0, &one_word, &desc, NULL, &error);
    assert_cl(error);
    size_t row_pitch;
    assert_cl(clGetImageInfo(image, CL_IMAGE_ROW_PITCH, sizeof(row_pitch), &row_pitch, NULL));
    assert_true(!desc.image_row_pitch || row_pitch == desc.image_row_pitch);

    uint32_t pixel, zero[4] = {0};
    size_t one[] = {1, 1, 1};
    acquire(queue, image);
    assert_cl(clEnqueueReadImage(queue, image, CL_TRUE, origin, one, 0, 0, &pixel, 0, NULL, NULL));
    assert_cl(clEnqueueFillImage(queue, image, zero, origin, one, 0, NULL, NULL));
    release(queue, image);
    assert_cl(clFinish(queue));
    assert_int_equal(pixel, last);
    assert_int_equal(((uint32_t *)memory_data(memory))[last], 0);
    clReleaseMemObject(image);
    memory_free(memory);
}

static void images_follow_their_pitches(void **state)
{
    (void)state;
    /* Type, width, height, depth, layers, row pitch, slice pitch. */
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE1D, 7}, (size_t[]){6, 0, 0}, 6);
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 7, 0, 0, 3, 40, 40},
                      (size_t[]){6, 2, 0}, 6 + 2 * 10);
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 7, 0, 0, 3, 40, 80},
                      (size_t[]){6, 2, 0}, 6 + 2 * 20);
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 7, 5, 0, 0, 40}, (size_t[]){6, 4, 0},
                      6 + 4 * 10);
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE2D_ARRAY, 7, 5, 0, 3, 40, 240},
                      (size_t[]){6, 4, 2}, 6 + 4 * 10 + 2 * 60);
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 7, 5, 3, 0, 40, 240},
                      (size_t[]){6, 4, 2}, 6 + 4 * 10 + 2 * 60);
}

static void open_pitches_are_padded_if_there_is_room(void **state)
{
    (void)state;
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 7, 5, 3}, (size_t[]){6, 4, 2},
                      6 + 4 * 16 + 2 * 16 * 8);
    expect_last_pixel((cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 8, WORDS / 8},
                      (size_t[]){7, WORDS / 8 - 1, 0}, WORDS - 1);
}

static void format_list_is_counted_and_cut_to_fit(void **state)
{
    (void)state;
    cl_image_format all[512] = {0}, few[3] = {0};
    cl_uint count = 0, again = 0;
    assert_cl(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, 512,
                                         all, &count));
    assert_cl(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, 2, few,
                                         &again));
    assert_int_equal(again, count);
    assert_in_range(count, 3, 511);
    assert_int_not_equal(all[count - 1].image_channel_order, 0);
    assert_int_equal(all[count].image_channel_order, 0);
    assert_memory_equal(few, all, 2 * sizeof(*few));
    assert_int_equal(few[2].image_channel_order, 0);
}

static void queries_show_what_the_application_gave(void **state)
{
    (void)state;
    struct memory *memory = memory_create(SIZE);
    cl_properties given[] = {
        CL_MEM_DEVICE_HANDLE_LIST_KHR, (uintptr_t)device, 0, MEMORY_FD, memory_export(memory), 0};
    cl_mem buffer =
        clCreateBufferWithProperties(context, given, CL_MEM_READ_ONLY, SIZE, NULL, NULL);
    cl_properties reported[16];
    size_t size;
    assert_cl(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, sizeof(reported), reported, &size));
    assert_int_equal(size, sizeof(given));
    assert_memory_equal(reported, given, size);

    cl_mem objects[] = {second_half(buffer), buffer};
    for (int i = 0; i < 2; i++) {
        cl_mem_flags flags;
        void *pointer;
        assert_cl(clGetMemObjectInfo(objects[i], CL_MEM_FLAGS, sizeof(flags), &flags, NULL));
        assert_cl(clGetMemObjectInfo(objects[i], CL_MEM_HOST_PTR, sizeof(pointer), &pointer, NULL));
        assert_int_equal(flags, CL_MEM_READ_ONLY);
        assert_null(pointer);
        clReleaseMemObject(objects[i]);
    }
    memory_free(memory);
}

static cl_int buffer_error(const cl_properties *properties, cl_mem_flags flags, size_t size)
{
    cl_int error;
    assert_null(clCreateBufferWithProperties(context, properties, flags, size, NULL, &error));
    return error;
}

static cl_int image_error(int fd, const cl_image_format *format, cl_image_desc desc)
{
    cl_int error;
    assert_null(clCreateImageWithProperties(context, PROPERTIES(MEMORY_FD, fd), 0, format, &desc,
                                            NULL, &error));
    return error;
}

static void refused_import_leaves_the_descriptor(void **state)
{
    (void)state;
    struct usage before = current_usage();
    struct memory *memory = memory_create(SIZE);
    int fd = memory_export(memory);
    const cl_properties *good = PROPERTIES(MEMORY_FD, fd);
    assert_int_equal(buffer_error(good, 0, 0), CL_INVALID_BUFFER_SIZE);
    assert_int_equal(buffer_error(good, 0, SIZE + 1), CL_INVALID_BUFFER_SIZE);
    assert_int_equal(buffer_error(good, CL_MEM_ALLOC_HOST_PTR, SIZE), CL_INVALID_VALUE);
    assert_int_equal(buffer_error(good, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, SIZE),
                     CL_INVALID_VALUE);
    assert_int_equal(buffer_error(PROPERTIES(MEMORY_FD, fd, MEMORY_FD, fd), 0, SIZE),
                     CL_INVALID_PROPERTY);
    assert_int_equal(buffer_error(PROPERTIES(0x7fff, 1, MEMORY_FD, fd), 0, SIZE),
                     CL_INVALID_PROPERTY);
    assert_int_equal(
        buffer_error(PROPERTIES(CL_MEM_DEVICE_HANDLE_LIST_KHR, (uintptr_t)device, 0), 0, SIZE),
        CL_INVALID_PROPERTY);

    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, 8, 8};
    assert_int_equal(image_error(fd, NULL, desc), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_int_equal(image_error(fd, &(cl_image_format){0}, desc),
                     CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    desc.image_row_pitch = 34;
    assert_int_equal(image_error(fd, &one_word, desc), CL_INVALID_IMAGE_DESCRIPTOR);
    desc.image_row_pitch = SIZE_MAX - 3;
    assert_int_equal(image_error(fd, &one_word, desc), CL_INVALID_IMAGE_SIZE);
    assert_int_equal(close(fd), 0);
    memory_free(memory);
    expect_usage_returns_to(before);
}

static void one_acquire_covers_both(struct device_pair pair)
{
    struct memory *memory = numbered_words();
    cl_mem buffer = import_buffer(pair.context, memory_export(memory));
    acquire(pair.queues[0], buffer);
    fill(pair.queues[0], buffer, 8, SIZE);
    assert_cl(clFinish(pair.queues[0]));
    fill(pair.queues[1], buffer, 9, SIZE / 2);
    release(pair.queues[1], buffer);
    assert_cl(clFinish(pair.queues[1]));
    assert_int_equal(((uint32_t *)memory_data(memory))[WORDS - 1], 8);
    assert_int_equal(((uint32_t *)memory_data(memory))[0], 9);
    clReleaseMemObject(buffer);
    memory_free(memory);
    release_pair(&pair);
}

static void acquire_covers_sub_devices(void **state)
{
    (void)state;
    one_acquire_covers_both(split_device());
}

static void acquire_covers_root_devices(void **state)
{
    (void)state;
    one_acquire_covers_both(two_root_devices());
}

static void imports_leak_nothing(void **state)
{
    (void)state;
    struct memory *memory = memory_create(SIZE);
    struct usage before = current_usage();
    for (uint32_t round = 0; round < 2 * ROUNDS; round++) {
        cl_mem buffer = import_buffer(context, memory_export(memory));
        acquire(queue, buffer);
        fill(queue, buffer, round, SIZE);
        release(queue, buffer);
        clReleaseMemObject(buffer);
        assert_cl(clFinish(queue));
        assert_int_equal(*(uint32_t *)memory_data(memory), round);
    }
    expect_usage_returns_to(before);
    memory_free(memory);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--peer") == 0)
        return be_peer();

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_processes_take_turns_on_a_buffer),
        cmocka_unit_test(sub_buffer_shares_at_its_origin),
        cmocka_unit_test(images_follow_their_pitches),
        cmocka_unit_test(open_pitches_are_padded_if_there_is_room),
        cmocka_unit_test(format_list_is_counted_and_cut_to_fit),
        cmocka_unit_test(queries_show_what_the_application_gave),
        cmocka_unit_test(refused_import_leaves_the_descriptor),
        cmocka_unit_test(acquire_covers_sub_devices),
        cmocka_unit_test(acquire_covers_root_devices),
        cmocka_unit_test(imports_leak_nothing),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
