/*
 * Goes through a script in the order that it runs: round its loops, and with each compound
 * instruction spelled out. Every primitive goes to the model, and then to the performer, if any.
 */
#pragma once

#include "orchestrator/script/model/model.h"

enum {
    LEAK_STRETCHES = 4,
    FEWEST_LEAK_CYCLES = 24, /* in fewer, a driver that closes late can look as if it leaked */
};

/* What only a driver can answer. */
struct performer {
    /* False if the driver declines to import an image, as it may. */
    bool (*perform)(void *self, const struct instruction *primitive);
    /* Fills in the routes of the declaration. False if a side does not offer the image. */
    bool (*find_routes)(void *self, struct instruction *image);
    void (*count_image)(void *self, const struct image_spec *image, bool shared);
    /* A BIT() for each that the declared buffer may have. */
    uint32_t (*find_memory_types)(void *self, const struct instruction *buffer);
    /* One of those that the declared image's exporter has, or ANY_MODIFIER after the last. */
    uint64_t (*find_modifier)(void *self, const struct instruction *image, uint32_t position);
    /* After each stretch of a leak loop, with every process idle. */
    void (*end_leak_stretch)(void *self, size_t stretch, uint64_t cycles);
};

struct walk {
    struct model *model;
    const struct performer *performer; /* NULL to check only, as if drivers offered everything */
    void *self;

    uint64_t effort;
    unsigned optional_depth;
    bool declined; /* the rest of the innermost optional block is left out */
    bool in_leak_loop;
    uint32_t barred_types;    /* for the next buffer */
    const uint64_t *modifier; /* for the next image, or NULL */
};

/* Each returns false if the model refuses, and leaves the reason there. */
bool walk_script(struct walk *walk);
/* For a script that is run as it is written, and so has no blocks. */
bool walk_instruction(struct walk *walk, const struct instruction *instruction);
/* For a script that is still growing: its lines from `first`, which is outside any block. */
bool walk_from(struct walk *walk, size_t first);
bool walk_conclusion(struct walk *walk);

/* Whether the model accepts the script, whatever the ends. */
bool check_script(const struct script *script, struct refusal *refusal);

/* For expand.c. */
void walk_on(struct walk *walk, struct instruction instruction);
/* Frees what has been made since the model had counted `births`. */
void discard_since(struct walk *walk, uint32_t births);
void release_everything(struct walk *walk);
#define PRIMITIVE(...)
#define COMPOUND(id, name, ...) void expand_##name(struct walk *walk, const struct instruction *in);
#define BLOCK(...)
#include "orchestrator/script/instructions.def"
#undef PRIMITIVE
#undef COMPOUND
#undef BLOCK
