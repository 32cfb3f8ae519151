/* Verbs for buffers and images. The model knows what each byte should hold, so scripts never say.
 */
#pragma once

#include "orchestrator/script/verbs/handle.h"

/* The pairs for a scenario about the importer, whose producer is the exporter. */
enum {
    FROM_VULKAN = VK_TO_CL | VK_TO_VK
};

/* An object, under the same name in every process that has it. */
struct memory {
    name_id name;
    struct memory_spec spec;
    struct process *exporter;
    name_id exported; /* the exporter's name for the storage */
};

/* A poisoned buffer with guard bands, which both sides have and the producer has acquired. */
struct memory *share_buffer(struct builder *b, uint64_t size);
/*
 * The same from the spec of a buffer or an image, and written from edge to edge. An image that a
 * side does not offer ends its optional block, or else skips the case.
 */
struct memory *share_memory(struct builder *b, struct memory_spec spec);
/* The same in the `room` of the allocation of `first`. */
struct memory *share_within(struct builder *b, const struct memory *first, struct memory_spec spec);
/* The same for any two processes, of which `first` has acquired it. */
struct memory *share_between(struct process *first, struct process *second,
                             struct memory_spec spec);

/* A buffer that only the producer has, written and released. */
struct memory *written_by_exporter(struct builder *b, uint64_t size);
/* The same in a host-visible type, if there is one. Drivers manage those apart from the rest. */
struct memory *written_in_host_memory(struct builder *b, uint64_t size);
/* A sub-buffer, or a Vulkan buffer bound at an offset. It needs no acquire of its own. */
struct memory *make_part(struct process *process, struct memory *whole, uint64_t origin,
                         uint64_t size);
/* A further object over the same storage, from a new export. */
struct memory *import_again(struct process *process, const struct memory *memory);
/* The same by the opaque_fd of a dma_buf that has two types. */
struct memory *import_as_opaque_fd(struct process *process, const struct memory *memory);

/* The parts of sharing a buffer, for scenarios that arrange it themselves. */
struct memory *allocate(struct process *exporter, uint64_t size); /* poisoned, released */
struct handle *export_memory(struct memory *memory);
void import_memory(struct process *process, struct memory *memory, struct handle *handle);
/* Exports to the process, unless it is the exporter. */
void give_memory(struct process *process, struct memory *memory);
/* Releases it if need be, waits for the process's queues and destroys its object. */
void free_memory(struct process *process, struct memory *memory);
/* Frees it wherever it is, so that its name can be used again. */
void discard_memory(struct builder *b, struct memory *memory);
/* Unshared, poisoned, and needing no acquire. */
struct memory *private_buffer(struct process *process, uint64_t size);

void acquire(struct process *process, struct memory *memory);
void release(struct process *process, struct memory *memory);
/* Releases, waits on the host, and acquires on the other side. */
void move_memory(struct process *from, struct process *to, struct memory *memory);

/* Writes the next generation. */
void write_pattern(struct process *process, struct memory *memory);
/* Changes every word in a way that depends on what it held. */
void transform(struct process *process, struct memory *memory);
/* Reads everything, guard bands too, and waits to compare it. */
void expect_content(struct process *process, struct memory *memory);
void expect_content_from(struct process *process, struct memory *memory, uint64_t offset);
/* The two halves of expect_content(), for at most LONGEST_ACCESS bytes. */
void start_reading(struct process *process, struct memory *memory);
void check_reading(struct process *process, struct memory *memory);
/* Copies one private buffer to another through a socket. */
void transmit(struct process *from, struct memory *source, struct process *to,
              struct memory *target);
/* Advises if the heap usage has not grown by about this memory since DO_NOTE_USAGE. */
void expect_usage(struct process *process, struct memory *memory);

/* Moves it, and expects its content there. */
void pass_memory(struct process *from, struct process *to, struct memory *memory);
/* The producer writes and passes it, and then the consumer does. */
void trade(struct builder *b, struct memory *memory);
/* Writes each, moves all with one release and one acquire, and expects the content of each. */
void pass_all(struct process *from, struct process *to, struct memory *const *memories,
              size_t count);
