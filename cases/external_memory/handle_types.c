/* One record, and a case for each handle type that memory has. */
#include "cases/external_memory/import.h"
#include "shared/printing.h"
#include "shared/text.h"

#define GROUP "external_memory"

static void register_for(const struct single_process_case *record, enum handle_type handle)
{
    const char *type = handle_type_names[handle];
    struct single_process_case *typed = must_alloc(sizeof *typed);
    *typed = *record;
    typed->handle = handle;
    typed->needs = format_text(IMPORTS "_%s%s", type, record->needs + strlen(IMPORTS));
    if (handle != HANDLE_OPAQUE_FD)
        typed->name = format_text(GROUP ".%s%s", type, record->name + strlen(GROUP));
    register_single_process_cases(typed, 1);
}

void register_import_cases(const struct single_process_case *records, size_t count)
{
    for (const struct single_process_case *record = records; record < records + count; record++) {
        bool imports = starts_with(record->needs, IMPORTS);
        if (!imports)
            register_single_process_cases(record, 1);
        for (enum handle_type handle = 0; imports && handle < HANDLE_TYPE_COUNT; handle++)
            if (handle_carries(handle, OBJECT_BUFFER))
                register_for(record, handle);
    }
}
