/* A failure that a later build can cure. */
#ifndef CURED
#error this program is broken on purpose
#endif
