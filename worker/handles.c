#include "worker/handles.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "shared/dma_buf.h"
#include "shared/steps/objects.h"
#include "shared/trace/notes.h"

void send_handle(const struct step *step, int mailbox)
{
    struct held_handle *handle = handle_of(step);
    const struct ipc_message message = {
        MESSAGE_HANDLE, &handle->note, sizeof handle->note, {handle->fd}, 1};
    enum ipc_result result = ipc_send(mailbox, &message);
    if (result == IPC_SYSTEM && errno == EBADF)
        fail_case("exported descriptor %d, and then closed it or gave it out again", handle->fd);
    if (result != IPC_OK)
        suite_error("could not send a handle: %s", ipc_describe(result));
    NOTE(sent, handle->fd);
    object_destroy(step, step->handle);
}

void receive_handle(const struct step *step)
{
    struct handle_note note;
    int fd;
    enum ipc_result result = ipc_expect(MAILBOX_FD, MESSAGE_HANDLE, &note, sizeof note, &fd, 1);
    if (result != IPC_OK)
        suite_error("could not receive a handle: %s", ipc_describe(result));
    if (note.type >= HANDLE_TYPE_COUNT || !is_boolean(&note.layout.dedicated) ||
        note.layout.modifier.plane_count > MOST_MEMORY_PLANES) {
        close(fd);
        suite_error("received a handle with a malformed note");
    }
    NOTE(received, fd);
    handle_hold(step, fd, note.type)->note = note;
    if (note.id != step->handle)
        suite_error("received handle #%u instead of #%u", note.id, step->handle);
}

void empty_mailbox(void)
{
    struct handle_note note;
    struct ipc_message message;
    while (poll(&(struct pollfd){MAILBOX_FD, POLLIN}, 1, 0) == 1 &&
           ipc_receive(MAILBOX_FD, &note, sizeof note, &message) == IPC_OK)
        ipc_close_fds(&message);
}

void hold_duplicate(const struct step *step)
{
    const struct held_handle *original = object_get(step, step->objects[0], HANDLES);
    int fd = original->fd == -1 ? -1 : (int)SYSTEM_OK(fcntl(original->fd, F_DUPFD_CLOEXEC, 0));
    handle_hold(step, fd, original->note.type)->note.layout = original->note.layout;
}

void make_handle(const struct step *step)
{
    int fd = step->made.bogus ? (int)SYSTEM_OK(open("/dev/null", O_RDWR | O_CLOEXEC)) : -1;
    if (step->made.bogus)
        NOTE(statement, "%F = open(\"/dev/null\", O_RDWR)", fd);
    handle_hold(step, fd, step->made.type);
}

static int dma_buf_of(const struct step *step)
{
    const struct held_handle *handle = object_get(step, step->objects[0], HANDLES);
    if (handle->note.type != HANDLE_DMA_BUF)
        suite_error("handle #%u is not a dma_buf", step->objects[0]);
    return handle->fd;
}

void attach_to_dma_buf(const struct step *step)
{
    dma_buf_import_sync_file(dma_buf_of(step), handle_of(step)->fd);
    object_destroy(step, step->handle);
}

void extract_from_dma_buf(const struct step *step)
{
    handle_hold(step, dma_buf_export_sync_file(dma_buf_of(step)), HANDLE_SYNC_FD);
}

struct answer poll_handle(const struct step *step)
{
    struct pollfd watched = {.fd = handle_of(step)->fd, .events = POLLIN};
    const struct timespec timeout = {step->timeout / 1000000000, step->timeout % 1000000000};
    note_call("poll");
    if (watched.fd != -1)
        SYSTEM_OK(TEMP_FAILURE_RETRY(ppoll(&watched, 1, &timeout, NULL)));
    NOTE(statement, "%a = becomes_ready(%f, %d)",
         (int64_t)(watched.fd == -1 || watched.revents == POLLIN), watched.fd,
         (int64_t)(step->timeout / 1000000));
    if (watched.revents & (POLLERR | POLLNVAL))
        fail_case("poll reports an error on the sync_fd");
    return (struct answer){ANSWER_TRUTH, .truth = watched.fd == -1 || watched.revents & POLLIN};
}

struct answer report_handle_flags(const struct step *step)
{
    return (struct answer){ANSWER_FD_FLAGS, .fd_flags = fcntl(handle_of(step)->fd, F_GETFD)};
}

struct answer count_descriptors(const struct step *step)
{
    (void)step;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        fail_as(FAILURE_LEAK, "has no descriptor left to count descriptors with");
    uint32_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    NOTE(statement, "count_descriptors()");
    return (struct answer){ANSWER_COUNT, .count = count};
}

struct answer count_shared_mappings(const struct step *step)
{
    (void)step;
    FILE *maps = fopen("/proc/self/maps", "re");
    SYSTEM_OK(maps ? 0 : -1);
    uint32_t count = 0;
    for (char permissions[5] = ""; fscanf(maps, "%*s %4s%*[^\n]", permissions) == 1;)
        count += permissions[3] == 's';
    fclose(maps);
    NOTE(statement, "count_shared_mappings()");
    return (struct answer){ANSWER_COUNT, .count = count};
}
