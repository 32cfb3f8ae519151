#include "orchestrator/report/markup.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "shared/check.h"

static bool is_control(unsigned char byte)
{
    return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f;
}

/* U+FFFE and U+FFFF are the only others that are valid in UTF-8 and not in XML. */
static bool is_noncharacter(const char *at)
{
    return strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0;
}

static char *format_visibly(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        suite_error("no host memory for a report");
    char *visible = must_alloc(strlen(text) * 4 + 1), *out = visible;
    for (const char *at = text; *at;) {
        int hidden = is_noncharacter(at) ? 3 : is_control(*at);
        if (!hidden)
            *out++ = *at++;
        for (; hidden > 0; hidden--)
            out += sprintf(out, "\\%03o", (unsigned char)*at++);
    }
    free(text);
    return visible;
}

mxml_node_t *add_element(mxml_node_t *parent, const char *tag, const char *class)
{
    mxml_node_t *node = mxmlNewElement(parent, tag);
    if (class)
        mxmlElementSetAttr(node, "class", class);
    mxmlNewOpaque(node, "");
    return node;
}

mxml_node_t *add_text(mxml_node_t *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_visibly(format, arguments);
    va_end(arguments);
    mxmlNewOpaque(node, text);
    free(text);
    return node;
}

mxml_node_t *set_attribute(mxml_node_t *node, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_visibly(format, arguments);
    va_end(arguments);
    mxmlElementSetAttr(node, name, text);
    free(text);
    return node;
}

void save_markup(mxml_node_t *root, FILE *out)
{
    mxmlSetWrapMargin(0);
    mxmlSaveFile(root, out, MXML_NO_CALLBACK);
    mxmlDelete(root);
}
