/* Importing memory that Vulkan, or else udmabuf, exports in this same process. */
#pragma once

#include "cases/fixture/commands.h"
#include "shared/catalogue/catalogue.h"

/*
 * A record with this need yields a case for each handle type of memory. The one for opaque_fd has
 * the record's name, and any other has its type after "external_memory".
 */
#define IMPORTS "opencl_3_0 memory_import"
#define REGISTER_IMPORT_CASES(table) REGISTER_WITH(register_import_cases, table)
void register_import_cases(const struct single_process_case *records, size_t count);

/* The property that names the case's type of handle. */
cl_uint handle_property(const struct fixture *f);
bool assumes_linear(const struct fixture *f);

enum {
    PAYLOAD_SIZE = 256 << 10,
    IMAGE_WIDTH = 37,
    IMAGE_HEIGHT = 11,
    PIXEL_SIZE = 4,
    MAX_PROPERTIES = 16,
};

/* A descriptor of a fresh allocation of PAYLOAD_SIZE bytes, closed when the case ends. */
int make_payload(const struct fixture *f);
/* The same from udmabuf. An import that refuses it ends the case with a warning. */
int make_foreign_payload(const struct fixture *f, size_t size);

/* The arguments of one import. A case starts from valid ones and changes what it is about. */
struct request {
    const struct fixture *f;
    cl_context context;
    int fd; /* a duplicate, which a successful import takes */
    cl_mem_properties properties[MAX_PROPERTIES];
    size_t property_count; /* without the terminator */
    cl_mem_flags flags;
    void *host_pointer;
    size_t size;
    bool is_image;
    cl_image_format *format;
    cl_image_desc *description;
};

struct request *buffer_request(const struct fixture *f, int payload);
struct request *image_request(const struct fixture *f, int payload);
void add_property(struct request *request, cl_mem_properties name, cl_mem_properties value);
/* `second` may be NULL. */
void add_device_list(struct request *request, cl_device_id first, cl_device_id second);

const char *import_function(const struct request *request);
cl_mem try_import(const struct request *request, cl_int *code);
cl_mem import(const struct request *request);
/* The buffer's expectation is not set: its contents are the payload's. */
struct buffer *import_buffer(const struct request *request);
struct buffer *import_with_flags(const struct fixture *f, int payload, cl_mem_flags flags);

/* Each flushes, and yields its event. */
cl_event acquire_objects(const struct fixture *f, cl_uint count, const cl_mem *objects,
                         cl_event after);
cl_event release_objects(const struct fixture *f, cl_uint count, const cl_mem *objects,
                         cl_event after);

/* A second import of the payload stands for the other side. Each acquires and releases it. */
void outside_writes(const struct fixture *f, cl_mem outside, struct buffer *buffer);
void expect_outside(const struct fixture *f, cl_mem outside, const struct buffer *buffer);

/* A view of a new context that holds only `f`'s device. It cannot build programs. */
struct fixture *context_of_its_own(const struct fixture *f);
