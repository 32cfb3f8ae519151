#pragma once

/* The entry point of `handoff worker API DEVICE [validate]`, which only a lane starts. */
int worker_main(int argc, char **argv);
