/*
 * describe_vulkan REGISTRY HEADER ROWS FLAGS SOURCE...
 *
 * Writes the recorder's rows, and the linker's flags, for every Vulkan function and structure type
 * that a SOURCE names. They come from the registry, so a worker's new call needs no row by hand.
 */
#include <ctype.h>
#include <err.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Members that mean more than their type says. layers/record/vulkan_forms.c has the forms. */
static const struct {
    const char *member, *form;
} special_members[] = {
    {"pNext", "chain"},
    {"fd", "descriptor"},
    {"pFd", "new_descriptor"},
    {"ppData", "mapping"},
    {"pCode", "shader_code"},
    {"allocationSize", "allocation_size"},
    {"memoryTypeIndex", "memory_type"},
    {"physicalDevice", "physical_device"},
    {"pPhysicalDevices", "physical_devices"},
};

static xmlDoc *registry;
static FILE *out;
/* The registry also has what other platforms' headers declare. */
static xmlHashTable *declared, *used;
static xmlHashTable *definitions, *described;

static void add_words(xmlHashTable *words, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    char word[128];
    while (fscanf(file, "%*[^A-Za-z0-9_]") != EOF && fscanf(file, "%127[A-Za-z0-9_]", word) == 1)
        xmlHashAddEntry(words, BAD_CAST word, words);
    fclose(file);
}

static bool among(xmlHashTable *words, const char *word)
{
    return xmlHashLookup(words, BAD_CAST word);
}

static xmlXPathObject *evaluate(xmlNode *node, const char *path)
{
    static xmlXPathContext *context;
    if (!context)
        context = xmlXPathNewContext(registry);
    return xmlXPathNodeEval(node ? node : xmlDocGetRootElement(registry), BAD_CAST path, context);
}

/* Empty if there is no such node. */
static char *text_at(xmlNode *node, const char *path)
{
    return (char *)xmlXPathCastToString(evaluate(node, path));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is declared. */
#define FOR_EACH(each, node, path)                                                                 \
    for (xmlNodeSet *set = evaluate(node, path)->nodesetval; set; set = NULL)                      \
        for (xmlNode **at = set->nodeTab, *each; at < set->nodeTab + set->nodeNr && (each = *at); at++)
/* NOLINTEND(bugprone-macro-parentheses) */
#define OF_VULKAN "[not(@api) or contains(concat(@api, ','), 'vulkan,')]"

static xmlNode *definition_of(const char *name)
{
    xmlNode *node = xmlHashLookup(definitions, BAD_CAST name);
    return node && *text_at(node, "@alias") ? definition_of(text_at(node, "@alias")) : node;
}

struct member {
    char *name, *type, *length;
    char *declaration; /* without the name; an array is given as a pointer */
    const char *form;
    bool is_bit_field;
};

static const char *form_of(const struct member *member, bool is_array)
{
    for (size_t i = 0; i < sizeof special_members / sizeof *special_members; i++)
        if (strcmp(member->name, special_members[i].member) == 0)
            return special_members[i].form;
    const char *star = strchr(member->declaration, '*');
    bool is_text = strcmp(member->type, "char") == 0, is_void = strcmp(member->type, "void") == 0;
    bool is_input = strncmp(member->declaration, "const", strlen("const")) == 0;
    if (is_array)
        return "array";
    if (!star)
        return strncmp(member->type, "PFN_", strlen("PFN_")) == 0 ? "opaque" : "value";
    if (strchr(star + 1, '*'))
        return is_text ? "strings" : "opaque";
    if (is_void)
        return is_input && *member->length ? "bytes" : "opaque";
    if (strcmp(member->type, "VkAllocationCallbacks") == 0)
        return "opaque";
    return is_text ? "string" : is_input ? "input" : "output";
}

static struct member read_member(xmlNode *node)
{
    struct member member = {text_at(node, "name"), text_at(node, "type"), text_at(node, "@len")};
    char *after = text_at(node, "name/following-sibling::text()[1]");
    bool is_array = *after == '[', decays = is_array && xmlStrEqual(node->name, BAD_CAST "param");
    member.is_bit_field = *after == ':';
    member.length[strcspn(member.length, ",")] = '\0';
    if (decays) {
        member.length = after + 1;
        member.length[strcspn(member.length, "]")] = '\0';
    }
    if (strchr(member.length, '\\') || strcmp(member.length, "null-terminated") == 0)
        member.length = "";
    if (asprintf(&member.declaration, "%s%s%s%s", text_at(node, "type/preceding-sibling::text()"),
                 member.type, text_at(node, "type/following-sibling::node()[1][self::text()]"),
                 decays ? "*" : "") < 0)
        err(EXIT_FAILURE, "asprintf");
    member.form = form_of(&member, is_array && !decays);
    if (strcmp(member.form, "opaque") == 0)
        member.type = "void";
    return member;
}

static void describe_constants(const char *macro, const char *type, const char *group)
{
    char path[512];
    snprintf(path, sizeof path,
             "(enums[@name='%s']/enum | */require/enum[@extends='%s'] |"
             " extensions/*/require/enum[@extends='%s'])[not(@alias or @protect)]",
             group, group, group);
    fprintf(out, "%s(%s,\n", macro, type);
    FOR_EACH (constant, NULL, path) {
        const char *name = text_at(constant, "@name"), *bit = text_at(constant, "@bitpos");
        if (!among(declared, name) || (!strcmp(type, "VkStructureType") && !among(used, name)))
            continue;
        if (*bit)
            fprintf(out, "    {(int64_t)(1ULL << %s), \"%s\"},\n", bit, name);
        else if (strcmp(macro, "ENUM") == 0)
            fprintf(out, "    {%s, \"%s\"},\n", name, name);
    }
    fputs("    {0})\n", out);
}

static void describe_type(const char *name);

static void describe_member_types(xmlNode *parent)
{
    FOR_EACH (node, parent, "(member | param)" OF_VULKAN)
        describe_type(read_member(node).type);
}

static void describe_type(const char *name)
{
    xmlNode *node = definition_of(name);
    const char *category = node ? text_at(node, "@category") : "";
    /* The C types are in layers/record/description.h. */
    if (!*category || xmlHashAddEntry(described, BAD_CAST name, described) != 0)
        return;
    if (strcmp(category, "handle") == 0) {
        fprintf(out, "HANDLE(%s)\n", name);
    } else if (strcmp(category, "enum") == 0) {
        describe_constants("ENUM", name, text_at(node, "@name"));
    } else if (strcmp(category, "bitmask") == 0) {
        describe_constants("FLAGS", name, text_at(node, "@requires | @bitvalues"));
    } else if (strcmp(category, "struct") == 0 || strcmp(category, "union") == 0) {
        describe_member_types(node);
        fprintf(out, "%s(%s,\n", *category == 's' ? "STRUCT" : "UNION", name);
        FOR_EACH (each, node, "member" OF_VULKAN) {
            struct member member = read_member(each);
            if (!member.is_bit_field)
                fprintf(out, "    MEMBER(%s, %s, %s, %s, \"%s\"),\n", name, member.name,
                        member.type, member.form, member.length);
        }
        fputs("    {0})\n", out);
    } else {
        fprintf(out, "UNSIGNED(%s)\n", name);
    }
}

static void describe_function(const char *name)
{
    xmlNode *node = definition_of(name);
    const char *result = text_at(node, "proto/type");
    describe_type(result);
    describe_member_types(node);
    if (strcmp(result, "void") == 0)
        fprintf(out, "PROCEDURE(%s", name);
    else
        fprintf(out, "FUNCTION(%s, (%s, result, %s, %s, \"\")", name, result, result,
                strcmp(result, "VkResult") == 0 ? "code" : "value");
    FOR_EACH (each, node, "param" OF_VULKAN) {
        struct member member = read_member(each);
        fprintf(out, ",\n    (%s, %s, %s, %s, \"%s\")", member.declaration, member.name,
                member.type, member.form, member.length);
    }
    fputs(")\n", out);
}

static void describe_chainable_structures(void)
{
    FOR_EACH (node, NULL, "types/type[member/@values]") {
        const char *type = text_at(node, "member/@values"), *name = text_at(node, "@name");
        /* The sources may know it by an extension's name, which is a longer form of this one. */
        bool is_used = among(used, type);
        for (const char *const *suffix = (const char *[]){"_KHR", "_EXT", NULL}; *suffix;
             suffix++) {
            char alias[256];
            snprintf(alias, sizeof alias, "%s%s", type, *suffix);
            is_used |= among(used, alias);
        }
        if (is_used && among(declared, name)) {
            describe_type(name);
            fprintf(out, "CHAINABLE(%s, %s)\n", type, name);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 6)
        errx(EXIT_FAILURE, "usage: describe_vulkan REGISTRY HEADER ROWS FLAGS SOURCE...");
    registry = xmlReadFile(argv[1], NULL, XML_PARSE_NONET);
    if (!registry)
        errx(EXIT_FAILURE, "cannot read %s", argv[1]);
    xmlXPathOrderDocElems(registry);
    declared = xmlHashCreate(0), used = xmlHashCreate(0);
    definitions = xmlHashCreate(0), described = xmlHashCreate(0);
    add_words(declared, argv[2]);
    for (int i = 5; i < argc; i++)
        add_words(used, argv[i]);
    out = fopen(argv[3], "we");
    FILE *flags = fopen(argv[4], "we");
    if (!out || !flags)
        err(EXIT_FAILURE, "cannot write the rows");

    FOR_EACH (node, NULL, "(types/type | commands/command)" OF_VULKAN)
        xmlHashAddEntry(definitions, BAD_CAST text_at(node, "@name | name | proto/name"), node);
    describe_chainable_structures();
    FOR_EACH (node, NULL, "commands/command" OF_VULKAN) {
        const char *name = text_at(node, "@name | proto/name");
        if (among(used, name) && among(declared, name) && !strstr(name, "ProcAddr")) {
            describe_function(name);
            fprintf(flags, "-Wl,--wrap=%s\n", name);
        }
    }
    bool failed = fclose(out) != 0;
    return fclose(flags) != 0 || failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
