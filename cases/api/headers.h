/* Headers on disk, which are removed when the case ends. */
#pragma once

enum {
    HEADERS_SALT = 30
};

/* A new folder, whose name begins with `stem`, with the two headers that stamp.cl can include. */
const char *folder_with_headers(const char *stem);
void write_header(const char *folder, const char *name, const char *text);
