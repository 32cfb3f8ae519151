/* Who holds each range of shared memory, and whether each hand-over is ordered. */
#include "orchestrator/check/judge/state.h"

/* One step that touches memory. */
struct access {
    struct judge *judge;
    struct payload *payload;
    const struct queue *queue;
    const struct past *past;
    struct claim claim; /* what it would leave behind */
    bool staged;        /* its API has stages, and lets fresh memory go without an acquire */
    bool discards;
};

typedef bool claim_test(const struct access *access, const struct claim *claim);

static bool overlaps(const struct access *access, const struct claim *claim)
{
    return claim->begin < access->claim.end && access->claim.begin < claim->end;
}

/* The latest claim in the range that passes. */
static struct claim *find(const struct access *access, claim_test *test)
{
    for (size_t i = access->payload->claims.count; i-- > 0;) {
        struct claim *claim = &access->payload->claims.items[i];
        if (overlaps(access, claim) && test(access, claim))
            return claim;
    }
    return NULL;
}

/* Cuts the range out of the claims that pass. */
static void cut(const struct access *access, claim_test *test)
{
    for (size_t i = access->payload->claims.count; i-- > 0;) {
        struct claim left = access->payload->claims.items[i], right = left;
        if (!overlaps(access, &left) || !test(access, &left))
            continue;
        left.end = access->claim.begin;
        right.begin = access->claim.end;
        if (left.begin < left.end)
            add_claim(access->payload, left);
        if (right.begin < right.end)
            add_claim(access->payload, right);
        remove_claim(access->payload, i);
    }
}

/*
 * Vulkan gives an ownership transfer no stage of its own. Applications name the stages on either
 * side of it, and so both count.
 */
static bool follows(const struct access *access, const struct mark *earlier)
{
    const struct mark *mark = access->claim.mark;
    const struct trace *trace = past_find(access->past, earlier);
    if (!trace || !access->staged)
        return trace || past_awaited(access->past, earlier);
    if (!mark->is_barrier)
        return trace->gate & mark->after;
    return trace->scope & mark->before || trace->gate & mark->after & ~STAGE_LAST ||
           (earlier->is_barrier && earlier->queue == mark->queue);
}

static bool is_ours(const struct access *access, const struct claim *claim)
{
    return claim->mark->party == access->claim.mark->party;
}

static bool conflicts(const struct access *access, const struct claim *claim)
{
    if (access->judge->readers_may_share)
        return claim->object ? claim->wrote || access->claim.wrote : false;
    return !(claim->read_only && access->claim.read_only) || claim->wrote || access->claim.wrote;
}

static bool is_our_hold(const struct access *access, const struct claim *claim)
{
    return claim->kind == CLAIM_HOLD && is_ours(access, claim) &&
           claim->object == access->claim.object;
}

static bool is_same_hold(const struct access *access, const struct claim *claim)
{
    return is_our_hold(access, claim) && claim->resource == access->claim.resource;
}

static bool is_same_acquire(const struct access *access, const struct claim *claim)
{
    return is_same_hold(access, claim) && claim->mark->kind == EVENT_ACQUIRE;
}

static bool is_their_hold(const struct access *access, const struct claim *claim)
{
    return claim->kind == CLAIM_HOLD && !is_ours(access, claim) && conflicts(access, claim);
}

static bool is_release(const struct access *access, const struct claim *claim)
{
    (void)access;
    return claim->kind == CLAIM_RELEASE;
}

static bool is_their_release(const struct access *access, const struct claim *claim)
{
    return claim->kind == CLAIM_RELEASE && !is_ours(access, claim);
}

static bool is_our_discard(const struct access *access, const struct claim *claim)
{
    return claim->kind == CLAIM_DISCARD && is_ours(access, claim);
}

static bool is_unordered_release(const struct access *access, const struct claim *claim)
{
    return claim->kind == CLAIM_RELEASE && conflicts(access, claim) &&
           !follows(access, claim->mark) &&
           (!is_ours(access, claim) ||
            (claim->object == access->claim.object && access->claim.mark->kind == EVENT_ACQUIRE));
}

static bool is_their_unordered_use(const struct access *access, const struct claim *claim)
{
    return claim->kind == CLAIM_USE && !is_ours(access, claim) && !claim->reported &&
           conflicts(access, claim) && !follows(access, claim->mark);
}

static bool is_unordered_acquire(const struct access *access, const struct claim *claim)
{
    return is_our_hold(access, claim) && claim->mark->kind == EVENT_ACQUIRE &&
           !follows(access, claim->mark);
}

static bool is_our_unordered_use(const struct access *access, const struct claim *claim)
{
    return claim->kind == CLAIM_USE && is_ours(access, claim) &&
           claim->object == access->claim.object && !claim->reported &&
           !follows(access, claim->mark);
}

/* Whatever follows the new use follows this one too. */
static bool is_superseded_use(const struct access *access, const struct claim *claim)
{
    const struct mark *mark = access->claim.mark;
    return claim->kind == CLAIM_USE && is_ours(access, claim) &&
           (access->claim.wrote || !claim->wrote) &&
           (follows(access, claim->mark) || (access->staged && claim->mark->queue == mark->queue &&
                                             claim->mark->after == mark->after));
}

/* What an earlier holder left. A reader that shares with this one has not been followed. */
static bool is_history(const struct access *access, const struct claim *claim)
{
    if (claim->kind == CLAIM_HOLD || claim->kind == CLAIM_DISCARD)
        return !claim->object || is_our_discard(access, claim);
    return (claim->kind == CLAIM_RELEASE || !is_ours(access, claim) ||
            past_awaited(access->past, claim->mark)) &&
           (is_ours(access, claim) || conflicts(access, claim) || follows(access, claim->mark));
}

/* Narrows the range to its first part that this object does not hold. False if there is none. */
static bool narrow_to_gap(struct access *access)
{
    for (bool moved = true; moved && access->claim.begin < access->claim.end;) {
        moved = false;
        FOR_EACH (claim, access->payload->claims) {
            if (is_our_hold(access, claim) && claim->begin <= access->claim.begin &&
                access->claim.begin < claim->end) {
                access->claim.begin = claim->end;
                moved = true;
            }
        }
    }
    FOR_EACH (claim, access->payload->claims)
        if (is_our_hold(access, claim) && overlaps(access, claim))
            access->claim.end = claim->begin;
    return access->claim.begin < access->claim.end;
}

static struct finding finding_of(const struct access *access, enum mistake mistake,
                                 const struct claim *other)
{
    return (struct finding){
        mistake, {access->claim.mark->deed, other ? other->mark->deed : (struct deed){0}}};
}

/* `vulkan` follows the object, and `opencl` the call, in what `exec` prints. */
static void report(const struct access *access, struct finding finding, const char *vulkan,
                   const char *opencl)
{
    const struct deed *deed = &finding.deeds[0];
    PHRASE(finding.misuse, "%s %s", access->staged ? deed->object.label : deed_call(deed),
           access->staged ? vulkan : opencl);
    ledger_add(access->judge->ledger, finding);
}

static void report_not_released(const struct access *access, const struct claim *hold)
{
    struct finding finding = finding_of(access, NOT_RELEASED, hold);
    const struct deed *holder = &hold->mark->deed;
    bool acquires = access->claim.mark->kind == EVENT_ACQUIRE;
    PHRASE(finding.what, "%s memory that %s has not released", acquires ? "acquires" : "uses",
           deed_api(holder));
    PHRASE(finding.missing, "%s after that %s, and a semaphore or host wait between it and this %s",
           strcmp(deed_api(holder), "Vulkan") == 0 ? "a barrier to VK_QUEUE_FAMILY_EXTERNAL"
                                                   : "clEnqueueReleaseExternalMemObjectsKHR",
           holder->verb, finding.deeds[0].verb);
    PHRASE(
        finding.misuse,
        "process %d %s memory that process %d has not released, and it was written in the meantime",
        (int)finding.deeds[0].pid, acquires ? "acquired" : "used", (int)holder->pid);
    ledger_add(access->judge->ledger, finding);
}

static void report_unordered(const struct access *access, const struct claim *earlier)
{
    struct finding finding = finding_of(access, UNORDERED, earlier);
    const char *ours = finding.deeds[0].verb, *theirs = finding.deeds[1].verb;
    const struct point *signal = access->queue ? access->queue->latest_signal : NULL;
    PHRASE(finding.what, "is not ordered after %s's %s", deed_api(&finding.deeds[1]), theirs);
    if (past_find(access->past, earlier->mark)) {
        PHRASE(
            finding.missing,
            "the stage of this %s, in the stage mask of the wait or of a barrier that follows it",
            ours);
    } else if (earlier->mark->awaited_in_private) {
        PHRASE(finding.missing,
               "no semaphore between that %s and this %s, and the other process sent its message "
               "before its host wait, not after",
               theirs, ours);
    } else if (signal && signal->party == earlier->mark->party) {
        finding.deeds[2] = signal->deed;
        PHRASE(finding.missing,
               "no semaphore or host wait between that %s and this %s: the latest signal waited "
               "for %s the %s",
               theirs, ours,
               signal->sequence < earlier->mark->sequence
                   ? "comes before"
                   : "is not ordered, by its queue, events or stage mask, after",
               theirs);
    } else {
        PHRASE(finding.missing, "no semaphore or host wait between that %s and this %s", theirs,
               ours);
    }
    ledger_add(access->judge->ledger, finding);
}

static void report_outside_bracket(const struct access *access, const struct claim *earlier)
{
    struct finding finding = finding_of(access, OUTSIDE_BRACKET, earlier);
    PHRASE(finding.what, "is not ordered after its own side's %s", finding.deeds[1].verb);
    PHRASE(finding.missing, "%s",
           past_find(access->past, earlier->mark)
               ? "a barrier, or a chain of them, whose stage masks join the two"
               : "an event, a semaphore or a host wait between the two");
    ledger_add(access->judge->ledger, finding);
}

/* Returns whether there was a mistake. */
static bool check_order(const struct access *access)
{
    const struct claim *earlier = find(access, is_unordered_release);
    if (!earlier)
        earlier = find(access, is_their_unordered_use);
    if (earlier)
        report_unordered(access, earlier);
    return earlier;
}

static bool check_hand_over(const struct access *access)
{
    const struct claim *hold = find(access, is_their_hold);
    if (hold)
        report_not_released(access, hold);
    return hold || check_order(access);
}

static void acquire(struct access *access)
{
    const struct claim *twice = find(access, is_same_acquire);
    if (twice) {
        struct finding finding = finding_of(access, ACQUIRED_TWICE, twice);
        PHRASE(finding.what, "acquires memory that is already acquired");
        PHRASE(finding.missing, "a release between the two acquires");
        report(access, finding, "is acquired twice, with no release in between",
               "of memory that is already acquired");
    }
    access->claim.reported = twice || check_hand_over(access);
    cut(access, is_same_hold);
    add_claim(access->payload, access->claim);
}

static void report_not_acquired(const struct access *access, const struct claim *release)
{
    struct finding finding = finding_of(access, NOT_ACQUIRED, release);
    PHRASE(finding.what, "uses memory that is not acquired");
    PHRASE(finding.missing, "%s before this use%s",
           access->staged ? "a barrier from VK_QUEUE_FAMILY_EXTERNAL"
                          : "clEnqueueAcquireExternalMemObjectsKHR",
           release && is_ours(access, release) ? ", or a later release" : "");
    report(access, finding, "is accessed, but was not acquired after its last release",
           "uses imported memory that is not acquired");
}

/* Vulkan owns memory by using it, if nobody has released it or if its contents are discarded. */
static void take_by_use(struct access gap)
{
    const struct claim *release = find(&gap, is_release);
    gap.claim.reported = true;
    if (release && !gap.discards && !find(&gap, is_their_hold))
        report_not_acquired(&gap, release);
    else
        gap.claim.reported = check_hand_over(&gap);
    add_claim(gap.payload, gap.claim);
}

/* Returns whether it is unordered after the other side. The acquire has judged most holds. */
static bool check_held_use(const struct access *access)
{
    bool may_share = access->judge->readers_may_share || access->claim.read_only;
    const struct claim *other = may_share ? find(access, is_their_hold) : NULL;
    if (other) {
        report_not_released(access, other);
        return false;
    }
    if (check_order(access))
        return true;
    other = find(access, is_unordered_acquire);
    if (other)
        report_outside_bracket(access, other);
    return false;
}

static void use(struct access *access)
{
    const struct claim *hold = find(access, is_our_hold);
    bool reported = hold && (hold->reported || check_held_use(access));
    for (struct access gap = *access; narrow_to_gap(&gap); gap = *access) {
        if (!access->staged) {
            report_not_acquired(access, find(&gap, is_release));
            return;
        }
        take_by_use(gap);
    }
    FOR_EACH (claim, access->payload->claims) {
        if (overlaps(access, claim) && is_our_hold(access, claim)) {
            claim->wrote |= access->claim.wrote;
            claim->reported |= reported;
        }
    }
    cut(access, is_superseded_use);
    access->claim.kind = CLAIM_USE;
    add_claim(access->payload, access->claim);
}

/* Returns whether it reported that. Vulkan may release what nobody has touched. */
static bool check_unowned(const struct access *access)
{
    for (struct access gap = *access; narrow_to_gap(&gap);
         gap.claim.begin = gap.claim.end, gap.claim.end = access->claim.end) {
        const struct claim *other = find(&gap, is_their_hold);
        if (!other)
            other = find(&gap, is_release);
        bool is_alias =
            other && is_ours(access, other) && other->resource != access->claim.resource;
        if (access->staged && (!other || is_alias))
            continue;
        struct finding finding = finding_of(access, RELEASED_UNOWNED, other);
        PHRASE(finding.what, "releases memory that is not acquired");
        PHRASE(finding.missing, "an acquire before this release");
        report(access, finding,
               other && is_ours(access, other)
                   ? "is released twice, with no acquire in between"
                   : "is released, but was not acquired from its last owner",
               "of memory that is not acquired");
        return true;
    }
    return false;
}

static void release(struct access *access)
{
    struct claim *earlier = find(access, is_our_unordered_use);
    if (!earlier)
        earlier = find(access, is_unordered_acquire);
    if (!check_unowned(access) && earlier) {
        report_outside_bracket(access, earlier);
        earlier->reported = true;
    }
    FOR_EACH (claim, access->payload->claims)
        if (overlaps(access, claim) && is_our_hold(access, claim))
            access->claim.wrote |= claim->wrote;
    bool by_acquire = find(access, is_same_acquire);
    cut(access, by_acquire ? is_same_hold : is_our_hold);
    cut(access, is_history);
    access->claim.kind = CLAIM_RELEASE;
    add_claim(access->payload, access->claim);
}

/* Discarding is harmless until something reads what was lost. */
static void check_contents(const struct access *access, struct claim claim)
{
    const struct claim *discard = find(access, is_our_discard);
    if (discard && !claim.mark->is_barrier && !claim.wrote) {
        struct finding finding = finding_of(access, DISCARDED, discard);
        PHRASE(finding.what, "reads an image whose contents were discarded");
        PHRASE(finding.missing,
               "an acquire whose old layout is the one that the image was released in");
        ledger_add(access->judge->ledger, finding);
    }
    if (!claim.mark->is_barrier || access->discards)
        cut(access, is_our_discard);
    claim.kind = CLAIM_DISCARD;
    if (access->discards && !claim.wrote && find(access, is_their_release))
        add_claim(access->payload, claim);
}

static struct trace trace_of(struct mark *mark, bool staged)
{
    if (!staged)
        return (struct trace){mark, EVERY_STAGE, EVERY_STAGE};
    if (!mark->is_barrier)
        return (struct trace){mark, mark->after | STAGE_LAST, 0};
    uint32_t source = mark->kind == EVENT_RELEASE ? mark->before & ~STAGE_FIRST : 0;
    return (struct trace){mark, source | mark->after, mark->after};
}

void judge_access(struct judge *judge, const struct command *command, const struct step *step,
                  struct past *past)
{
    const struct event *event = &step->event;
    if (event->begin >= event->end)
        return;
    struct mark *mark = mark_new(judge, command, step);
    struct access access = {
        judge,
        step->object->payload,
        command->queue,
        past,
        {CLAIM_HOLD, mark, event->begin, event->end, step->object, event->resource,
         .read_only = event->flags & USE_READ_ONLY,
         .wrote = event->kind == EVENT_USE && !(event->flags & USE_READS)},
        .staged = command->opening.flags & COMMAND_PIPELINED,
        .discards = event->flags & USE_DISCARDS,
    };
    judge->ledger->followed.uses += event->kind == EVENT_USE;
    judge->ledger->followed.transfers += event->kind != EVENT_USE;
    check_contents(&access, access.claim);
    if (event->kind == EVENT_USE)
        use(&access);
    else if (event->kind == EVENT_ACQUIRE)
        acquire(&access);
    else
        release(&access);
    past_add(past, trace_of(mark, access.staged));
    mark_drop(mark);
}
