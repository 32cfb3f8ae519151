/* Steps that are about a descriptor's number, or the file behind it. */
#pragma once

#include "shared/steps/step.h"

void renumber_handle(const struct step *step);
void report_handle_size(const struct step *step);
void report_handle_number(const struct step *step);
void report_handle_file(const struct step *step);
void plant_file(const struct step *step);
