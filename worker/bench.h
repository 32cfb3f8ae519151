/* The steps that only `handoff bench` takes: timing, and copying memory through a socket. */
#pragma once

#include "ipc/step.h"

struct answer report_lap(const struct step *step);
void make_stream(const struct step *step);

void send_data(const struct step *step);
void receive_data(const struct step *step);
