/* How long a signal takes to reach the consumer and come back. */
#include "orchestrator/bench/samples.h"
#include "orchestrator/bench/scripts.h"

struct rally {
    struct builder *builder;
    struct link *ping, *pong;
};

struct findings sample_round_trips(void (*trip)(void *), void *argument, double seconds)
{
    enum {
        WARM_UP_TRIPS = 20,
        FEWEST_TRIPS = 100, /* for a 99th percentile to mean anything */
    };
    struct samples *trips = case_alloc(sizeof *trips);
    for (int i = 0; i < WARM_UP_TRIPS; i++)
        trip(argument);

    double start = now(), deadline = start + seconds;
    while (wants_more(trips, FEWEST_TRIPS, deadline)) {
        trip(argument);
        double end = now();
        add_sample(trips, (end - start) * 1e6);
        start = end;
    }
    return (struct findings){{percentile(trips, 50), percentile(trips, 99)}, trips->count};
}

/* The next ping goes in the message that awaits this pong, so each side gets one message a trip. */
static void answer_and_ping(void *argument)
{
    const struct rally *rally = argument;
    struct builder *b = rally->builder;
    wait_link(b->consumer, rally->ping);
    signal_link(b->consumer, rally->pong);
    wait_link(b->producer, rally->pong);
    finish(b->producer);
    signal_link(b->producer, rally->ping);
    join(b->live, b->producer->party.process);
}

void time_round_trips(struct builder *b)
{
    const struct brief *brief = b->argument;
    struct rally rally = {b};
    rally.ping = share_link(b->producer, b->consumer);
    rally.pong = share_link(b->consumer, b->producer);

    signal_link(b->producer, rally.ping);
    *brief->findings = sample_round_trips(answer_and_ping, &rally, brief->seconds);
    wait_link(b->consumer, rally.ping);
}
