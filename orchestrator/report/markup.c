#include "orchestrator/report/markup.h"

#include <dlfcn.h>
#include <libxml/xmlsave.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/exit_status.h"

/* Workers run this same program, and libxml2 brings the system's C++ runtime, beside which a driver
 * that ships a newer one fails to load. So the library is loaded by the first call, not linked. */
#define LIBXML2(function) ((__typeof__(function) *)libxml2_function(#function))

static void *libxml2_function(const char *name)
{
    static void *library;
    if (!library)
        library = dlopen(LIBXML2_SONAME, RTLD_NOW);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        give_up("writing HTML or JUnit needs libxml2: %s", dlerror());
    return function;
}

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

static void *allocated(void *made)
{
    if (!made)
        suite_error("no host memory for a report");
    return made;
}

static xmlNode *adopt(xmlNode *parent, xmlNode *child)
{
    return allocated(parent && child ? LIBXML2(xmlAddChild)(parent, child) : child);
}

xmlNode *add_void_element(xmlNode *parent, const char *tag)
{
    return adopt(parent, LIBXML2(xmlNewNode)(NULL, BAD_CAST tag));
}

xmlNode *add_element(xmlNode *parent, const char *tag, const char *class)
{
    xmlNode *node = add_void_element(parent, tag);
    if (class)
        set_attribute(node, "class", "%s", class);
    return add_text(node, "%s", "");
}

xmlNode *add_text(xmlNode *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_visibly(format, arguments);
    va_end(arguments);
    adopt(node, LIBXML2(xmlNewText)(BAD_CAST text));
    free(text);
    return node;
}

xmlNode *set_attribute(xmlNode *node, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_visibly(format, arguments);
    va_end(arguments);
    allocated(LIBXML2(xmlSetProp)(node, BAD_CAST name, BAD_CAST text));
    free(text);
    return node;
}

/* It reports success so that libxml2 prints nothing: the stream remembers an error. */
static int write_to_stream(void *stream, const char *bytes, int size)
{
    fwrite(bytes, 1, size, stream);
    return size;
}

void save_markup(xmlNode *root, FILE *out)
{
    xmlSaveCtxt *saver = allocated(LIBXML2(xmlSaveToIO)(write_to_stream, NULL, out, "UTF-8", 0));
    LIBXML2(xmlSaveTree)(saver, root);
    if (LIBXML2(xmlSaveClose)(saver) < 0)
        suite_error("no host memory for a report");
    LIBXML2(xmlFreeNode)(root);
    fputc('\n', out);
}
