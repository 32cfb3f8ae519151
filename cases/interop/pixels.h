/* What the cases about images have in common. */
#pragma once

#include "orchestrator/script/verbs/verbs.h"

static const struct pixel_format rgba8 = {4, 8, CHANNEL_UNORM};

void send_pixels(struct process *from, enum route writes, struct process *to, enum route reads,
                 struct memory *image);
/* There and back. A kernel meets a copy, so that two wrong ideas of the format cannot cancel. */
void exchange_pixels(struct builder *b, struct memory *image);
