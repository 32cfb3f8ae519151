#pragma once

#include "orchestrator/script/model/model.h"

/*
 * A valid script that the ends advertise all they need for, and in which every write is read. The
 * seed and the ends decide it. NULL if this seed came to nothing. The caller frees it.
 */
struct script *generate_script(end_finder *find_end, uint64_t seed);
