#include "shared/trace/literal.h"

#include "shared/trace/trace.h"

void print_string_literal(FILE *out, const char *text, size_t length)
{
    fputc('"', out);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = text[i];
        if (byte == '\n')
            fputs("\\n", out);
        else if (byte == '"' || byte == '\\' || (byte == '?' && i > 0 && text[i - 1] == '?'))
            fprintf(out, "\\%c", byte);
        else if (byte < ' ' || byte > '~' || byte == VARIABLE_MARK || byte == DATA_MARK)
            fprintf(out, "\\%03o", byte);
        else
            fputc(byte, out);
    }
    fputc('"', out);
}
