/* The sections of the HTML page. Each adds itself to `parent`. */
#pragma once

#include "orchestrator/report/markup.h"
#include "orchestrator/report/merged.h"

/* A sign for each status, so that the page reads without colour. */
extern const char *const status_signs[STATUS_COUNT];

/* The sharing matrix, and a tile for each group of single-process cases. */
void add_grids(xmlNode *parent, const struct merged *merged);
/* The filters and every result, those that need attention first. */
void add_cases(xmlNode *parent, const struct merged *merged);
/* Expected, actual and difference. Adds nothing and returns false unless `picture` is whole. */
bool add_picture(xmlNode *parent, const json_t *picture);
