#include "orchestrator/check/session.h"

#include <unistd.h>

#include "orchestrator/check/program.h"
#include "orchestrator/check/report.h"
#include "orchestrator/check/server.h"
#include "shared/exit_status.h"

/* For a child that outlives the command to reach a driver. A daemon never does. */
static const double straggler_seconds = 3;

/* Returns why the program must be stopped, or NULL once it has ended by itself. */
static const char *follow(const struct check_request *request, struct program *program,
                          struct server *server, struct judge *judge, struct ledger *ledger)
{
    for (double busy = now();;) {
        bool had_ended = program->ended, had_children = program->has_children;
        server_serve(server, program->signals);
        program_attend(program);
        if (request->stop_at_first && ledger->found.count > 0)
            return "first";
        if (judge_is_stuck(judge, now() - request->stuck))
            return "stuck";
        server_answer(server);
        if (!had_ended || (judge_has_live_users(judge) && !program->interrupted)) {
            busy = now();
        } else if (!had_children) {
            return NULL;
        } else if (program->interrupted || now() - busy > straggler_seconds) {
            ledger_note_unseen(ledger, "a process that outlived the command");
            return NULL;
        }
    }
}

static int exit_status_of(const struct ledger *ledger, const struct program *program)
{
    if (ledger->found.count > 0)
        return EXIT_UNEXPECTED;
    bool shared = ledger->followed.exports > 0 || ledger->followed.imports > 0;
    int status = program_exit_status(program);
    return status == 0 && !shared ? EXIT_NOTHING_SHOWN : status;
}

json_t *check_program(const struct check_request *request)
{
    struct ledger ledger = {0};
    struct judge *judge = judge_new(&ledger, false);
    struct server *server = server_open(judge);
    if (request->stop_at_first)
        setenv(CHECK_LOCKSTEP_VARIABLE, "1", true);
    else
        unsetenv(CHECK_LOCKSTEP_VARIABLE);

    struct program program;
    program_start(&program, request->command);
    allow_many_descriptors();
    const char *stopped = follow(request, &program, server, judge, &ledger);
    if (stopped) {
        server_kill_all(server);
        program_kill(&program);
    }
    if (request->stop_at_first && ledger.found.count > 1)
        ledger.found.count = 1;
    judge_conclude(judge);
    /* The tools that name a backtrace's functions are not the program. */
    unsetenv("LD_PRELOAD");
    json_t *report = report_ledger(&ledger);
    json_object_set_new(report, "emulated", json_boolean(request->emulated));
    json_object_set_new(report, "stopped", stopped ? json_string(stopped) : json_null());
    json_object_set_new(report, "program_status",
                        stopped ? json_null() : json_integer(program_exit_status(&program)));
    json_object_set_new(report, "status", json_integer(exit_status_of(&ledger, &program)));

    close(program.signals);
    server_close(server);
    judge_free(judge);
    ledger_free(&ledger);
    return report;
}
