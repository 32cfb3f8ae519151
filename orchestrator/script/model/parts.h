/* What the files of the model share. */
#pragma once

#include "orchestrator/script/model/model.h"

enum usage {
    FORMAT_RULE, /* no specification forbids it, but a script cannot say it */
#define USAGE(name, ...) name,
#include "orchestrator/script/model/usage.def"
#undef USAGE
};

#define PRIMITIVE(id, name, ...) void model_##name(struct model *m, const struct instruction *in);
#define COMPOUND(...)
#define BLOCK(...)
#include "orchestrator/script/instructions.def"
#undef PRIMITIVE
#undef COMPOUND
#undef BLOCK

/* model.c */
_Noreturn void refuse(struct model *m, enum usage usage, const char *format, ...) PRINTF_LIKE(3, 4);
const char *who(const struct model *m, process_id process);
const char *what(const struct model *m, name_id name);

/* processes.c */
/* Refuses one that has ended. */
struct model_process *process_of(struct model *m, struct party party);
void require_api(struct model *m, const struct instruction *in, enum api api);
void end_process(struct model *m, struct party party);

/* support.c: each notes what the ends cannot do, and returns. */
void need_device(struct model *m, process_id process);
void need_queue(struct model *m, struct party party);
void need_habits(struct model *m, process_id process);
void need_route(struct model *m, process_id process, enum route route);
void need_offer(struct model *m, process_id process, enum object_kind kind, enum handle_type handle,
                enum ability ability);
void need_sharing(struct model *m, process_id one, process_id other, enum handle_type handle);

/* objects.c */
/* `sorts` has a BIT() for each that the instruction takes. */
struct object *object_of(struct model *m, process_id process, name_id name, unsigned sorts);
struct object *new_object(struct model *m, process_id process, name_id name, struct object object);
void drop_object(struct model *m, struct object *object, const char *fate);
uint16_t new_memory_payload(struct model *m);
uint16_t new_sync_payload(struct model *m);
void note_use(struct object *object, struct stamp stamp);
void require_idle(struct model *m, process_id process, name_id name, const char *action);
void require_distinct_names(struct model *m, const struct instruction *in);

/* order.c */
struct clock *clock_of(struct model *m, struct party party);
/* Adds a command to the queue, after all that the host knows to be over. */
struct stamp enqueue(struct model *m, struct party party);
/* The same for a command that may not go behind an unmet wait. */
struct stamp enqueue_work(struct model *m, struct party party);
bool has_passed(const struct clock *clock, struct stamp stamp);
bool covers(const struct clock *clock, const struct clock *earlier);
void merge(struct clock *clock, const struct clock *other);
bool is_blocked(const struct model *m, const struct clock *clock);
/* The host waits for everything in `clock`. */
void await_clock(struct model *m, process_id waiter, const struct clock *clock);

/* memory.c */
void import_memory_handle(struct model *m, const struct instruction *in, struct object *handle);
bool has_acquired(const struct model *m, process_id process, name_id name);
void check_memory_destroyable(struct model *m, process_id process, name_id name);

/* dma_buf.c */
void check_dma_buf(struct model *m, const struct instruction *in);
enum handle_type exported_type(struct model *m, const struct instruction *in,
                               const struct object *source);
void need_both_types(struct model *m, process_id importer, const struct object *handle);
/* image.c */
void check_image(struct model *m, const struct memory_spec *spec);
/* Does nothing for a buffer. */
void check_image_user(struct model *m, process_id process, const struct memory_spec *spec);

/* routes.c */
enum touch {
    READS = BIT(0),
    WRITES = BIT(1),
};
/* Refuses an access that its route, the memory's flags or what the memory holds rule out. */
void check_access(struct model *m, const struct instruction *in, const struct object *object,
                  enum touch touch);
/* What a write makes of its pattern. Refuses what its route or its object cannot take. */
struct stroke stroke_of(struct model *m, const struct instruction *in, const struct object *object);

/* handles.c */
struct object *typed_handle(struct model *m, const struct instruction *in, name_id name,
                            enum handle_type type);
struct object *begin_import(struct model *m, const struct instruction *in);
void finish_import(struct model *m, const struct instruction *in, struct object *handle);

/* sync.c */
struct sync_payload *current_payload(struct model *m, const struct object *sync);
void export_sync_handle(struct model *m, const struct instruction *in, struct object *handle);
void import_sync_handle(struct model *m, const struct instruction *in, struct object *handle);
void note_change(struct sync_payload *payload, const char *change, process_id changer);

/* timeline.c: these take a value of 0 as the default, and give the value used. */
uint64_t signal_timeline(struct model *m, const struct instruction *in, size_t index,
                         const struct clock *done);
uint64_t wanted_value(struct model *m, const struct instruction *in, size_t index);
/* The earliest that reaches `value`, or NULL if there is none yet. */
const struct signal *signal_reaching(const struct sync_payload *timeline, uint64_t value);
void wait_timeline(struct model *m, const struct instruction *in, size_t index, struct stamp wait);

/* stakes.c: for the latest instruction. */
const char *rule_of_access(const struct model *m, process_id process);
struct stake stake_of_read(const struct model *m, process_id reader);
const char *rule_of_wait(const struct model *m, const struct instruction *in);

/* race.c */
/* `process` begins to wait for what `clock` has, or with NULL for what is yet to be submitted. */
void note_waiting(struct model *m, process_id process, const struct clock *clock);
/* The slow side of a race that the host orders begins to hand over. */
void note_host_handover(struct model *m, process_id process);
/* The race whose stall this command follows, or 0. */
unsigned race_followed(struct model *m, struct party party);
/* Ends the open race if `party` is its waiter, and returns whether it did. */
bool end_race(struct model *m, struct party party);
