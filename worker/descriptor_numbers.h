/* Steps that are about a descriptor's number, or the file behind it. */
#pragma once

#include "ipc/step.h"

struct answer renumber_handle(const struct step *step);
struct answer report_handle_size(const struct step *step);
struct answer report_handle_number(const struct step *step);
struct answer report_handle_file(const struct step *step);
struct answer plant_file(const struct step *step);
