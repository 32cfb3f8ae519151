#include "ipc/routes.h"

#define NAME(id, name, ...) name,
#define TRAITS(id, name, ...) {__VA_ARGS__},
const char *const route_names[ROUTE_COUNT] = {EACH_ROUTE(NAME)};
const struct route_traits route_traits[ROUTE_COUNT] = {EACH_ROUTE(TRAITS)};
