/* What a script may not say is refused at its line, and under its rule. */
#include <stdlib.h>
#include <string.h>

#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/text/text.h"
#include "shared/printing.h"
#include "tests/shared/support.h"

static const char preamble[] = "handoff-script 1\n"
                               "process p vulkan\n"
                               "process c opencl\n"
                               "process v vulkan\n"
                               "buffer frame size=4K handle=opaque_fd exporter=p\n"
                               "semaphore ready handle=opaque_fd exporter=p\n"
                               "semaphore copied handle=sync_fd exporter=p\n"
                               "timeline count handle=opaque_fd exporter=p between=p,v\n"
                               "fence done handle=opaque_fd exporter=p between=p,v\n";
enum {
    PREAMBLE_LINES = 9
};

#define HANDED_OVER "p release frame;p signal ready;"
#define PICTURE "image picture shape=2d extent=64x32 format=r8_uint tiling=optimal handle=opaque_fd exporter=p"
#define TILED "image picture handle=opaque_fd exporter=p between=p,v tiling=optimal "
#define SAMPLES TILED "shape=multisampled format=r8_uint usage=graphics extent=8x8"
#define ROOMY "buffer first size=4 room=1M handle=opaque_fd exporter=p;"
#define FETCHED "buffer small handle=opaque_fd exporter=p usage=graphics size="
#define PATCH "p write picture area=1x1+0+0"
#define IMPORTED "p signal copied;p export copied as=fd;p send fd to=c;c import fd as=one;"
#define DMA_BUF "p allocate b size=4K handle=dma_buf;p export b as=dma;"
#define IMAGE "image i shape=2d extent=8x8 format=rgba8_unorm handle=dma_buf exporter=p "
#define THROUGH_DMA_BUF \
    "p signal copied;p export copied as=fd;p attach-sync-file fd into=dma;" \
    "p extract-sync-file dma as=out;p send out to=c;c import out as=one;c wait one;"

/* Lines are separated by semicolons. All but the last must be accepted. */
static const struct mistake {
    const char *lines, *rule, *reason;
} forbidden[] = {
    {"c wait ready", "U-01", "no signal to consume"},
    {"p signal ready;c wait ready;c wait ready", "U-01", "no signal to consume"},
    {"v host-wait done", "U-01", "no signal to consume"},
    {"v wait count", "U-01", "must name a value"},
    {"p signal ready;p signal ready", "U-02", "no wait in between"},
    {"p signal ready;c wait ready;p signal ready", "U-02", "after the previous wait"},
    {"p signal ready;c wait ready;c signal ready;p wait ready", "U-02", "after the previous one"},
    {"p signal done;p finish;p signal done", "U-02", "no reset in between"},
    {"p export copied as=fd", "U-03", "no signal to export"},
    {"p signal copied;p export copied as=fd;p export copied as=fd2", "U-03", "no signal"},
    {"p signal copied;p wait copied;p signal copied;p export copied as=fd", "U-03", "still wait"},
    {"p wait count@1;p signal ready", "U-04", "nothing has met"},
    {"v wait count@1;v finish", "U-04", "for ever"},
    {"v host-wait count@1", "U-04", "for ever"},
    {IMPORTED "c close fd", "U-05", "which it imported"},
    {"p export frame as=fd;p send fd to=c;p dup fd as=fd2", "U-05", "which it sent away"},
    {"c export frame as=fd", "U-07", "did not make frame for export"},
    {"p export done as=fd;p send fd to=v;v import fd as=x kind=semaphore", "U-07", "cannot go"},
    {"p create x kind=timeline exports=sync_fd", "U-07", "carries no timeline"},
    {"p allocate b size=4K handle=opaque_fd udmabuf", "U-07", "take handle=dma_buf"},
    {DMA_BUF "p export b as=fd exports=opaque_fd", "U-07", "not made for export as opaque_fd"},
    {DMA_BUF "p export ready as=fd;p attach-sync-file fd into=dma", "U-07", "takes a sync_fd"},
    {"p export frame as=fd;p extract-sync-file fd as=out", "U-07", "takes a dma_buf"},
    {DMA_BUF "p release frame;p extract-sync-file dma as=out;p send out to=c;c import out as=one;"
             "c wait one;c acquire frame",
     "U-13", "no wait or finish"},
    {IMAGE "tiling=optimal modifier=0x1", NULL, "goes with modifier-by"},
    {IMAGE "tiling=optimal modifier-by=layout", NULL, "or an each-modifier block"},
    {IMAGE "tiling=linear modifier-by=list row-pitch=256", NULL, "go with modifier-by=layout"},
    {IMAGE "tiling=linear modifier-by=layout row-pitch=16", NULL, "covers a row"},
    {IMAGE "tiling=linear udmabuf", NULL, "states its layout"},
    {"p write nothing", "U-08", "nothing is named nothing"},
    {"p signal frame", "U-08", "takes no buffer"},
    {"p write ready", "U-08", "takes no semaphore"},
    {"v acquire frame", "U-08", "v does not have frame"},
    {"p destroy ready;p signal ready", "U-08", "which it destroyed"},
    {"p signal ready@2", "U-08", "no timeline"},
    {"c expect frame", "U-13", "without acquiring"},
    {"p release frame;p write frame", "U-13", "without acquiring"},
    {"c acquire frame", "U-13", "p has not released"},
    {HANDED_OVER "c acquire frame", "U-13", "no wait or finish"},
    {"p signal ready;p release frame;c wait ready;c acquire frame", "U-13", "no wait or finish"},
    {"p release frame;p release frame", "U-13", "has not acquired"},
    {"p finish;p destroy frame", "U-13", "without releasing"},
    {"p finish;p exit leaving=torn-down", "U-13", "without releasing"},
    {"p release frame;p destroy frame", "U-14", "a finish comes first"},
    {"p signal ready;p destroy ready", "U-14", "a finish comes first"},
    {"p signal done;v reset done", "U-14", "may be pending"},
    {"p write frame;kill p", "U-14", "unfinished work"},
    {IMPORTED "c wait one;c wait one", "U-15", "needs a new import"},
    {IMPORTED "c signal one", "U-15", "cannot be signalled"},
    {HANDED_OVER "c wait ready;c acquire frame;c/second write frame", "U-16", "another queue"},
    {"p signal count@5;p signal count@5", "U-19", "is no rise"},
    {"p signal count;v signal count", "U-19", "nothing orders"},
    {"p signal count@4294967296", "U-19", "too far above"},
    {"p export count as=fd;p send fd to=c;c import fd as=x", "U-19", "not in its API"},
    {"buffer b size=4K handle=opaque_fd exporter=p between=c,p kernels=read;c write b", "U-22",
     "do not let kernels"},
    {"race p c;c expect-held", NULL, "no wait holds c back"},
    {"p signal ready;race p c;c wait ready;c expect-held", NULL, "no wait holds c back"},
    {"p signal done;v expect-state done", NULL, "depends on timing"},
    {"p finish;p exit;p finish", NULL, "has ended"},
    {"p read frame by=vertex", "U-28", "usage=graphics"},
    {PICTURE ";p write picture by=draw", "U-28", "usage=graphics"},
    {PICTURE " handover=attachment", "U-28", "usage=graphics"},
    {"process t vulkan family=transfer;t private x size=4;t transform x", "U-29", "transfer queue"},
    {"process t vulkan family=compute;image z shape=2d extent=8x8 format=d16_unorm tiling=optimal "
     "handle=opaque_fd exporter=t",
     "U-29", "graphics queue"},
    {"p allocate x size=4 handle=opaque_fd within=frame", "U-08", "with room"},
    {ROOMY "v allocate x size=4 handle=opaque_fd within=first", "U-08", "first"},
    {"v wait-any count@1 done", "U-08", "not both"},
    {"p wait-any ready", "U-08", "a binary semaphore"},
    {"v wait-any count@1", "U-04", "for ever"},
};

static const struct mistake malformed[] = {
    {"p frobnicate", NULL, "no instruction 'frobnicate'"},
    {"q finish", NULL, "no earlier line declares a process 'q'"},
    {"finish", NULL, "a process goes before finish"},
    {"p write", NULL, "lacks its name"},
    {"p write frame by=post", NULL, "it is one of: kernel, copy"},
    {"p write frame size=4", NULL, "its options are: by="},
    {"p write frame by=copy by=map", NULL, "given twice"},
    {"p private x", NULL, "needs size="},
    {"p private x size=1.5K", NULL, "a size such as"},
    {"p private x size=17G", NULL, "from 1 to 16G"},
    {"p private x size=99999999999999999999", NULL, "cannot be"},
    {"p private x size=-4", NULL, "cannot be"},
    {"p stall 5", NULL, "a time such as"},
    {"p private caf\xc3\xa9 size=4", NULL, "byte 0xc3"},
    {"p signal a b c d e f g h i", NULL, "at most 8 names"},
    {"process p opencl", NULL, "already a process"},
    {"rules CL-NONE-01", NULL, "no rule 'CL-NONE-01'"},
    {"process q opencl submit=2", NULL, "only a Vulkan process has habits"},
    {"process q vulkan family=video", NULL, "graphics, compute, transfer"},
    {"p write frame by=draw", NULL, "only writes images"},
    {"p write frame content=tiles", NULL, "only for images"},
    {"p write frame area=1x1+0+0", NULL, "within a 2D image"},
    {"p write frame area=4x4", NULL, "WIDTHxHEIGHT+X+Y"},
    {"p write frame area=0x4+0+0", NULL, "from 1 to"},
    {PICTURE ";p write picture area=64x32+0+1", NULL, "within a 2D image"},
    {PICTURE ";p write picture by=clear area=1x1+0+0", NULL, "takes no area"},
    {PICTURE ";p write picture by=clear content=tiles", NULL, "one colour"},
    {PICTURE ";" PATCH ";" PATCH ";" PATCH ";" PATCH ";" PATCH, NULL, "at most 4 writes"},
    {PICTURE " changes-layout", NULL, "other than general"},
    {PICTURE " changes-layout handover=shader-read", NULL, "only Vulkan can"},
    {FETCHED "8K;p expect small by=uniform", NULL, "at most 4096 bytes"},
    {FETCHED "12;p write small;p expect small by=indirect", NULL, "content=counts"},
    {FETCHED "8;p write small content=counts;p expect small by=indirect", NULL, "12 bytes"},
    {"timeline two handle=opaque_fd exporter=p between=p,v;p signal count two;v wait-any count two",
     NULL, "depend on timing"},
    {TILED "shape=2d format=nv12 extent=64x32", NULL, "rows of both planes"},
    {TILED "shape=2d format=nv12 extent=64x48 disjoint dedicated", NULL, "not dedicated"},
    {TILED "shape=2d format=nv12 extent=64x48;p write picture area=2x2+0+0", NULL, "one plane"},
    {TILED "shape=2d format=r8_uint extent=8x8 disjoint", NULL, "only a planar image"},
    {TILED "shape=2d format=r8_uint extent=2048x2048 level=1", NULL, "too many pixels"},
    {TILED "shape=2d format=r8_uint extent=8x8 level=5", NULL, "from 0 to 4"},
    {TILED "shape=3d format=d32_float extent=8x8x2", NULL, "is 2D"},
    {SAMPLES "x2", NULL, "WIDTHxHEIGHTx4"},
    {SAMPLES "x4;p write picture by=copy", NULL, "written by draw"},
    {ROOMY "buffer x size=4 handle=opaque_fd exporter=p within=first", NULL,
     "only Vulkan can import"},
    {"p allocate x size=4 handle=opaque_fd room=4K dedicated", NULL, "exclude dedicated"},
    {"end", NULL, "closes no block"},
    {"repeat 2", NULL, "has no end"},
};

/* Without the conclusion, at which a script that stops half way would be refused. */
static bool accepts_each_line(const char *lines, struct refusal *refusal)
{
    char *text = format_text("%s%s", preamble, lines);
    for (char *end = text; (end = strchr(end, ';'));)
        *end = '\n';
    struct script *script = parse_script(text, strlen(text), refusal);
    free(text);
    if (!script)
        return false;
    struct walk walk = {model_new(script, NULL, 0)};
    bool accepted = true;
    for (size_t i = 0; i < script->length && accepted; i++) {
        walk.model->refusal.line = script->instructions[i].line;
        accepted = walk_instruction(&walk, &script->instructions[i]);
    }
    *refusal = walk.model->refusal;
    free(walk.model);
    script_free(script);
    return accepted;
}

static void expect_refused(const struct mistake *mistake)
{
    struct refusal refusal;
    unsigned last = PREAMBLE_LINES + 1;
    for (const char *end = mistake->lines; (end = strchr(end, ';')); end++)
        last++;
    if (accepts_each_line(mistake->lines, &refusal))
        fail_msg("accepted: %s", mistake->lines);
    if (refusal.line != last || !strstr(refusal.reason, mistake->reason) ||
        strcmp(refusal.rule ? refusal.rule : "", mistake->rule ? mistake->rule : "") != 0)
        fail_msg("%s: line %u of %u, %s: %s", mistake->lines, refusal.line, last,
                 refusal.rule ? refusal.rule : "no rule", refusal.reason);
}

static void invalid_usage_is_refused_under_its_rule(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(forbidden); i++)
        expect_refused(&forbidden[i]);
}

static void a_malformed_line_is_named(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        expect_refused(&malformed[i]);
}

static void any_valid_order_is_accepted(void **state)
{
    (void)state;
    static const char *const orders[] = {
        HANDED_OVER "c wait ready;c acquire frame",
        "p release frame;p finish;c acquire frame",
        DMA_BUF "p release frame;" THROUGH_DMA_BUF "c acquire frame",
        "p release frame;p signal done;v host-wait done;c acquire frame",
        "p release frame;" IMPORTED "c wait one;c acquire frame",
        HANDED_OVER "c/second wait ready;c follow c/second;c acquire frame",
        "timeline two handle=opaque_fd exporter=p between=p,v;p release frame;p signal two;v "
        "wait-any count@1 two;c acquire frame",
        "v wait count@3;p release frame;p signal count@7;v finish;c acquire frame",
    };
    struct refusal refusal;
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (!accepts_each_line(orders[i], &refusal))
            fail_msg("%s: %s", orders[i], refusal.reason);
}

static void expect_whole_refused(const char *lines, unsigned line, const char *reason)
{
    struct refusal refusal;
    const char *text = case_printf("%s%s", preamble, lines);
    struct script *script = parse_script(text, strlen(text), &refusal);
    assert_non_null(script);
    assert_false(check_script(script, &refusal));
    script_free(script);
    expect_part(refusal.reason, reason);
    assert_int_equal(refusal.line, PREAMBLE_LINES + line);
}

static void a_later_turn_and_the_end_are_checked_too(void **state)
{
    (void)state;
    expect_whole_refused("repeat 2\np signal ready\nend", 2, "signalled again");
    expect_whole_refused("race p c", 1, "ends in a race");
    expect_whole_refused("v wait count@1", 1, "nothing signals");
    expect_whole_refused("p read frame", 1, "before p checks");
    expect_whole_refused("repeat 2000000\nrepeat 2000000\nend\nend", 2, "at most 2000000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(invalid_usage_is_refused_under_its_rule),
        COUNTED_TEST(a_malformed_line_is_named),
        COUNTED_TEST(any_valid_order_is_accepted),
        COUNTED_TEST(a_later_turn_and_the_end_are_checked_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
