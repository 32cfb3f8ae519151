/* What semaphores and fences have in common. */
#include <stdlib.h>

#include "layers/faults/vulkan/faults.h"

void sync_created(struct records *records, uint64_t key, bool exportable, bool timeline)
{
    struct sync *sync = record_add(records, key, sizeof(*sync));
    sync->exportable = exportable;
    sync->timeline = timeline;
    sync->owed_fd = -1;
}

void sync_imported(struct sync *sync, bool temporary, int owed_fd)
{
    drop_fd(&sync->owed_fd);
    sync->owed_fd = owed_fd;
    sync->imported = true;
    sync->temporary = temporary;
    sync->permanent_import |= !temporary;
}

void sync_destroyed(struct records *records, uint64_t key)
{
    struct sync *sync = record_release(records, key);
    if (sync)
        drop_fd(&sync->owed_fd);
    free(sync);
}

struct sync *if_shared(struct sync *sync)
{
    return sync && (sync->exportable || sync->imported) ? sync : NULL;
}

void vary_exported_sync_fd(int *fd)
{
    bool blocks = SELECTED(vk_legal_blocks_in_export);
    enum fault_id habit =
        blocks ? FAULT_ID_vk_legal_blocks_in_export : FAULT_ID_vk_legal_exports_minus_one;
    if (*fd >= 0 && is_selected(habit) && sync_fd_signals(*fd, blocks ? -1 : 0) && inject(habit))
        drop_fd(fd);
}

void slow_down(void)
{
    if (INJECT(vk_legal_slow))
        dawdle();
}
