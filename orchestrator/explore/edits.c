#include "orchestrator/explore/edits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/syntax.h"
#include "orchestrator/script/text/text.h"

/* Makes the edit of that index, which may change nothing. False if there are fewer. */
typedef bool edit(struct script *script, size_t index);

static const struct pixel_format plainest_format = {4, 8, CHANNEL_UNORM};

static void drop_lines(struct script *script, size_t first, size_t end)
{
    struct instruction *lines = script->instructions;
    memmove(&lines[first], &lines[end], (script->length - end) * sizeof *lines);
    script->length -= end - first;
}

/* A case that goes through many images has a block for each, and one is likely to be enough. */
static bool keep_one_block(struct script *script, size_t index)
{
    size_t blocks = 0;
    for (size_t line = 0; line < script->length;) {
        if (script->instructions[line].verb == DO_OPTIONAL && blocks++ != index)
            drop_lines(script, line, block_end(script, line) + 1);
        else
            line++;
    }
    return index < blocks;
}

static bool drop_tail(struct script *script, size_t index)
{
    size_t count = script->length >> (index + 1);
    script->length -= count;
    return count > 0;
}

/* Halves, then quarters, down to single lines, each from the end. */
static bool drop_stretch(struct script *script, size_t index)
{
    for (size_t size = script->length / 2; size > 0; size /= 2) {
        size_t stretches = script->length / size;
        if (index < stretches) {
            size_t end = script->length - index * size;
            drop_lines(script, end - size, end);
            return true;
        }
        index -= stretches;
    }
    return false;
}

/* A process, an object or a block takes many lines with it. */
static bool drop_declaration(struct script *script, size_t index)
{
    if (index >= script->length)
        return false;
    enum verb verb = script->instructions[index].verb;
    if (opens_block(verb))
        drop_lines(script, index, block_end(script, index) + 1);
    else if (verb != DO_END && (!syntax_of(verb).has_subject || verb == DO_ALLOCATE))
        drop_lines(script, index, index + 1);
    return true;
}

static bool is_like(const struct instruction *one, const struct instruction *other)
{
    return one->verb == other->verb && one->who.process == other->who.process &&
           one->names[0] == other->names[0];
}

/* From a line to where the same process next does the same: a whole round trip. */
static bool drop_round(struct script *script, size_t index)
{
    for (size_t end = index + 1; end < script->length; end++) {
        if (is_like(&script->instructions[index], &script->instructions[end])) {
            drop_lines(script, index, end);
            break;
        }
    }
    return index < script->length;
}

static bool order_on_host(struct script *script, size_t index)
{
    struct instruction *line = &script->instructions[index];
    if (index < script->length && (line->verb == DO_SIGNAL || line->verb == DO_FINISH_QUEUE))
        *line = (struct instruction){DO_FINISH, .who = line->who};
    return index < script->length;
}

/* Gives one of a declaration's three parts to another process, or swaps its sides. */
static bool reassign_declaration(struct script *script, size_t index)
{
    const size_t parts = 4, processes = script->process_count;
    if (index / parts / processes >= script->length)
        return false;
    struct instruction *line = &script->instructions[index / parts / processes];
    struct party *parties[] = {&line->who, &line->between[0], &line->between[1]};
    struct party first = line->between[0], other = {(process_id)(1 + index / parts % processes)};
    if (first.process && index % parts < COUNT_OF(parties)) {
        *parties[index % parts] = other;
    } else if (first.process) {
        line->between[0] = line->between[1];
        line->between[1] = first;
    }
    return true;
}

static bool merge_processes(struct script *script, size_t index)
{
    size_t count = script->process_count;
    process_id gone = (process_id)(count - index / count), heir = (process_id)(1 + index % count);
    if (index >= count * count)
        return false;
    for (size_t i = script->length; i > 0 && gone != heir; i--) {
        struct instruction *line = &script->instructions[i - 1];
        struct party *parties[] = {&line->who, &line->other, &line->between[0], &line->between[1]};
        if ((line->verb == DO_PROCESS || line->verb == DO_CONTEXT) && line->who.process == gone) {
            drop_lines(script, i - 1, i);
            continue;
        }
        for (size_t j = 0; j < COUNT_OF(parties); j++)
            if (parties[j]->process == gone)
                parties[j]->process = heir;
    }
    return true;
}

static bool use_main_queue(struct script *script, size_t index)
{
    for (struct instruction *line = script->instructions;
         line < script->instructions + script->length; line++)
        if (line->who.process == index + 1)
            line->who.queue = line->other.queue = QUEUE_MAIN;
    return index < script->process_count;
}

static bool shorten_list(struct script *script, size_t index)
{
    if (index / STEP_OBJECTS >= script->length)
        return false;
    struct instruction *line = &script->instructions[index / STEP_OBJECTS];
    size_t gone = index % STEP_OBJECTS;
    if (line->count > 1 && gone < line->count) {
        line->names[gone] = line->names[--line->count];
        line->values[gone] = line->values[line->count];
    }
    return true;
}

static void shrink_quantity(struct instruction *line, const struct field *field, bool boldly)
{
    uint64_t value = field_value(line, field), small = field->type == TYPE_SIZE ? 256 : 4;
    set_field_value(line, field,
                    !field->least && boldly ? 0
                    : boldly                ? MIN(value, small)
                                            : value / 8 * 4);
}

static void simplify_field(struct instruction *line, enum field_id id, bool boldly)
{
    const struct field *field = &fields[id];
    struct image_spec *image = &line->memory.image;
    if (field->type == TYPE_EXTENT) {
        image->width = boldly ? MIN(image->width, 4) : (image->width + 1) / 2;
        image->height = boldly ? MIN(image->height, 4) : (image->height + 1) / 2;
        image->slices = MIN(image->slices, 2);
    } else if (field->type == TYPE_FORMAT) {
        image->format = plainest_format;
    } else if (field->type == TYPE_AREA) {
        struct area *area = &line->stroke.area;
        *area = boldly || !area->width ? (struct area){0} : (struct area){0, 0, 1, 1};
    } else if (id == FIELD_SHAPE) {
        image->shape = IMAGE_2D;
        image->slices = 1;
    } else if (field->type == TYPE_FLAG || field->type == TYPE_WORD) {
        set_field_value(line, field, 0);
    } else if (is_quantity(field)) {
        shrink_quantity(line, field, boldly);
    }
}

static bool says(const struct instruction *line, enum field_id id)
{
    const struct syntax syntax = syntax_of(line->verb);
    return has_field(syntax.allowed, id) || (id == FIELD_TIMES && syntax.operands[0] == id);
}

static bool simplify_option(struct script *script, size_t index)
{
    if (index / 2 / FIELD_COUNT >= script->length)
        return false;
    struct instruction *line = &script->instructions[index / 2 / FIELD_COUNT];
    enum field_id id = (enum field_id)(index / 2 % FIELD_COUNT);
    if (says(line, id))
        simplify_field(line, id, index % 2 == 0);
    return true;
}

static uint64_t weight_of(const struct instruction *line)
{
    const struct image_spec *image = &line->memory.image;
    const struct area *area = &line->stroke.area;
    uint64_t weight = (line->verb != DO_FINISH) + line->count + (line->who.queue != QUEUE_MAIN);
    for (enum field_id id = 0; id < FIELD_COUNT; id++) {
        const struct field *field = &fields[id];
        if (!says(line, id))
            continue;
        if (id == FIELD_SHAPE)
            weight += (image->shape != IMAGE_2D) + image->width + image->height + image->slices +
                      (memcmp(&image->format, &plainest_format, sizeof plainest_format) != 0);
        else if (id == FIELD_AREA)
            weight += area->x + area->y + area->width + area->height;
        else if (field->type == TYPE_FLAG || field->type == TYPE_WORD || is_quantity(field))
            weight += MIN(field_value(line, field), LARGEST_BUFFER);
    }
    return weight;
}

/* Every step is to a shorter or a lighter script, so shrinking ends. */
static bool is_simpler(const struct script *one, const struct script *other)
{
    int64_t difference = 0;
    for (size_t i = 0; one->length == other->length && i < one->length; i++)
        difference +=
            (int64_t)(weight_of(&one->instructions[i]) - weight_of(&other->instructions[i]));
    return one->length < other->length || difference < 0;
}

/* Gives the index of the instruction that is refused, or the length if no one is to blame. */
static struct script *read_back(const struct script *script, size_t *refused)
{
    char *text = script_text(script);
    size_t lines = 0;
    for (const char *end = text; (end = strchr(end, '\n')); end++)
        lines++;
    struct refusal refusal;
    struct script *copy = parse_script(text, strlen(text), &refusal);
    free(text);
    if (copy && check_script(copy, &refusal))
        return copy;
    script_free(copy);
    size_t header = lines - script->length;
    *refused = refusal.line > header ? refusal.line - header - 1 : script->length;
    return NULL;
}

struct script *copy_script(const struct script *script)
{
    return read_back(script, &(size_t){0});
}

static struct script *repaired(struct script *script)
{
    for (size_t refused;; drop_lines(script, refused, refused + 1)) {
        struct script *valid = read_back(script, &refused);
        if (valid || refused >= script->length)
            return valid;
    }
}

/* A declaration that names no sides means the first two processes, and those may be about to go. */
static void spell_sides(struct script *script, bool spelled)
{
    for (struct instruction *line = script->instructions;
         line < script->instructions + script->length; line++) {
        bool usual = !line->between[0].process ||
                     (line->between[0].process == 1 && line->between[1].process == 2 &&
                      !line->between[0].queue && !line->between[1].queue);
        if (usual && says(line, FIELD_BETWEEN)) {
            line->between[0].process = spelled ? 1 : 0;
            line->between[1].process = spelled ? 2 : 0;
        }
    }
}

struct script *next_simpler(const struct script *script, struct edit_cursor *cursor)
{
    static edit *const edits[] = {keep_one_block,       drop_tail,       drop_declaration,
                                  drop_round,           drop_stretch,    order_on_host,
                                  reassign_declaration, merge_processes, shorten_list,
                                  use_main_queue,       simplify_option};
    struct script *plain = copy_script(script), *draft = copy_script(script), *simpler = NULL;
    spell_sides(plain, true);
    const size_t size = plain->length * sizeof *plain->instructions;
    while (!simpler && cursor->kind < COUNT_OF(edits)) {
        memcpy(draft->instructions, plain->instructions, size);
        draft->length = plain->length;
        if (!edits[cursor->kind](draft, cursor->index)) {
            *cursor = (struct edit_cursor){cursor->kind + 1};
            continue;
        }
        if (draft->length != plain->length ||
            memcmp(draft->instructions, plain->instructions, size) != 0)
            simpler = repaired(draft);
        if (!simpler || !is_simpler(simpler, script)) {
            script_free(simpler);
            simpler = NULL;
            cursor->index++;
        }
    }
    if (simpler)
        spell_sides(simpler, false);
    script_free(plain);
    script_free(draft);
    return simpler;
}
