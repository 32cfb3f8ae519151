#pragma once

#include <dlfcn.h>

/* The function that a preloaded one stands in front of. */
#define BENEATH(name)                                                                              \
    ({                                                                                             \
        static void *_Atomic function;                                                             \
        if (!function)                                                                             \
            function = dlsym(RTLD_NEXT, #name);                                                    \
        (__typeof__(name) *)function;                                                              \
    })
