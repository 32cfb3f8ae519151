#include <bsd/string.h>
#include <stdio.h>

#include "orchestrator/script/text/parser.h"
#include "orchestrator/script/text/quantities.h"

static void check_name(struct parser *parser, const char *name)
{
    if (name[0] < 'a' || name[0] > 'z' ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        malformed(parser, "'%s' is no name: a name is a letter, then letters, digits and _", name);
    if (strlen(name) > LONGEST_NAME)
        malformed(parser, "the name '%s' has more than %d characters", name, LONGEST_NAME);
}

static size_t parse_word(struct parser *parser, const struct field *field, const char *word)
{
    char known[200] = "";
    for (size_t value = 0; value < field->word_count; value++) {
        if (!field->words[value])
            continue;
        if (strcmp(field->words[value], word) == 0)
            return value;
        strlcat(known, *known ? ", " : "", sizeof known);
        strlcat(known, field->words[value], sizeof known);
    }
    malformed(parser, "%s cannot be '%s'; it is one of: %s", field->key, word, known);
}

static struct party parse_party(struct parser *parser, char *word)
{
    static const struct field queue = {"a queue", .words = queue_names, .word_count = QUEUE_COUNT};
    const char *name = strsep(&word, "/");
    process_id process = find_process(parser->script, name);
    if (!process)
        malformed(parser, "no earlier line declares a process '%s'", name);
    return (struct party){process, word ? parse_word(parser, &queue, word) : QUEUE_MAIN};
}

static void parse_pair(struct parser *parser, struct party pair[2], char *word)
{
    char *first = strsep(&word, ",");
    if (!word || strchr(word, ','))
        malformed(parser, "between takes two processes, as in between=producer,consumer");
    pair[0] = parse_party(parser, first);
    pair[1] = parse_party(parser, word);
}

static struct party parse_new_process(struct parser *parser, const char *name)
{
    check_name(parser, name);
    if (is_keyword(name))
        malformed(parser, "a process cannot be named '%s', which starts a line of its own", name);
    if (find_process(parser->script, name))
        malformed(parser, "there is already a process '%s'", name);
    process_id process = add_process_name(parser->script, name);
    if (!process)
        malformed(parser, "a script may have at most %d processes and contexts", PROCESS_LIMIT);
    return (struct party){process};
}

static name_id parse_name(struct parser *parser, const char *name)
{
    check_name(parser, name);
    name_id id = find_name(parser->script, name);
    if (!id)
        id = add_name(parser->script, name);
    if (!id)
        malformed(parser,
                  "a script may use at most %d names; those of destroyed objects can be "
                  "used again",
                  NAME_LIMIT);
    return id;
}

static void parse_listed_name(struct parser *parser, struct instruction *instruction,
                              const struct field *field, char *word)
{
    if (instruction->count == field->most)
        malformed(parser, "%s takes at most %d names", verb_word(instruction->verb),
                  (int)field->most);
    const char *name = field->type == TYPE_VALUED_NAMES ? strsep(&word, "@") : strsep(&word, "");
    uint64_t *value = &instruction->values[instruction->count];
    if (word && (!parse_quantity(TYPE_NUMBER, word, value) || *value == 0))
        malformed(parser, "a timeline's value is a whole number from 1, not '%s'", word);
    instruction->names[instruction->count++] = parse_name(parser, name);
}

static uint64_t parse_bounded(struct parser *parser, const struct field *field, const char *word)
{
    uint64_t value;
    if (!parse_quantity(field->type, word, &value))
        malformed(parser, "%s cannot be '%s'; it is %s", field->key, word,
                  quantity_example(field->type));
    if (value < field->least || value > field->most)
        malformed(parser, "%s cannot be %s; it is from %s to %s", field->key, word,
                  quantity_text(field->type, field->least).text,
                  quantity_text(field->type, field->most).text);
    return value;
}

static void parse_extent(struct parser *parser, struct image_spec *image, char *word)
{
    static const struct field side = {"a side of extent", TYPE_NUMBER, .least = 1, .most = 8192};
    uint32_t *sides[] = {&image->width, &image->height, &image->slices};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        *sides[i] = word ? (uint32_t)parse_bounded(parser, &side, strsep(&word, "x")) : 1;
    if (word)
        malformed(parser, "an extent has at most three sides, as in 37x21x5");
}

static struct area parse_area(struct parser *parser, char *word)
{
    static const struct field side = {"a side of area", TYPE_NUMBER, .least = 1,
                                      .most = UINT16_MAX};
    static const struct field corner = {"the corner of area", TYPE_NUMBER, .most = UINT16_MAX};
    const char *width = strsep(&word, "x"), *height = strsep(&word, "+"), *x = strsep(&word, "+");
    if (!word)
        malformed(parser, "an area is WIDTHxHEIGHT+X+Y, as in 64x32+8+0");
    return (struct area){parse_bounded(parser, &corner, x), parse_bounded(parser, &corner, word),
                         parse_bounded(parser, &side, width), parse_bounded(parser, &side, height)};
}

static struct pixel_format parse_format(struct parser *parser, const char *word)
{
    size_t count, special_count;
    const struct pixel_format *formats = all_pixel_formats(&count),
                              *special = special_pixel_formats(&special_count);
    char name[FORMAT_NAME_SIZE];
    for (size_t i = 0; i < count; i++)
        if (strcmp(format_name(formats[i], name), word) == 0)
            return formats[i];
    for (size_t i = 0; i < special_count; i++)
        if (strcmp(format_name(special[i], name), word) == 0)
            return special[i];
    malformed(parser,
              "there is no format '%s'; formats look like r8_uint, rg16_snorm, "
              "rgba32_float, bgra8_unorm, rgb10a2_unorm, d32_float and nv12",
              word);
}

void parse_value(struct parser *parser, struct instruction *instruction, const struct field *field,
                 char *word)
{
    void *member = (char *)instruction + field->offset;
    switch (field->type) {
    case TYPE_PARTY:
        *(struct party *)member = parse_party(parser, word);
        break;
    case TYPE_PARTY_PAIR:
        parse_pair(parser, member, word);
        break;
    case TYPE_NEW_PROCESS:
        *(struct party *)member = parse_new_process(parser, word);
        break;
    case TYPE_NAME:
        *(name_id *)member = parse_name(parser, word);
        break;
    case TYPE_NAMES:
    case TYPE_VALUED_NAMES:
        parse_listed_name(parser, instruction, field, word);
        break;
    case TYPE_WORD:
        set_field_value(instruction, field, parse_word(parser, field, word));
        break;
    case TYPE_CHOICE:
        *(struct choice *)member = chosen(parse_word(parser, field, word));
        break;
    case TYPE_FLAG:
        set_field_value(instruction, field, true);
        break;
    case TYPE_NUMBER:
    case TYPE_HEX:
    case TYPE_SIZE:
    case TYPE_DURATION:
        set_field_value(instruction, field, parse_bounded(parser, field, word));
        break;
    case TYPE_EXTENT:
        parse_extent(parser, member, word);
        break;
    case TYPE_AREA:
        *(struct area *)member = parse_area(parser, word);
        break;
    case TYPE_FORMAT:
        *(struct pixel_format *)member = parse_format(parser, word);
        break;
    }
}
