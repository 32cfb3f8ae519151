/* Which export an imported descriptor came from, whichever way it travelled. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "orchestrator/check/judge/state.h"
#include "shared/catalogue/check.h"

enum {
    MOST_UNUSED_FILES = 256 /* whose objects are all gone, and that may yet be imported */
};

/*
 * A memfd or a dma_buf is known by its inode. The handles of a device node, like sync files, all
 * have the same one, and so the judge keeps those open to compare them.
 */
struct known_file {
    LIST_ENTRY(known_file) link;
    int fd; /* or -1 */
    dev_t device;
    ino_t inode;
    enum shared_by type;
    struct payload *payload;
    bool imported;
};

/* The signal number of F_SETSIG belongs to the open file, and does nothing without O_ASYNC. Unlike
 * kcmp(), it is allowed in containers. */
static struct known_file *find_file(const struct judge *judge, int fd, const struct stat *status,
                                    enum shared_by preferred)
{
    int before = fcntl(fd, F_GETSIG), tag = SIGRTMAX - 1;
    fcntl(fd, F_SETSIG, tag);
    struct known_file *file, *found = NULL;
    LIST_FOREACH (file, &judge->files, link) {
        if (file->device != status->st_dev || file->inode != status->st_ino ||
            (file->fd != -1 && fcntl(file->fd, F_GETSIG) != tag))
            continue;
        found = file;
        if (file->type == preferred)
            break;
    }
    fcntl(fd, F_SETSIG, before);
    return found;
}

/* Takes the descriptor. */
static struct known_file *add_file(struct judge *judge, int fd, const struct stat *status,
                                   enum shared_by type, struct payload *payload)
{
    if (type == BY_DMA_BUF ||
        (type == BY_OPAQUE_FD && S_ISREG(status->st_mode) && status->st_size > 0)) {
        close(fd);
        fd = -1;
    }
    struct known_file *file = must_alloc(sizeof *file);
    *file = (struct known_file){.fd = fd, status->st_dev, status->st_ino, type, payload};
    payload->references++;
    payload->file_count++;
    LIST_INSERT_HEAD(&judge->files, file, link);
    return file;
}

static void forget_file(struct known_file *file)
{
    LIST_REMOVE(file, link);
    if (file->fd != -1)
        close(file->fd);
    file->payload->file_count--;
    payload_drop(file->payload);
    free(file);
}

/* An open file keeps a device's memory allocated, so that goes as soon as it has served. */
void forget_unused_files(struct judge *judge)
{
    size_t unused = 0;
    for (struct known_file *file = LIST_FIRST(&judge->files), *next; file; file = next) {
        next = LIST_NEXT(file, link);
        const struct payload *payload = file->payload;
        bool has_served =
            file->fd != -1 && file->imported && payload->description.kind == SHARED_MEMORY;
        if (payload->references == payload->file_count &&
            (has_served || ++unused > MOST_UNUSED_FILES))
            forget_file(file);
    }
}

void judge_conclude(struct judge *judge)
{
    const struct known_file *file;
    LIST_FOREACH (file, &judge->files, link)
        if (file->type != BY_SYNC_FD && !file->payload->imported)
            ledger_note_unseen(judge->ledger,
                               "the other side of a handle that no followed process imported");
}

void forget_all_files(struct judge *judge)
{
    for (struct known_file *file = LIST_FIRST(&judge->files), *next; file; file = next) {
        next = LIST_NEXT(file, link);
        forget_file(file);
    }
}

void judge_export(struct judge *judge, struct process *process, const struct event *event, int fd)
{
    const struct object *object = table_find(&process->objects, event->object);
    struct stat status;
    judge->ledger->followed.exports++;
    if (!object || !object->payload || event->flags >= SHARED_BY_COUNT || fstat(fd, &status) != 0) {
        close(fd);
        return;
    }
    struct payload *payload = object->payload;
    if (!payload->origin.verb)
        payload->origin = deed_of(process, "export", event->site, object, 0);
    payload->exported = true;
    const struct known_file *file = find_file(judge, fd, &status, event->flags);
    if (file && file->payload == payload && file->type == event->flags)
        close(fd);
    else
        add_file(judge, fd, &status, event->flags, payload);
    forget_unused_files(judge);
}

/* An import of a sync file has the file's signal to itself. */
static struct payload *copy_of(struct judge *judge, const struct payload *file,
                               const struct description *description)
{
    struct payload *copy = payload_new(judge, description);
    copy->foreign = file->foreign;
    FOR_EACH (signal, file->signals)
        APPEND(copy->signals, point_keep(*signal));
    return copy;
}

static struct payload *payload_for(struct judge *judge, struct known_file *file,
                                   const struct description *description)
{
    bool is_copy = description->handle_type == BY_SYNC_FD;
    if (file && is_copy && file->type == BY_SYNC_FD)
        return copy_of(judge, file->payload, description);
    if (file && !is_copy && file->payload->description.kind == description->kind) {
        file->payload->references++;
        return file->payload;
    }
    struct payload *payload = payload_new(judge, description);
    payload->foreign = true;
    return payload;
}

void judge_import(struct judge *judge, struct process *process, const struct event *event,
                  const struct description *description, int fd)
{
    struct stat status;
    bool is_open = fstat(fd, &status) == 0;
    struct known_file *file =
        is_open ? find_file(judge, fd, &status, description->handle_type) : NULL;
    if (event->flags & IMPORT_IF_KNOWN && !file) {
        close(fd);
        return;
    }
    struct payload *payload = payload_for(judge, file, description);
    const struct object *object = object_new(process, event->object, description->label, payload);
    struct deed deed = deed_of(process, "import", event->site, object, 0);
    if (file && !file->payload->foreign)
        compare_descriptions(judge, file->payload, file->type, description, deed);

    payload->imported = true;
    if (is_open && !file && description->handle_type != BY_SYNC_FD)
        file = add_file(judge, fd, &status, description->handle_type, payload);
    else if (is_open)
        close(fd);
    if (file)
        file->imported = true;
}
