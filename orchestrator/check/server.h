/* Takes the layers' messages from every process, and gives them to the judge in order. */
#pragma once

#include "orchestrator/check/judge/judge.h"

struct server;

/* Sets the variable by which the layers of later children find it. */
struct server *server_open(struct judge *judge);
/* Hangs up on every process. */
void server_close(struct server *server);

/* Judges what has come, after waiting a moment for that or for `other`, which may be -1. */
void server_serve(struct server *server, int other);
/* Lets the processes that are in lockstep go on. */
void server_answer(struct server *server);

size_t server_connections(const struct server *server);
/* The standard error of a process in lockstep, or -1. */
int server_error_stream(const struct server *server, pid_t pid);
void server_kill_all(const struct server *server);

/* The judge holds some for each process and handle. Call it once the program has its own limit. */
void allow_many_descriptors(void);
