/* Values as C expressions, and the forms that both APIs use. */
#pragma once

#include "layers/record/call.h"

const void *field_address(struct field field);
void *field_pointer(struct field field);
int64_t field_number(struct field field);
/* Its `member` is NULL if there is none of that name. */
struct field sibling(struct field field, const char *name);
/* How many items it points at. */
size_t field_length(struct field field);

int64_t read_number(const struct type *type, const void *value);
void print_number(struct call *call, const struct type *type, int64_t number);
void print_handle(struct call *call, const struct type *type, uint64_t handle);
void print_descriptor(struct call *call, int fd);
/* A structure is given in braces, without its members that are zero. */
void print_value(struct call *call, const struct type *type, const void *value);
/* A compound literal, as a pointer. */
void print_list(struct call *call, const struct type *type, const void *items, size_t count);
/* Prints NULL and returns true if the field is a null pointer. */
bool printed_null(struct call *call, struct field field);

/* A pointer to these bytes, which the call only reads. Long ones become a constant. */
void print_bytes(struct call *call, const void *bytes, size_t size, const char *stem);
void print_string(struct call *call, const char *text, size_t length);

extern const struct form form_value, form_array, form_input, form_output, form_string, form_strings,
    form_bytes, form_opaque, form_descriptor, form_new_descriptor,
    form_code,   /* a result that is an error code */
    form_object; /* a result that is a handle */

/* For a code that is returned through a pointer too. */
void take_code(struct call *call, const struct type *type, int64_t code);
