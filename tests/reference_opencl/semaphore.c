#include <pthread.h>
#include <unistd.h>

#include "tests/reference_opencl/fixture.h"

enum {
    EXPORTS = CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
    OPAQUE_FD = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
    SYNC_FD = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR,
    ROUNDS = 1500,
};

#define BINARY CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR

static void release(cl_semaphore_khr semaphore)
{
    assert_cl(KHR(clReleaseSemaphoreKHR)(semaphore));
}

static cl_semaphore_payload_khr payload_of(cl_semaphore_khr semaphore)
{
    cl_semaphore_payload_khr payload;
    assert_cl(KHR(clGetSemaphoreInfoKHR)(semaphore, CL_SEMAPHORE_PAYLOAD_KHR, sizeof(payload),
                                         &payload, NULL));
    return payload;
}

static void expect_pending(cl_event event)
{
    cl_int status;
    usleep(20000);
    assert_cl(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL));
    assert_true(status > CL_COMPLETE);
}

static void open_gate(cl_event gate)
{
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clReleaseEvent(gate));
}

/* Both semaphores are released while their commands are pending. */
static void wait_in_another_context_follows_the_signal(cl_external_semaphore_handle_type_khr type)
{
    cl_context other = new_context(1, &device);
    cl_command_queue other_queue = new_queue(other, device, 0);
    cl_semaphore_khr source = new_semaphore(context, EXPORTS, type);
    cl_event gate = clCreateUserEvent(context, NULL), signaled, waited;
    assert_cl(KHR(clEnqueueSignalSemaphoresKHR)(queue, 1, &source, NULL, 1, &gate, &signaled));

    int fd = export_semaphore(source, type);
    cl_semaphore_khr copy = new_semaphore(other, type, fd);
    assert_false(is_open(fd));
    assert_cl(KHR(clEnqueueWaitSemaphoresKHR)(other_queue, 1, &copy, NULL, 0, NULL, &waited));
    assert_cl(clFlush(other_queue));
    release(source);
    release(copy);

    expect_pending(waited);
    open_gate(gate);
    expect_completion(signaled, CL_COMMAND_SEMAPHORE_SIGNAL_KHR);
    expect_completion(waited, CL_COMMAND_SEMAPHORE_WAIT_KHR);
    clReleaseCommandQueue(other_queue);
    clReleaseContext(other);
}

static void opaque_fd_orders_contexts(void **state)
{
    (void)state;
    wait_in_another_context_follows_the_signal(OPAQUE_FD);
}

static void sync_fd_orders_contexts(void **state)
{
    (void)state;
    wait_in_another_context_follows_the_signal(SYNC_FD);
}

static void signal_overtakes_a_wait_out_of_order(void **state)
{
    (void)state;
    cl_command_queue loose = new_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_semaphore_khr pair[] = {new_semaphore(context, 0, 0), new_semaphore(context, 0, 0)};
    cl_event waited;
    assert_cl(KHR(clEnqueueWaitSemaphoresKHR)(loose, 2, pair, NULL, 0, NULL, &waited));
    signal_semaphore(loose, pair[0]);
    expect_pending(waited);
    signal_semaphore(loose, pair[1]);
    expect_completion(waited, CL_COMMAND_SEMAPHORE_WAIT_KHR);
    assert_cl(clFinish(loose));
    release(pair[0]);
    release(pair[1]);
    clReleaseCommandQueue(loose);
}

static void reimport_rounds_leak_nothing(void **state)
{
    (void)state;
    cl_command_queue other = new_queue(context, device, 0);
    struct usage before = current_usage();
    cl_semaphore_khr copy = new_semaphore(context, SYNC_FD, (cl_properties)-1);
    assert_int_equal(payload_of(copy), 1);
    for (int round = 0; round < ROUNDS; round++) {
        cl_semaphore_khr source = new_semaphore(context, EXPORTS, SYNC_FD);
        signal_semaphore(queue, source);
        assert_cl(KHR(clReImportSemaphoreSyncFdKHR)(copy, NULL, export_semaphore(source, SYNC_FD)));
        wait_semaphore(other, copy);
        assert_cl(clFinish(other));
        assert_int_equal(payload_of(source), 0);
        release(source);
    }
    release(copy);
    expect_usage_returns_to(before);
    clReleaseCommandQueue(other);
}

static void *run_chain(void *unused)
{
    cl_command_queue one = new_queue(context, device, 0), two = new_queue(context, device, 0);
    cl_semaphore_khr there = new_semaphore(context, 0, 0), back = new_semaphore(context, 0, 0);
    for (int round = 0; round < ROUNDS; round++) {
        signal_semaphore(one, there);
        wait_semaphore(two, there);
        signal_semaphore(two, back);
        wait_semaphore(one, back);
        if (round % 50 == 0)
            assert_cl(clFinish(one));
    }
    assert_cl(clFinish(one));
    assert_cl(clFinish(two));
    assert_int_equal(payload_of(there) + payload_of(back), 0);
    release(there);
    release(back);
    clReleaseCommandQueue(one);
    clReleaseCommandQueue(two);
    return unused;
}

static void threads_run_chains_at_once(void **state)
{
    (void)state;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_chain, NULL), 0);
    run_chain(NULL);
    pthread_join(thread, NULL);
}

static void long_backlog_drains_out_of_order(void **state)
{
    (void)state;
    cl_command_queue loose = new_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_semaphore_khr semaphore = new_semaphore(context, 0, 0);
    cl_event gate = clCreateUserEvent(context, NULL), waited = gate;
    assert_cl(clRetainEvent(gate));
    for (int round = 0; round < ROUNDS; round++) {
        assert_cl(KHR(clEnqueueSignalSemaphoresKHR)(loose, 1, &semaphore, NULL, 1, &waited, NULL));
        assert_cl(clReleaseEvent(waited));
        assert_cl(KHR(clEnqueueWaitSemaphoresKHR)(loose, 1, &semaphore, NULL, 0, NULL, &waited));
    }
    assert_cl(clFlush(loose));
    expect_pending(waited);
    open_gate(gate);
    expect_completion(waited, CL_COMMAND_SEMAPHORE_WAIT_KHR);
    assert_cl(clFinish(loose));
    release(semaphore);
    clReleaseCommandQueue(loose);
}

static void expect_refusal(cl_context owner, const cl_properties *properties, cl_int expected)
{
    cl_int error;
    assert_null(KHR(clCreateSemaphoreWithPropertiesKHR)(owner, properties, &error));
    assert_int_equal(error, expected);
}

static void refused_import_leaves_the_descriptor(void **state)
{
    (void)state;
    cl_semaphore_khr source = new_semaphore(context, EXPORTS, OPAQUE_FD);
    cl_semaphore_khr copy = new_semaphore(context, SYNC_FD, (cl_properties)-1);
    int fd = export_semaphore(source, OPAQUE_FD);
    expect_refusal(NULL, PROPERTIES(BINARY, OPAQUE_FD, fd), CL_INVALID_CONTEXT);
    expect_refusal(context, PROPERTIES(OPAQUE_FD, fd), CL_INVALID_VALUE);
    expect_refusal(context, PROPERTIES(BINARY, SYNC_FD, fd), CL_INVALID_PROPERTY);
    expect_refusal(context, PROPERTIES(BINARY, OPAQUE_FD, fd, SYNC_FD, -1), CL_INVALID_PROPERTY);
    expect_refusal(context, PROPERTIES(BINARY, OPAQUE_FD, fd, EXPORTS, OPAQUE_FD, 0),
                   CL_INVALID_OPERATION);
    assert_int_equal(KHR(clReImportSemaphoreSyncFdKHR)(copy, NULL, fd), CL_INVALID_VALUE);
    assert_int_equal(KHR(clReImportSemaphoreSyncFdKHR)(source, NULL, -1), CL_INVALID_SEMAPHORE_KHR);
    assert_int_equal(close(fd), 0);
    release(source);
    release(copy);
}

static void semaphore_belongs_to_one_device(void **state)
{
    (void)state;
    struct device_pair pair = split_device();
    expect_refusal(pair.context, PROPERTIES(BINARY), CL_INVALID_PROPERTY);
    cl_semaphore_khr semaphore = new_semaphore(pair.context, CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
                                               (uintptr_t)pair.devices[0]);
    signal_semaphore(pair.queues[0], semaphore);
    assert_int_equal(
        KHR(clEnqueueWaitSemaphoresKHR)(pair.queues[1], 1, &semaphore, NULL, 0, NULL, NULL),
        CL_INVALID_COMMAND_QUEUE);
    assert_cl(clFinish(pair.queues[0]));
    assert_int_equal(payload_of(semaphore), 1);
    release(semaphore);
    release_pair(&pair);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opaque_fd_orders_contexts),
        cmocka_unit_test(sync_fd_orders_contexts),
        cmocka_unit_test(signal_overtakes_a_wait_out_of_order),
        cmocka_unit_test(reimport_rounds_leak_nothing),
        cmocka_unit_test(threads_run_chains_at_once),
        cmocka_unit_test(long_backlog_drains_out_of_order),
        cmocka_unit_test(refused_import_leaves_the_descriptor),
        cmocka_unit_test(semaphore_belongs_to_one_device),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
