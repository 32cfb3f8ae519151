#include "cases/interop/pixels.h"

void send_pixels(struct process *from, enum route writes, struct process *to, enum route reads,
                 struct memory *image)
{
    from->writes = writes;
    to->reads = reads;
    write_pattern(from, image);
    pass_memory(from, to, image);
}

void exchange_pixels(struct builder *b, struct memory *image)
{
    send_pixels(b->producer, BY_COPY, b->consumer, BY_KERNEL, image);
    b->consumer->reads = BY_SAMPLER;
    expect_content(b->consumer, image);
    send_pixels(b->consumer, BY_KERNEL, b->producer, BY_COPY, image);
}
