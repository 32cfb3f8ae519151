/* Builds XML and HTML in which any text stays text. Mini-XML escapes it when the tree is saved. */
#pragma once

#include <mxml.h>
#include <stdio.h>

#include "shared/util.h"

/* `class` may be NULL. It is saved with an end tag even when empty, as HTML needs. */
mxml_node_t *add_element(mxml_node_t *parent, const char *tag, const char *class);
/* Both take valid UTF-8, and make visible the characters that XML cannot hold. Return `node`. */
mxml_node_t *add_text(mxml_node_t *node, const char *format, ...) PRINTF_LIKE(2, 3);
mxml_node_t *set_attribute(mxml_node_t *node, const char *name, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Frees the tree. An error stays in the stream. */
void save_markup(mxml_node_t *root, FILE *out);
