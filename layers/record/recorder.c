/* Starts the recorder in a worker, and takes the notes of shared/trace/notes.h. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "layers/record/answers.h"
#include "layers/record/host_memory.h"
#include "layers/record/opencl_types.h"
#include "layers/record/provenance.h"
#include "shared/text.h"
#include "shared/trace/notes.h"
#include "shared/trace/trace.h"

enum {
    COMPARED_BYTES = 32
};

static void print_answer(struct call *call, const struct recorded_answer *answer)
{
    if (answer)
        print_variable(call->out, answer->id);
    else
        call->obstacle = "the value that it found wrong is not one that a call returned";
}

static const struct recorded_answer *find_value(int64_t value)
{
    /* A query's word is kept with its sign. */
    int64_t word = value == (uint32_t)value ? (int32_t)value : value;
    const struct recorded_answer *found = find_answer(ANSWER_VALUE, value);
    found = found ? found : find_answer(ANSWER_VALUE, word);
    found = found ? found : find_answer(ANSWER_PROGRESS, word);
    return found ? found : find_answer(ANSWER_SIZE, value);
}

static void print_pointer(struct call *call, const void *pointer, unsigned older)
{
    const struct binding *handle = find_handle((uintptr_t)pointer, older);
    /* An address is given out again, for an object or for a block: the later variable holds it. */
    if (handle && handle->id > host_memory_variable(pointer))
        print_variable(call->out, handle->id);
    else if (!print_named_pointer(call, pointer))
        call->obstacle = "it looks at memory that no call has seen";
}

static void print_note(struct call *call, const char *text, va_list *arguments)
{
    for (; *text; text++) {
        if (*text != '%') {
            fputc(*text, call->out);
            continue;
        }
        const char *string;
        variable id;
        switch (*++text) {
        case 'd':
            fprintf(call->out, "%" PRId64, va_arg(*arguments, int64_t));
            break;
        case 's':
            string = va_arg(*arguments, const char *);
            print_string(call, string, strlen(string));
            break;
        case 't':
            fputs(va_arg(*arguments, const char *), call->out);
            break;
        case 'n':
            print_number(call, &type_name, va_arg(*arguments, int));
            break;
        case 'a':
            id = define(call, new_variable("answer", ROLE_VALUE, "int64_t %s", NULL));
            remember_answer(
                (struct recorded_answer){ANSWER_VALUE, id, va_arg(*arguments, int64_t)});
            print_variable(call->out, id);
            break;
        case 'M':
            string = va_arg(*arguments, const char *);
            bind_region(id = define(call, new_region_variable("bytes")), string,
                        va_arg(*arguments, int64_t));
            print_variable(call->out, id);
            break;
        case 'p':
        case 'P':
            print_pointer(call, va_arg(*arguments, const void *), *text == 'P');
            break;
        case 'f':
            call->shares = true;
            print_descriptor(call, va_arg(*arguments, int));
            break;
        case 'F':
            call->shares = true;
            bind_descriptor(id = define(call, new_descriptor()), va_arg(*arguments, int));
            print_variable(call->out, id);
            break;
        case 'c':
            print_answer(call, find_answer(ANSWER_CODE, va_arg(*arguments, int)));
            break;
        case 'z':
            print_answer(call, find_answer(ANSWER_SIZE, va_arg(*arguments, int64_t)));
            break;
        default:
            print_answer(call, find_value(va_arg(*arguments, int64_t)));
        }
    }
}

#define PRINT_NOTE(call, text)                                                                     \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, text);                                                                 \
        print_note(call, text, &arguments);                                                        \
        va_end(arguments);                                                                         \
    } while (0)

static void statement(const char *text, ...)
{
    struct call *call = statement_begin(
        strstr(text, "%p") || strstr(text, "%f") || strstr(text, "%F") ? KIND_ACTION : KIND_ALWAYS);
    PRINT_NOTE(call, text);
    statement_end(call, NULL, NULL);
}

static void derived(const char *text, ...)
{
    struct call *call = statement_begin(KIND_QUERY);
    PRINT_NOTE(call, text);
    statement_end(call, NULL, NULL);
}

static void expected(const char *text, ...)
{
    struct call *call = statement_begin(KIND_QUERY);
    PRINT_NOTE(call, text);
    statement_end(call, "verdict", "expected");
}

static void expected_code(int actual, const char *names)
{
    struct call *call = statement_begin(KIND_QUERY);
    for (const char *end; *names; names = *end ? end + strlen(" or ") : end) {
        end = strchrnul(names, ' ');
        print_answer(call, find_answer(ANSWER_CODE, actual));
        fprintf(call->out, " == %.*s%s", (int)(end - names), names, *end ? " || " : "");
    }
    statement_end(call, "verdict", "expected");
}

static void required(const char *text, ...)
{
    struct call *call = statement_begin(KIND_ALWAYS);
    fputs("REQUIRE(", call->out);
    PRINT_NOTE(call, text);
    fputc(')', call->out);
    forget_answers();
    statement_end(call, NULL, NULL);
}

static void obstacle(const char *why)
{
    trace_record("{ss}", "obstacle", why);
}

static void step(const char *name)
{
    lock_recorder();
    forget_answers();
    verdict_is_latest = answer_is_latest = false;
    note_round(0, 1);
    trace_record("{ss}", "step", name);
    unlock_recorder();
}

static void answered(void)
{
    struct call *call = statement_begin(KIND_QUERY);
    if (!print_other_answers(call))
        call->obstacle = "it states no expected value, and looks at more than the latest answers";
    statement_end(call, "verdict", "answered");
}

/* A check that stated no expected value can only be asked for another answer than this one. */
static void failed(const char *reason)
{
    lock_recorder();
    if (!verdict_is_latest && answer_is_latest)
        answered();
    trace_record("{so sb}", "failed", json_text(reason), "has_verdict", verdict_is_latest);
    unlock_recorder();
}

static void started_clock(void)
{
    struct call *call = statement_begin(KIND_QUERY);
    variable id = define(call, new_variable("start", ROLE_VALUE, "double %s", NULL));
    fprintf(call->out, "%s = milliseconds()", variable_text(id));
    statement_end(call, "offers", "clock 0");
}

static void sent(int fd)
{
    struct call *call = statement_begin(KIND_ACTION);
    print_descriptor(call, fd);
    call->shares = true;
    statement_end(call, "passes", "out");
}

static void received(int fd)
{
    struct call *call = statement_begin(KIND_ACTION);
    variable id = define(call, new_descriptor());
    bind_descriptor(id, fd);
    fprintf(call->out, "%s = receive_descriptor()", variable_text(id));
    call->shares = true;
    statement_end(call, "passes", "in");
}

static void allocated(const void *memory, size_t size)
{
    lock_recorder();
    note_block(memory, size);
    unlock_recorder();
}

static void wrote(const void *memory, size_t size)
{
    lock_recorder();
    note_write(memory, size);
    unlock_recorder();
}

static void print_side(struct call *call, const void *start, struct pitches pitches,
                       const size_t box[3], enum host_use use)
{
    size_t size = (box[2] - 1) * pitches.slice + (box[1] - 1) * pitches.row + box[0];
    if (!print_named_pointer(call, start))
        print_host_pointer(call, start, size, use);
    fputs(", ", call->out);
    if (!pitches.row)
        return;
    /* Only a mapping's pitches are the driver's choice. */
    bool is_mapped = host_memory_is_mapped(start);
    for (int i = 0; i < 2; i++) {
        uint64_t pitch = i ? pitches.slice : pitches.row;
        if (is_mapped)
            print_pitch(call, i ? "slice" : "row", pitch);
        else
            fprintf(call->out, "%" PRIu64, pitch);
        fputs(", ", call->out);
    }
}

static void copied(void *target, struct pitches target_pitches, const void *source,
                   struct pitches source_pitches, size_t row_size, size_t rows, size_t slices)
{
    struct call *call = statement_begin(KIND_ACTION);
    const size_t box[] = {row_size, rows, slices};
    fputs(target_pitches.row ? "copy_rows(" : "memcpy(", call->out);
    print_side(call, target, target_pitches, box, HOST_WRITTEN);
    print_side(call, source, source_pitches, box, HOST_READ);
    fprintf(call->out, target_pitches.row ? "%zu, %zu, %zu)" : "%zu)", row_size, rows, slices);
    statement_end(call, NULL, NULL);
}

static struct call *begin_check(const char *function, const void *data)
{
    struct call *call = statement_begin(KIND_CHECK);
    fprintf(call->out, "%s(", function);
    if (!print_named_pointer(call, data))
        call->obstacle = "it looks at memory that no call has seen";
    return call;
}

static void end_check(struct call *call, bool passes)
{
    fputc(')', call->out);
    statement_end(call, passes ? NULL : "verdict", "data");
}

static void checks_words(const void *data, size_t size, struct pattern pattern, uint64_t position,
                         struct word_mask mask, bool passes)
{
    struct call *call = begin_check("expect_words", data);
    fprintf(call->out, ", %zu, ", size);
    print_pattern(call->out, pattern, position, mask);
    end_check(call, passes);
}

/* Only from the first wrong byte, since what is expected may follow no pattern. */
static void checks_bytes(const void *data, const void *expected_bytes, size_t size)
{
    const char *actual = data, *model = expected_bytes;
    size_t at = 0;
    while (at < size && actual[at] == model[at])
        at++;
    bool passes = at == size;
    at = passes ? 0 : at;
    size = MIN(size - at, COMPARED_BYTES);
    struct call *call = begin_check("expect_bytes", actual);
    fprintf(call->out, ", %zu, %zu, ", at, size);
    print_bytes(call, model + at, size, "expected");
    end_check(call, passes);
}

__attribute__((constructor)) static void start_recorder(void)
{
    static const struct recorder notes = {
        .statement = statement,
        .derived = derived,
        .expected = expected,
        .required = required,
        .expected_code = expected_code,
        .obstacle = obstacle,
        .stands_in = stand_in_for_thread,
        .step = step,
        .round = note_round,
        .answered = answered,
        .failed = failed,
        .started_clock = started_clock,
        .sent = sent,
        .received = received,
        .allocated = allocated,
        .patterned = note_pattern,
        .wrote = wrote,
        .copied = copied,
        .checks_words = checks_words,
        .checks_bytes = checks_bytes,
    };
    if (trace_as_worker())
        recorder = &notes;
}
