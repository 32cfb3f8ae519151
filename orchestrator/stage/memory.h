/* Verbs for shared memory. The stage knows what each byte should hold, so scripts never say. */
#pragma once

#include "orchestrator/stage/backstage.h"
#include "orchestrator/stage/handle.h"

/* The pairs for a scenario about the importer, whose producer is the exporter. */
enum {
    FROM_VULKAN = VK_TO_CL | VK_TO_VK
};

/* A stretch of a payload that holds one pattern. */
struct region {
    uint64_t offset, size;
    bool guard; /* keeps its poison */
    struct expectation content;
};

/* The storage, which several imports may name. */
struct payload {
    struct actor *exporter;
    object_id exported; /* the exporter's object */
    uint64_t seed;
    uint32_t generation;
    struct region regions[3];
    size_t region_count;
    enum api writer;
    enum layout_relation layout; /* of an image, between OpenCL and Vulkan */
};

/* An object, under the same id in every context that has it. */
struct memory {
    object_id id;
    struct memory_spec spec;
    struct payload *payload;
    uint64_t origin;                   /* in the payload */
    struct actor *holders[CAST_LIMIT]; /* those that have acquired it */
    bool present[CAST_LIMIT];          /* those that have it */
    struct memory *older;
};

/* A poisoned buffer with guard bands, which both sides have and the producer has acquired. */
struct memory *share_buffer(struct stage *stage, uint64_t size);
/* The same from a spec, and written from edge to edge. */
struct memory *share_memory(struct stage *stage, struct memory_spec spec);

/* A buffer that only the producer has, written and released. */
struct memory *written_by_exporter(struct stage *stage, uint64_t size);
/* The same in a host-visible type, if there is one. Drivers manage those apart from the rest. */
struct memory *written_in_host_memory(struct stage *stage, uint64_t size);
/* A sub-buffer, or a Vulkan buffer bound at an offset. One for each payload; it needs no acquire.
 */
struct memory *make_part(struct actor *actor, struct memory *whole, uint64_t origin, uint64_t size);
/* A further object over the same payload, from a new export. */
struct memory *import_again(struct actor *actor, const struct memory *memory);

/* The parts of sharing, for scripts that arrange it themselves. */
enum handle_type memory_handle(struct stage *stage);
struct memory *allocate(struct actor *exporter, struct memory_spec spec); /* poisoned, released */
struct handle *export_memory(struct memory *memory);
void import_memory(struct actor *actor, struct memory *memory, struct handle *handle);
/* Exports to the actor, unless it is the exporter. */
void give_memory(struct actor *actor, struct memory *memory);
/* The same, where OpenCL may decline an image. Waits to say whether the actor has it. */
bool offer_memory(struct actor *actor, struct memory *memory);
/* Expects a flawed import to be refused, and to leave the handle as it was. */
void expect_import_refused(struct actor *actor, struct memory_spec spec, struct handle *handle);
/* Releases it if need be, waits for the actor's queues and destroys its object. */
void free_memory(struct actor *actor, struct memory *memory);
/* Releases and frees it wherever it is, so that its id can be used again. */
void discard_memory(struct stage *stage, struct memory *memory);
/* Unshared, poisoned, and needing no acquire. */
struct memory *private_buffer(struct actor *actor, uint64_t size);

void acquire(struct actor *actor, struct memory *memory);
void release(struct actor *actor, struct memory *memory);
/* One command for them all. */
void acquire_all(struct actor *actor, struct memory *const *memories, size_t count);
void release_all(struct actor *actor, struct memory *const *memories, size_t count);
/* Releases, waits on the host, and acquires on the other side. */
void move_memory(struct actor *from, struct actor *to, struct memory *memory);
/* Releases what the script left acquired. */
void release_everything(struct stage *stage);

/* Writes the next generation. */
void write_pattern(struct actor *actor, struct memory *memory);
/* Changes every word in a way that depends on what it held. */
void transform(struct actor *actor, struct memory *memory);
/* Reads everything, guard bands too, and waits to compare it. */
void expect_content(struct actor *actor, struct memory *memory);
void expect_content_from(struct actor *actor, struct memory *memory, uint64_t offset);

/* Moves it, and expects its content there. */
void pass_memory(struct actor *from, struct actor *to, struct memory *memory);
/* The producer writes and passes it, and then the consumer does. */
void trade(struct stage *stage, struct memory *memory);
/* Writes each, moves all with one release and one acquire, and expects the content of each. */
void pass_all(struct actor *from, struct actor *to, struct memory *const *memories, size_t count);

/* The two halves of expect_content(), for at most LONGEST_ACCESS bytes. */
void start_reading(struct actor *actor, struct memory *memory);
void check_reading(struct actor *actor, struct memory *memory);
