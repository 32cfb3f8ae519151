/* A new row in one table must have its counterparts in the others. */
#include "shared/opencl/handles.h"
#include "shared/vulkan/handles.h"
#include "tests/shared/support.h"
#include "worker/dispatch.h"

static void every_step_has_handlers_that_answer_as_its_row_says(void **state)
{
    (void)state;
    for (enum op op = 0; op < OP_COUNT; op++) {
        size_t served = 0;
        for (enum api api = 0; api < API_COUNT; api++) {
            choose_api(api);
            const struct handler *handler = find_handler(op);
            if (!handler)
                continue;
            assert_int_equal(handler->answer != NULL, step_kinds[op].answer != ANSWER_NONE);
            served++;
        }
        if (served == 0)
            fail_msg("no API serves \"%s\"", op_name(op));
    }
}

static void expect_token(enum handle_type handle, unsigned kinds, uint32_t token,
                         const char *extension)
{
    assert_int_equal(token != 0, extension != NULL);
    assert_true(!token || handle_traits[handle].objects & kinds);
}

static void tokens_go_with_what_a_handle_type_carries(void **state)
{
    (void)state;
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        const struct opencl_handle_type *cl = &opencl_handle_types[handle];
        const struct vulkan_handle_type *vk = &vulkan_handle_types[handle];
        expect_token(handle, ANY_MEMORY, cl->memory, cl->memory_extension);
        expect_token(handle, SEMAPHORES, cl->semaphore, cl->semaphore_extension);
        expect_token(handle, ANY_MEMORY, vk->memory, vk->memory_extension);
        expect_token(handle, SEMAPHORES, vk->semaphore, vk->semaphore_extension);
        expect_token(handle, FENCES, vk->fence, vk->fence_extension);
        assert_true(cl->memory || cl->semaphore || vk->memory || vk->semaphore || vk->fence);
    }
}

static void ask_for_missing_token(void *which)
{
    switch (*(int *)which) {
    case 0:
        opencl_memory_handle(HANDLE_SYNC_FD);
        break;
    case 1:
        opencl_semaphore_handle(HANDLE_DMA_BUF);
        break;
    case 2:
        vulkan_memory_handle(HANDLE_SYNC_FD);
        break;
    case 3:
        vulkan_semaphore_handle(HANDLE_DMA_BUF);
        break;
    default:
        vulkan_fence_handle(HANDLE_DMA_BUF);
    }
}

static void a_missing_token_is_not_taken_for_opaque_fd(void **state)
{
    (void)state;
    for (int which = 0; which < 5; which++) {
        struct outcome outcome = {0};
        attempt(ask_for_missing_token, &which, &outcome);
        assert_true(outcome.suite_error);
        expect_part(outcome.reason, " has no ");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(every_step_has_handlers_that_answer_as_its_row_says),
        COUNTED_TEST(tokens_go_with_what_a_handle_type_carries),
        COUNTED_TEST(a_missing_token_is_not_taken_for_opaque_fd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
