#include "orchestrator/reproduce/paragraphs.h"

#include <ctype.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/text.h"

static bool is_of_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length && (at = strstr(at, word)); at += length)
        if ((at == text || !is_of_word(at[-1])) && !is_of_word(at[length]))
            return true;
    return false;
}

/* NULL if the line defines nothing, and empty if it is not clear what. */
static const char *name_defined_by(const char *line)
{
    const char *end = line + strcspn(line, "([={;,\n");
    if (starts_with(line, "#define "))
        for (end = line + strlen("#define "); is_of_word(*end);)
            end++;
    else if (!is_of_word(*line))
        return NULL;
    while (end[-1] == ' ')
        end--;
    const char *start = end;
    while (start > line && is_of_word(start[-1]))
        start--;
    const char *name = case_printf("%.*s", start == line ? 0 : (int)(end - start), start);
    return starts_with(name, "__") || strcmp(name, "struct") == 0 || strcmp(name, "enum") == 0
               ? ""
               : name;
}

static bool is_used(const char *paragraph, const char *users, const char *kept)
{
    bool defines = false, is_named = false;
    int depth = 0;
    for (const char *line = paragraph; *line; line += *line == '\n') {
        const char *name = name_defined_by(line);
        defines |= name != NULL;
        is_named |= name && (has_word(users, name) || has_word(kept, name));
        is_named |= name && !*name;
        depth += starts_with(line, "#if") - starts_with(line, "#endif");
        is_named |= depth < 0;
        line = strchrnul(line, '\n');
    }
    return is_named || !defines || depth != 0;
}

char *used_paragraphs(const char *source, const char *users)
{
    size_t end = strlen(source);
    char *kept = (char *)case_alloc(end + 1) + end;
    for (size_t start = end; start-- > 0;) {
        if (start > 0 && (start < 2 || !starts_with(source + start - 2, "\n\n") ||
                          isspace((unsigned char)source[start])))
            continue;
        size_t length = end - start;
        if (is_used(case_printf("%.*s", (int)length, source + start), users, kept))
            memcpy(kept -= length, source + start, length);
        end = start;
    }
    return kept;
}
