/* Imported memory objects. */
#pragma once

#include "layers/faults/opencl/faults.h"

/*
 * Faults in what is shared give the application a private object, and keep the real import behind
 * it. Acquire and release then copy between the two, leaving out whatever the fault loses.
 */
struct import {
    struct record record;
    struct properties properties;
    cl_mem real;      /* The record's own handle, unless the application has a private object. */
    size_t size;      /* Of a buffer; 0 for an image. */
    size_t region[3]; /* Of an image. */
    int slice_axis;   /* The axis of `region` that counts slices or layers. */
    ino_t payload;
    bool is_duplicate; /* Of a payload that was already imported. */
    bool guarded;      /* By a semaphore. */
    unsigned acquires, releases;
    cl_event latest_release; /* Kept only by the fault that needs it. */
    int owed_fd;
};

/* NULL for any other object. */
struct import *find_import(cl_mem memory);
/* Whether the selected fault can spoil this import by copying. */
bool needs_private_object(const struct import *import);
/* Notes that a semaphore is in use beside the live imports. */
void guard_imports(void);
