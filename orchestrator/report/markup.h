/* Builds XML and HTML in which any text stays text. libxml2 escapes it when the tree is saved. */
#pragma once

#include <libxml/tree.h>
#include <stdio.h>

#include "shared/util.h"

/* `class` may be NULL. It is saved with an end tag even when empty, as HTML needs. */
xmlNode *add_element(xmlNode *parent, const char *tag, const char *class);
/* For those that have no end tag in HTML, such as img. */
xmlNode *add_void_element(xmlNode *parent, const char *tag);
/* Both take valid UTF-8, and make visible the characters that XML cannot hold. Return `node`. */
xmlNode *add_text(xmlNode *node, const char *format, ...) PRINTF_LIKE(2, 3);
xmlNode *set_attribute(xmlNode *node, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);

/*
 * Frees the tree. An error stays in the stream. A tree takes many times the size of its text, so a
 * long document is saved piece by piece, between tags that are written as plain text.
 */
void save_markup(xmlNode *root, FILE *out);
