/* Each name is a prefix of another, or has one, in both orders. */
#define STAMP(name, salt)                                                                          \
    kernel void name(global uint *words, uint multiplier, uint addend)                             \
    {                                                                                              \
        words[get_global_id(0)] = words[get_global_id(0)] * multiplier + addend + salt;            \
    }

STAMP(stamp_on, SALT + 2)
STAMP(stamp, SALT)
STAMP(stamp_once, SALT + 4)
