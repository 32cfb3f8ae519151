#include "shared/printing.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Chooses between two signatures of strnvis(), which is not used; libbsd warns otherwise. */
#define LIBBSD_NETBSD_VIS 1
#include <bsd/vis.h>

#include "shared/catalogue/check.h"
#include "shared/exit_status.h"

enum {
    LINE_LIMIT = 1024
};

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int length = vasprintf(&(text), format, arguments);                                        \
        va_end(arguments);                                                                         \
        if (length < 0)                                                                            \
            suite_error("no host memory for text");                                                \
    } while (0)

static void print_and_free(FILE *out, char *text, const char *ending)
{
    char *visible = must_alloc(strlen(text) * 4 + 1);
    strvis(visible, text, VIS_CSTYLE | VIS_OCTAL | VIS_NL | VIS_NOSLASH);
    fprintf(out, "%s%s", visible, ending);
    free(visible);
    free(text);
}

void print_text(FILE *out, const char *format, ...)
{
    char *text;
    FORMAT_INTO(text, format);
    print_and_free(out, text, "");
}

void print_line(FILE *out, const char *format, ...)
{
    char *text;
    FORMAT_INTO(text, format);
    print_and_free(out, text, "\n");
}

void give_up(const char *format, ...)
{
    char *text;
    FORMAT_INTO(text, format);
    fflush(stdout);
    fputs("handoff: ", stderr);
    print_and_free(stderr, text, "\n");
    exit(EXIT_TROUBLE);
}

char *format_text(const char *format, ...)
{
    char *text;
    FORMAT_INTO(text, format);
    return text;
}

void append_choice(char **list, const char *choice)
{
    char *longer = format_text("%s%s%s", *list ? *list : "", *list ? ", " : "", choice);
    free(*list);
    *list = longer;
}

static const char *next_line(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}

void print_last_lines(FILE *out, const char *label, const char *text, size_t limit)
{
    size_t left = 0;
    for (const char *line = text; *line; line = next_line(line))
        left++;

    int width = (int)strlen(label);
    for (const char *line = text; *line; line = next_line(line)) {
        if (left-- > limit)
            continue;
        size_t length = strcspn(line, "\n");
        print_line(out, "%-*s%.*s%s", width, label, (int)MIN(length, LINE_LIMIT), line,
                   length > LINE_LIMIT ? "..." : "");
        label = "";
    }
}

static bool every_byte(const char *word, bool (*test)(unsigned char))
{
    for (; *word; word++)
        if (!test(*word))
            return false;
    return true;
}

static bool is_visible(unsigned char byte)
{
    return isascii(byte) && isprint(byte);
}

static bool needs_no_quotes(unsigned char byte)
{
    return is_visible(byte) && (isalnum(byte) || strchr("_-.,:/+@", byte));
}

void print_shell_word(FILE *out, const char *word)
{
    if (*word && every_byte(word, needs_no_quotes)) {
        fputs(word, out);
        return;
    }
    /* Only $'...' can spell a byte that must not reach the terminal. */
    bool escapes = !every_byte(word, is_visible);
    fputs(escapes ? "$'" : "'", out);
    for (; *word; word++) {
        if (escapes && (!is_visible(*word) || strchr("'\\", *word)))
            fprintf(out, "\\%03o", (unsigned char)*word);
        else if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    }
    fputc('\'', out);
}

FILE *capture_start(struct capture *capture)
{
    capture->stream = open_memstream(&capture->text, &capture->size);
    if (!capture->stream)
        suite_error("no host memory for text");
    return capture->stream;
}

char *capture_finish(struct capture *capture)
{
    SYSTEM_OK(fclose(capture->stream));
    return capture->text;
}

char *capture_for_case(struct capture *capture)
{
    char *text = capture_finish(capture);
    defer(free, text);
    return text;
}
