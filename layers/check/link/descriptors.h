/* Who owns each descriptor number. These do nothing unless the library was preloaded. */
#pragma once

#include <stdint.h>

void descriptor_exported(int fd, uint64_t object, uint32_t site);
/* Before an import, and after one that succeeded. */
void descriptor_offered(int fd, uint32_t site);
void descriptor_surrendered(int fd, uint64_t object, uint32_t site);
