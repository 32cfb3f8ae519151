/* Hands each event to the part that it concerns. */
#include <search.h>
#include <sys/param.h>
#include <unistd.h>

#include "orchestrator/check/judge/state.h"
#include "shared/catalogue/check.h"
#include "shared/printing.h"

struct judge *judge_new(struct ledger *ledger, bool readers_may_share)
{
    struct judge *judge = must_alloc(sizeof *judge);
    *judge = (struct judge){ledger, readers_may_share};
    TAILQ_INIT(&judge->pending);
    return judge;
}

struct process *judge_add_process(struct judge *judge, pid_t pid)
{
    struct process *process = must_alloc(sizeof *process);
    process->pid = pid;
    APPEND(judge->processes, process);
    return process;
}

void judge_end_process(struct judge *judge, struct process *process)
{
    if (process->gone)
        return;
    process->gone = true;
    host_spoke(process, process->last_speech);
    schedule_abandon(judge, process);
    remove_images(judge, process, 0);
    tdestroy(process->objects, object_drop);
    tdestroy(process->queues, queue_drop);
    tdestroy(process->events, event_drop);
    tdestroy(process->parties, free);
    forget_unused_files(judge);
    schedule_run(judge);
}

bool judge_has_live_users(const struct judge *judge)
{
    FOR_EACH (process, judge->processes)
        if ((*process)->uses_api && !(*process)->gone)
            return true;
    return false;
}

static void free_site(void *record)
{
    struct site *site = record;
    free(site->call);
    free(site->frames);
    free(site);
}

void judge_free(struct judge *judge)
{
    FOR_EACH (process, judge->processes)
        judge_end_process(judge, *process);
    forget_all_files(judge);
    FOR_EACH (process, judge->processes) {
        tdestroy((*process)->sites, free_site);
        free(*process);
    }
    free(judge->processes.items);
    free(judge->host_waits.items);
    free(judge);
}

static void report_descriptor(struct judge *judge, struct process *process,
                              const struct event *event)
{
    static const struct {
        enum mistake mistake;
        const char *verb, *earlier, *what, *missing;
    } kinds[DESCRIPTOR_MISTAKE_COUNT] = {
        [CLOSED_AFTER_IMPORT] =
            {FD_CLOSED_AFTER_IMPORT, "close", "import",
             "closes a descriptor that an import took away",
             "nothing: leave the descriptor to the driver, or import a dup() of it"},
        [USED_AFTER_IMPORT] = {FD_USED_AFTER_IMPORT, "use", "import",
                               "uses a descriptor that an import took away",
                               "a dup() before the import, or another export"},
        [CLOSED_TWICE] = {FD_CLOSED_TWICE, "close", "export", "closes an exported descriptor again",
                          "nothing: close it once"},
        [NEVER_CLOSED] = {FD_LEAKED, "export", NULL,
                          "exports a descriptor that is still open at exit",
                          "a close() or an import of it; sending it only makes a copy"},
    };
    if (event->flags >= DESCRIPTOR_MISTAKE_COUNT)
        return;
    const struct object *object = table_find(&process->objects, event->object);
    struct finding finding = {
        kinds[event->flags].mistake,
        {deed_of(process, kinds[event->flags].verb, event->site, object, 0),
         deed_of(process, kinds[event->flags].earlier, event->value, object, 0)}};
    PHRASE(finding.what, "%s", kinds[event->flags].what);
    PHRASE(finding.missing, "%s", kinds[event->flags].missing);
    ledger_add(judge->ledger, finding);
}

static void destroy(struct judge *judge, struct process *process, uint64_t id)
{
    struct object *object = table_take(&process->objects, id);
    struct queue *queue = table_take(&process->queues, id);
    if (queue)
        queue_drop(queue);
    if (!object)
        return;
    bool shared = object->payload && (object->payload->exported || object->payload->imported);
    if (!object->payload || object->payload->images.count > 0)
        remove_images(judge, process, id);
    object_drop(object);
    if (shared)
        forget_unused_files(judge);
}

void judge_event(struct judge *judge, struct process *process, const struct event *event)
{
    const struct object *object;
    switch (event->kind) {
    case EVENT_EXIT:
        process->exiting = true;
        break;
    case EVENT_MISTAKE:
        report_descriptor(judge, process, event);
        break;
    case EVENT_ACCEPTED:
        judge->ledger->followed.imports++;
        object = table_find(&process->objects, event->object);
        if (object && object->payload && object->payload->foreign)
            ledger_note_unseen(judge->ledger,
                               "the other side of a handle that no followed process exported");
        break;
    case EVENT_RESET:
        object = table_find(&process->objects, event->object);
        if (object && object->payload)
            clear_signals(object->payload);
        break;
    case EVENT_DESTROY:
        destroy(judge, process, event->object);
        break;
    case EVENT_COMMAND:
        command_begin(judge, process, event);
        break;
    case EVENT_SUBMIT:
        command_submit(judge, process);
        break;
    case EVENT_OPEN:
        schedule_open(judge, process, event);
        break;
    case EVENT_SPEAK:
        host_spoke(process, event->time);
        if (event->value)
            process->last_announcement = event->time;
        break;
    case EVENT_RETURN:
        schedule_return(judge, process, event);
        break;
    default:
        command_add_step(judge, process, event);
    }
}

static void define_site(struct site *site, const char *text)
{
    if (!site || site->call)
        return;
    int length = (int)strcspn(text, "\n");
    site->call = format_text("%.*s", length, text);
    site->frames = format_text("%s", text + length + (text[length] != '\0'));
}

static void name_object(struct object *object, const char *name)
{
    if (!object)
        return;
    snprintf(object->title.name, sizeof object->title.name, "%s", name);
    if (object->payload)
        snprintf(object->payload->name, sizeof object->payload->name, "%s", name);
}

static void take_text(struct judge *judge, struct process *process, const struct event *event,
                      const char *text)
{
    if (event->kind == EVENT_HELLO)
        snprintf(process->program, sizeof process->program, "%s", text);
    if (event->kind == EVENT_API) {
        ledger_note_api(judge->ledger, text);
        judge->ledger->followed.processes += !process->uses_api;
        process->uses_api = true;
    }
    if (event->kind == EVENT_UNSEEN)
        ledger_note_unseen(judge->ledger, text);
    if (event->kind == EVENT_SITE)
        define_site(site_of(process, event->site), text);
    if (event->kind == EVENT_NAME)
        name_object(table_find(&process->objects, event->object), text);
}

static void create(struct judge *judge, struct process *process, const struct event *event,
                   const struct description *description)
{
    struct payload *payload =
        description->kind == SHARED_RESOURCE ? NULL : payload_new(judge, description);
    if (payload && (event->value || description->kind == SHARED_TIMELINE))
        start_signaled(payload, event->value);
    object_new(process, event->object, description->label, payload);
}

static void take_image(struct judge *judge, struct process *process, const struct event *event,
                       const void *attachment)
{
    const struct object *memory = table_find(&process->objects, event->object);
    if (!memory || !memory->payload)
        return;
    struct placed_image image = {
        process, memory, event->resource, event->begin,
        .deed = deed_of(process, "image", event->site, memory, event->resource)};
    memcpy(&image.description, attachment, sizeof image.description);
    place_image(judge, memory->payload, image);
}

static bool read_description(struct description *description, const void *attachment, size_t size)
{
    if (size != sizeof *description)
        return false;
    memcpy(description, attachment, size);
    description->label[sizeof description->label - 1] = '\0';
    return description->kind < SHARED_KIND_COUNT && description->handle_type < SHARED_BY_COUNT &&
           description->identity_count <= MOST_IDENTITIES;
}

void judge_attached(struct judge *judge, struct process *process, const struct event *event,
                    const void *attachment, size_t size, int fd)
{
    struct description description;
    if (event->kind == EVENT_EXPORT) {
        judge_export(judge, process, event, fd);
        return;
    }
    if (event->kind == EVENT_IMPORT && read_description(&description, attachment, size)) {
        judge_import(judge, process, event, &description, fd);
        return;
    }
    if (fd != -1)
        close(fd);
    if (event->kind == EVENT_CREATE && read_description(&description, attachment, size)) {
        create(judge, process, event, &description);
    } else if (event->kind == EVENT_IMAGE && size == sizeof(struct image_description)) {
        take_image(judge, process, event, attachment);
    } else {
        char *text = format_text("%.*s", (int)size, (const char *)attachment);
        take_text(judge, process, event, text);
        free(text);
    }
}
