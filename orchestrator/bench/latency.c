/* How long a signal takes to reach the consumer and come back. */
#include "orchestrator/bench/samples.h"
#include "orchestrator/bench/scripts.h"

struct rally {
    struct stage *stage;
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
    struct stage *s = rally->stage;
    wait_link(s->consumer, rally->ping);
    signal_link(s->consumer, rally->pong);
    wait_link(s->producer, rally->pong);
    finish(s->producer);
    signal_link(s->producer, rally->ping);
    join(s->producer);
}

void time_round_trips(struct stage *s)
{
    const struct brief *brief = s->argument;
    struct rally rally = {s};
    rally.ping = share_link(s->producer, s->consumer);
    rally.pong = share_link(s->consumer, s->producer);

    signal_link(s->producer, rally.ping);
    *brief->findings = sample_round_trips(answer_and_ping, &rally, brief->seconds);
    wait_link(s->consumer, rally.ping);
}
