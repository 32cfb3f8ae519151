/*
 * What the recorder cannot learn from driver calls: what the host does between them, and what a
 * check expected. A note costs one branch unless `handoff reproduce` is recording.
 */
#pragma once

#include "shared/data/image/pixels.h"

struct recorder {
    /*
     * These take C text, which may use orchestrator/reproduce/runtime.c.in. In it the following
     * stand for the next argument:
     *
     *   %d  an int64_t         %s  a string, as a literal      %t  more C text
     *   %p  a handle, or a pointer into memory that a driver call has seen
     *   %P  the handle that an earlier call gave the same value
     *   %f  a descriptor       %F  a new descriptor            %M  new memory, then its size
     *   %n  the name of an OpenCL query (an int)
     *   %a  a new answer, which has this value (an int64_t)
     *   %c  the latest code with this value (an int) that a call returned
     *   %v  the latest answer with this value (an int64_t)     %z  likewise, for a size
     */
    void (*statement)(const char *text, ...); /* which the host has just carried out */
    void (*derived)(const char *text, ...);   /* one that only computes what it sets */
    void (*expected)(const char *text, ...);  /* the condition of a check that is about to fail */
    void (*required)(const char *text, ...);  /* of a device, for the case to apply to it */
    /* `names` are codes with " or " between them. */
    void (*expected_code)(int actual, const char *names);
    /* What the case does here has no form in a reproducer. */
    void (*obstacle)(const char *why);
    /* A statement stands for this thread's calls. */
    void (*stands_in)(void);

    void (*step)(const char *name);
    /* Starts one of `count` rounds that make the same calls, unless those give objects. */
    void (*round)(uint32_t index, uint32_t count);
    /* The lane may judge the latest answers. */
    void (*answered)(void);
    void (*failed)(const char *reason);
    void (*started_clock)(void);
    void (*sent)(int fd);
    void (*received)(int fd);

    void (*allocated)(const void *memory, size_t size);
    /* Host memory may from now on hold these words. */
    void (*patterned)(struct pattern pattern, uint64_t position, struct word_mask mask);
    void (*wrote)(const void *memory, size_t size);
    void (*copied)(void *target, struct pitches target_pitches, const void *source,
                   struct pitches source_pitches, size_t row_size, size_t rows, size_t slices);

    /* Checks of data. A reproducer keeps those that passed too: a race may be lost in any round. */
    void (*checks_words)(const void *data, size_t size, struct pattern pattern, uint64_t position,
                         struct word_mask mask, bool passes);
    void (*checks_bytes)(const void *data, const void *expected, size_t size);
};

/* NULL unless this worker's calls are being recorded. */
extern const struct recorder *recorder;

#define NOTE(what, ...) (recorder ? recorder->what(__VA_ARGS__) : (void)0)

/* memcpy(), for data that a driver gave or will take. */
void noted_copy(void *target, const void *source, size_t size);
