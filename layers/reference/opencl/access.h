/* Watches the commands that touch memory objects, for imported ones that are not acquired. */
#pragma once

#include "layers/loader/opencl_layer.h"

/* The object is being destroyed: it is no kernel's argument any more. */
void access_forget(cl_mem object);
