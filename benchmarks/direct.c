/*
 * The calls that the steps of time_round_trips() come down to, with no lane between the two sides.
 * The workers' own code makes the devices and semaphores, so only the timed loop differs.
 */
#include "benchmarks/direct.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "consumers/opencl/steps.h"
#include "ipc/channel.h"
#include "producers/vulkan/steps.h"
#include "shared/exit_status.h"
#include "shared/opencl/objects.h"
#include "shared/vulkan/sync.h"

enum {
    PING = 1,
    PONG,
    HANDLE,
    PATIENCE_SECONDS = 60,
};

struct side {
    int socket;
    double seconds;
    struct findings *findings;
};

struct vulkan_side {
    int socket;
    VkQueue queue;
    VkSemaphore ping, pong;
};

static struct step step_on_semaphore(object_id id)
{
    return (struct step){.count = 1,
                         .objects = {id},
                         .handle = HANDLE,
                         .sync = {OBJECT_SEMAPHORE, HANDLE_OPAQUE_FD}};
}

/* A wait may be submitted only after its signal, so each hop needs a message. */
static void announce_signal(int socket)
{
    SYSTEM_OK(write(socket, "", 1));
}

static bool hear_of_signal(int socket)
{
    return SYSTEM_OK(read(socket, &(char){0}, 1)) == 1;
}

static VkSemaphore export_semaphore(int socket, object_id id)
{
    struct step step = step_on_semaphore(id);
    step.sync.exportable = true;
    vulkan_create_sync(&step);
    vulkan_export_sync(&step);
    const struct ipc_message message = {MESSAGE_HANDLE, .fds = {handle_of(&step)->fd}, 1};
    CHECK_EQ(ipc_send(socket, &message), IPC_OK);
    object_destroy(&step, HANDLE);
    return vulkan_sync(&step, SEMAPHORES)->semaphore;
}

static cl_semaphore_khr import_semaphore(int socket, object_id id)
{
    const struct step step = step_on_semaphore(id);
    int fd;
    CHECK_EQ(ipc_expect(socket, MESSAGE_HANDLE, NULL, 0, &fd, 1), IPC_OK);
    handle_hold(&step, fd, HANDLE_OPAQUE_FD);
    opencl_import_sync(&step);
    return opencl_semaphore(&step)->object;
}

static void ping_and_await_pong(void *argument)
{
    const struct vulkan_side *side = argument;
    const VkSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &side->ping};
    const VkSubmitInfo wait = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &side->pong,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
    };
    VK_OK(vkQueueSubmit(side->queue, 1, &signal, VK_NULL_HANDLE));
    announce_signal(side->socket);
    CHECK(hear_of_signal(side->socket));
    VK_OK(vkQueueSubmit(side->queue, 1, &wait, VK_NULL_HANDLE));
    VK_OK(vkQueueWaitIdle(side->queue));
}

static void play_vulkan(const struct side *side)
{
    struct vulkan_side vulkan = {side->socket,
                                 vulkan_session(&(struct step){0})->queues[FAMILY_GRAPHICS].handle};
    vulkan.ping = export_semaphore(side->socket, PING);
    vulkan.pong = export_semaphore(side->socket, PONG);
    *side->findings = sample_round_trips(ping_and_await_pong, &vulkan, side->seconds);
}

static void play_opencl(const struct side *side)
{
    const struct opencl_extensions *khr = &opencl_session(&(struct step){0})->device.khr;
    cl_command_queue queue = opencl_queue(&(struct step){0})->queue;
    cl_semaphore_khr ping = import_semaphore(side->socket, PING);
    cl_semaphore_khr pong = import_semaphore(side->socket, PONG);
    while (hear_of_signal(side->socket)) {
        CL_OK(khr->clEnqueueWaitSemaphoresKHR(queue, 1, &ping, NULL, 0, NULL, NULL));
        CL_OK(khr->clEnqueueSignalSemaphoresKHR(queue, 1, &pong, NULL, 0, NULL, NULL));
        CL_OK(clFlush(queue));
        announce_signal(side->socket);
    }
    CL_OK(clFinish(queue));
}

struct findings time_direct_round_trips(const int device_indexes[API_COUNT], double seconds)
{
    int ends[API_COUNT];
    pid_t players[API_COUNT];
    struct findings *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED || ipc_pair(ends) != IPC_OK)
        give_up("cannot connect two processes: %s", ipc_describe(IPC_SYSTEM));

    for (enum api api = 0; api < API_COUNT; api++) {
        players[api] = (pid_t)SYSTEM_OK(fork());
        if (players[api] == 0) {
            alarm(PATIENCE_SECONDS);
            close(ends[!api]);
            this_worker.device_index = device_indexes[api];
            (api == API_OPENCL ? play_opencl
                               : play_vulkan)(&(struct side){ends[api], seconds, shared});
            _exit(EXIT_AS_EXPECTED);
        }
    }
    close(ends[API_OPENCL]);
    close(ends[API_VULKAN]);
    int statuses[API_COUNT];
    for (enum api api = 0; api < API_COUNT; api++)
        SYSTEM_OK(waitpid(players[api], &statuses[api], 0));
    if (statuses[API_OPENCL] || statuses[API_VULKAN])
        give_up("the direct calls failed: the wait statuses are %#x (OpenCL) and %#x (Vulkan)",
                statuses[API_OPENCL], statuses[API_VULKAN]);

    struct findings findings = *shared;
    munmap(shared, sizeof *shared);
    return findings;
}
