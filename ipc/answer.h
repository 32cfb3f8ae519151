/* What a step gives back. Its row in ipc/steps.def says which type that is. */
#pragma once

#include "ipc/wire.h"
#include "shared/data/image/layout.h"

enum answer_type {
    ANSWER_NONE,
    ANSWER_TRUTH,
    ANSWER_COUNT,
    ANSWER_BYTES,
    ANSWER_NANOSECONDS,
    ANSWER_PAYLOAD,
    ANSWER_ROUTES,
    ANSWER_MEMORY_TYPES,
    ANSWER_MODIFIER,
    ANSWER_LAYOUT,
    ANSWER_FD_NUMBER,
    ANSWER_FD_FLAGS,
    ANSWER_FILE,
    ANSWER_IDENTITY,
    ANSWER_TYPE_COUNT,
};

enum {
    UUID_SIZE = 16
};

struct pci_address {
    uint32_t domain, bus, device, function;
};

struct device_identity {
    uint8_t device_uuid[UUID_SIZE];
    uint8_t driver_uuid[UUID_SIZE];
    struct pci_address pci;
    bool has_pci;
};

struct answer {
    enum answer_type type;
    union {
        bool truth;
        uint32_t count;
        wire_i64 bytes; /* -1 if the system would not say */
        wire_u64 nanoseconds;
        wire_u64 payload;      /* a timeline's counter, or else 1 if the object is signalled */
        uint32_t routes;       /* a BIT() for each */
        uint32_t memory_types; /* a BIT() for each */
        wire_u64 modifier;
        enum layout_relation layout;
        int32_t fd_number;
        int32_t fd_flags; /* -1 for the sync_fd -1 */
        wire_u64 file;    /* equal for descriptors of one file; 0 if the descriptor is closed */
        struct device_identity identity;
    };
};
WIRE_SIZE(struct answer, 64);

/* To read an answer as another type than it has is a suite error. */
bool answered_truth(struct answer answer);
uint32_t answered_count(struct answer answer);
int64_t answered_bytes(struct answer answer);
uint64_t answered_nanoseconds(struct answer answer);
uint64_t answered_payload(struct answer answer);
uint32_t answered_routes(struct answer answer);
uint32_t answered_memory_types(struct answer answer);
uint64_t answered_modifier(struct answer answer);
enum layout_relation answered_layout(struct answer answer);
int answered_fd_number(struct answer answer);
int answered_fd_flags(struct answer answer);
uint64_t answered_file(struct answer answer);
struct device_identity answered_identity(struct answer answer);

void require_answer_type(const struct answer *answer, enum answer_type type);
/* For one that was received, and may hold any bytes. */
bool answer_is_well_formed(const struct answer *answer, enum answer_type type);
