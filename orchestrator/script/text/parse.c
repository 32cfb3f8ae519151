#include <bsd/string.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "orchestrator/script/text/parser.h"
#include "orchestrator/script/text/quantities.h"
#include "orchestrator/script/text/text.h"
#include "shared/catalogue/check.h"
#include "shared/catalogue/rules.h"

/* Where the parser is in the script as a whole. */
struct position {
    bool has_version;
    uint32_t open_blocks[DEEPEST_BLOCK]; /* the line of each */
    size_t depth;
};

void malformed(struct parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->refusal->reason, sizeof parser->refusal->reason, format, arguments);
    va_end(arguments);
    longjmp(parser->escape, 1);
}

/* VERB_COUNT if there is none. */
static enum verb find_verb(const char *word)
{
    enum verb verb = 0;
    while (verb < VERB_COUNT && strcmp(verb_word(verb), word) != 0)
        verb++;
    return verb;
}

bool is_keyword(const char *word)
{
    return find_verb(word) < VERB_COUNT || strcmp(word, "case") == 0 || strcmp(word, "rules") == 0;
}

static bool joins(char character)
{
    return strchr("=,@/", character);
}

/* Lower case, no comment, one space between words and none around a character that joins them. */
static void tidy(struct parser *parser, const char *text, size_t size, char line[LONGEST_LINE + 1])
{
    size_t length = 0;
    bool gap = false;
    for (size_t i = 0; i < size && text[i] != '#'; i++) {
        unsigned char byte = text[i];
        if (byte == ' ' || byte == '\t') {
            gap = length > 0;
            continue;
        }
        if (byte < ' ' || byte > '~')
            malformed(parser, "byte 0x%02x, in column %zu, is not printable ASCII", byte, i + 1);
        if (length + 2 > LONGEST_LINE)
            malformed(parser, "a line may have at most %d characters", LONGEST_LINE);
        if (gap && !joins((char)byte) && !joins(line[length - 1]))
            line[length++] = ' ';
        line[length++] = (char)tolower(byte);
        gap = false;
    }
    line[length] = '\0';
}

static void parse_version(struct parser *parser, char *line)
{
    uint64_t version;
    if (strcmp(strsep(&line, " "), SCRIPT_MAGIC) != 0 || !line ||
        !parse_quantity(TYPE_NUMBER, line, &version))
        malformed(parser, "a script starts with the line '" SCRIPT_MAGIC " %d'", SCRIPT_VERSION);
    if (version != SCRIPT_VERSION)
        malformed(parser, "the script is of format %s, and this handoff reads format %d", line,
                  SCRIPT_VERSION);
}

static void keep_header(struct parser *parser, char **place, const char *word, const char *text)
{
    if (*place || !text)
        malformed(parser, "'%s' comes once, with something after it", word);
    *place = must_alloc(strlen(text) + 1);
    strlcpy(*place, text, strlen(text) + 1);
}

static void parse_rules(struct parser *parser, char *ids)
{
    for (char *letter = ids; letter && *letter; letter++)
        *letter = (char)toupper(*letter);
    keep_header(parser, &parser->script->rules, "rules", ids);
    for (const char *id; (id = strsep(&ids, " "));)
        if (!find_rule(id))
            malformed(parser, "there is no rule '%s'; `handoff list --rules` has them all", id);
}

/* FIELD_NOTHING if the instruction has no such option. */
static enum field_id find_option(const struct syntax *syntax, const char *key)
{
    enum field_id id = FIELD_COUNT - 1;
    while (id > FIELD_NOTHING && !(has_field(syntax->allowed, id) && !strcmp(fields[id].key, key)))
        id--;
    return id;
}

static void refuse_option(struct parser *parser, const struct syntax *syntax, const char *word)
{
    char known[300] = "";
    for (enum field_id id = 0; id < FIELD_COUNT; id++) {
        if (has_field(syntax->allowed, id)) {
            strlcat(known, " ", sizeof known);
            strlcat(known, fields[id].key, sizeof known);
            strlcat(known, fields[id].type == TYPE_FLAG ? "" : "=", sizeof known);
        }
    }
    malformed(parser, "%s does not take '%s'; %s%s", syntax->word, word,
              *known ? "its options are:" : "it has no options", known);
}

static void parse_options(struct parser *parser, struct instruction *instruction, char *rest)
{
    struct syntax syntax = syntax_of(instruction->verb);
    struct field_set given = {0};
    for (char *value; (value = strsep(&rest, " "));) {
        const char *key = strsep(&value, "=");
        enum field_id id = find_option(&syntax, key);
        if (id == FIELD_NOTHING)
            refuse_option(parser, &syntax, key);
        if (has_field(given, id))
            malformed(parser, "%s is given twice", key);
        if (!value != (fields[id].type == TYPE_FLAG))
            malformed(parser, value ? "%s takes no value" : "%s needs a value, after =", key);
        add_field(&given, id);
        parse_value(parser, instruction, &fields[id], value);
    }
    for (enum field_id id = 0; id < FIELD_COUNT; id++)
        if (has_field(syntax.required, id) && !has_field(given, id))
            malformed(parser, "%s needs %s=", syntax.word, fields[id].key);
}

static bool starts_with_operand(const char *rest)
{
    return rest && rest[strcspn(rest, " =")] != '=';
}

static void parse_operand(struct parser *parser, struct instruction *instruction,
                          const struct field *field, char **rest)
{
    bool list = (field->type == TYPE_NAMES || field->type == TYPE_VALUED_NAMES) && field->most > 1;
    if (!starts_with_operand(*rest))
        malformed(parser, "%s lacks its %s", verb_word(instruction->verb), field->key);
    do
        parse_value(parser, instruction, field, strsep(rest, " "));
    while (list && starts_with_operand(*rest));
}

/* Takes the subject too, if the line has one. */
static enum verb parse_verb(struct parser *parser, struct instruction *instruction, char *first,
                            char **rest)
{
    enum verb verb = find_verb(first);
    if (verb < VERB_COUNT && syntax_of(verb).has_subject)
        malformed(parser, "a process goes before %s, as in 'producer %s'", first, first);
    if (verb < VERB_COUNT)
        return verb;

    const char *word = strsep(rest, " ");
    verb = word ? find_verb(word) : VERB_COUNT;
    if (verb == VERB_COUNT && !strchr(first, '/') && !find_process(parser->script, first))
        malformed(parser, "'%s' is neither an instruction nor a process", first);
    parse_value(parser, instruction, &fields[FIELD_WHO], first);
    if (verb == VERB_COUNT)
        malformed(parser, "there is no instruction '%s'", word ? word : "");
    if (!syntax_of(verb).has_subject)
        malformed(parser, "%s starts its line, with no process before it", word);
    return verb;
}

static void follow_blocks(struct parser *parser, struct position *position, enum verb verb)
{
    if (verb == DO_END && position->depth-- == 0)
        malformed(parser, "this end closes no block");
    if ((verb == DO_PROCESS || verb == DO_CONTEXT) && position->depth > 0)
        malformed(parser, "a %s is declared outside any block", verb_word(verb));
    if (!opens_block(verb))
        return;
    if (position->depth == DEEPEST_BLOCK)
        malformed(parser, "blocks nest at most %d deep", DEEPEST_BLOCK);
    position->open_blocks[position->depth++] = parser->refusal->line;
}

static void parse_instruction(struct parser *parser, struct position *position, char *first,
                              char *rest)
{
    struct instruction instruction = {.line = parser->refusal->line};
    instruction.verb = parse_verb(parser, &instruction, first, &rest);
    struct syntax syntax = syntax_of(instruction.verb);
    for (size_t i = syntax.has_subject; i < MOST_OPERANDS && syntax.operands[i]; i++)
        parse_operand(parser, &instruction, &fields[syntax.operands[i]], &rest);
    parse_options(parser, &instruction, rest);

    follow_blocks(parser, position, instruction.verb);
    if (parser->script->length == MOST_INSTRUCTIONS)
        malformed(parser, "a script may have at most %d instructions", MOST_INSTRUCTIONS);
    script_insert(parser->script, parser->script->length, &instruction);
}

static void parse_line(struct parser *parser, struct position *position, char *line)
{
    if (!position->has_version) {
        parse_version(parser, line);
        position->has_version = true;
        return;
    }
    char *first = strsep(&line, " ");
    if (strcmp(first, SCRIPT_MAGIC) == 0)
        malformed(parser, "a second script starts here; each needs a file of its own");
    else if (strcmp(first, "case") == 0)
        keep_header(parser, &parser->script->origin, first, line);
    else if (strcmp(first, "rules") == 0)
        parse_rules(parser, line);
    else
        parse_instruction(parser, position, first, line);
}

static void parse_lines(struct parser *parser, const char *text, const char *end)
{
    struct position position = {0};
    while (text < end) {
        const char *stop = text;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        char line[LONGEST_LINE + 1];
        parser->refusal->line++;
        tidy(parser, text, stop - text, line);
        if (*line)
            parse_line(parser, &position, line);
        text = stop + (stop < end) + (end - stop >= 2 && memcmp(stop, "\r\n", 2) == 0);
    }

    parser->refusal->line = position.depth > 0 ? position.open_blocks[position.depth - 1] : 0;
    if (position.depth > 0)
        malformed(parser, "this block has no end");
    if (parser->script->length == 0)
        malformed(parser, "the file has no instructions");
}

static bool parse_text(struct parser *parser, const char *text, size_t size)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (setjmp(parser->escape))
        return false;
    if (size > LARGEST_SCRIPT)
        malformed(parser, "a script may have at most %d MiB", LARGEST_SCRIPT >> 20);
    if (memchr(text, '\0', size))
        malformed(parser, "the file has NUL bytes; save it as UTF-8, not UTF-16");
    size_t mark = strlen(byte_order_mark);
    bool marked = size >= mark && memcmp(text, byte_order_mark, mark) == 0;
    parse_lines(parser, text + marked * mark, text + size);
    return true;
}

struct script *parse_script(const char *text, size_t size, struct refusal *refusal)
{
    struct parser parser = {script_new(), refusal};
    *refusal = (struct refusal){0};
    if (parse_text(&parser, text, size))
        return parser.script;
    script_free(parser.script);
    return NULL;
}
