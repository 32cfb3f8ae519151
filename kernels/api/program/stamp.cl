/* SALT comes from the options or from a header, and shows in every word. */
#ifdef WITH_HEADERS
#include "folder/pepper.h"
#include "salt.h"
#endif
#ifndef SALT
#define SALT 0
#endif

kernel void stamp(global uint *words, uint multiplier, uint addend)
{
    words[get_global_id(0)] = words[get_global_id(0)] * multiplier + addend + SALT;
}
