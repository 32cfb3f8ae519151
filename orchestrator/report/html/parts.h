/* The sections of the HTML page. */
#pragma once

#include "orchestrator/report/markup.h"
#include "orchestrator/report/merged.h"

/* A sign for each status, so that the page reads without colour. */
extern const char *const status_signs[STATUS_COUNT];

struct page {
    const struct merged *merged;
    FILE *out;
    size_t pictures; /* so far */
};

/* Each cause by its simplest case. */
void write_causes(struct page *page);
/* The sharing matrix, and a tile for each group of single-process cases. */
void write_grids(const struct page *page);
/* The filters and every result, those that need attention first. */
void write_cases(struct page *page);

/* Adds a term to a definition list, and returns its definition. */
xmlNode *add_entry(xmlNode *list, const char *term);
/* Adds to a definition list all that is known of a result, but its picture. */
void add_details(xmlNode *list, const struct result *result);
void add_picture_entry(struct page *page, xmlNode *list, const struct result *result);
/* The id of a result's element. The caller frees it. */
char *result_id(const char *name, json_int_t repeat);

/* Expected, actual and difference. Adds nothing and returns false unless `picture` is whole. */
bool add_picture(xmlNode *parent, const json_t *picture);
