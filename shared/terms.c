#include "shared/terms.h"

#define NAME(id, name, ...) name,
#define SHORT_NAME(id, name, short_name, ...) short_name,
#define TITLE(id, name, short_name, title, ...) title,
#define API_TRAITS(id, name, short_name, title, ...) {__VA_ARGS__},
#define HANDLE_TRAITS(id, name, ...) {__VA_ARGS__},

const char *const api_names[] = {EACH_API(NAME)};
const char *const api_short_names[] = {EACH_API(SHORT_NAME)};
const char *const api_titles[] = {EACH_API(TITLE)};
const struct api_traits api_traits[] = {EACH_API(API_TRAITS)};
const char *const object_kind_names[] = {"buffer", "image", "semaphore", "timeline", "fence"};
const char *const handle_type_names[] = {EACH_HANDLE_TYPE(NAME)};
const struct handle_traits handle_traits[] = {EACH_HANDLE_TYPE(HANDLE_TRAITS)};
