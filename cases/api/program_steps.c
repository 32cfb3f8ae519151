/* What building, compiling and linking have in common: callbacks, failures and refusals. */
#include <stdatomic.h>
#include <unistd.h>

#include "cases/api/programs.h"

#define CALLBACK_GRACE_SECONDS 3.0

enum step {
    STEP_BUILD,
    STEP_COMPILE,
    STEP_LINK
};

static const struct {
    const char *call;
    cl_int failure, bad_options;
} steps[] = {
    [STEP_BUILD] = {"clBuildProgram", CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS},
    [STEP_COMPILE] = {"clCompileProgram", CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS},
    [STEP_LINK] = {"clLinkProgram", CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS},
};

struct request {
    enum step step;
    cl_context context;
    cl_program program; /* the input; after a link, its result */
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    void (*notify)(cl_program, void *);
    void *user_data;
};

static struct request request_for(const struct fixture *f, const char *file)
{
    struct request request = {*(const enum step *)f->argument, f->context, source_program(f, file)};
    if (request.step == STEP_LINK)
        compile(f, request.program, NULL);
    return request;
}

static struct request valid_request(const struct fixture *f)
{
    return request_for(f, "stamp.cl");
}

/* For a link, the kernel calls functions that no input defines. */
static struct request failing_request(const struct fixture *f)
{
    return request_for(f, *(const enum step *)f->argument == STEP_LINK ? "caller.cl" : "broken.cl");
}

static cl_int submit(struct request *r)
{
    note_arguments(
        "%s(program=%s, num_devices=%u, devices=%s, options=%s, notify=%s, user_data=%s)",
        steps[r->step].call, null_or(r->program, "valid"), r->device_count,
        null_or(r->devices, r->devices && r->devices[0] ? "{device}" : "{NULL}"),
        null_or(r->options, r->options), r->notify ? "callback" : "NULL",
        null_or(r->user_data, "data"));
    if (r->step == STEP_BUILD)
        return clBuildProgram(r->program, r->device_count, r->devices, r->options, r->notify,
                              r->user_data);
    if (r->step == STEP_COMPILE)
        return clCompileProgram(r->program, r->device_count, r->devices, r->options, 0, NULL, NULL,
                                r->notify, r->user_data);
    cl_int code = CL_SUCCESS;
    r->program = OWN(clLinkProgram(r->context, r->device_count, r->devices, r->options, 1,
                                   (cl_program[]){r->program}, r->notify, r->user_data, &code));
    return code;
}

static void expect_code(struct request *request, cl_int code)
{
    opencl_check(submit(request), code, steps[request->step].call);
}

struct notice {
    cl_device_id device;
    cl_program program;
    cl_build_status status;
    atomic_int calls;
};

/* Static, since a faulty driver may call back after the case has ended. */
static struct notice notice;
static void *noticed_user_data;

static void take_notice(cl_program program, void *user_data)
{
    noticed_user_data = user_data;
    notice.program = program;
    if (program)
        clGetProgramBuildInfo(program, notice.device, CL_PROGRAM_BUILD_STATUS, sizeof notice.status,
                              &notice.status, NULL);
    notice.calls++;
}

static cl_int submit_with_callback(const struct fixture *f, struct request *request)
{
    notice = (struct notice){f->device, .status = CL_BUILD_NONE};
    request->notify = take_notice;
    request->user_data = request;
    return submit(request);
}

static void expect_notice(const struct fixture *f, const struct request *request,
                          cl_build_status status)
{
    for (double deadline = now() + CALLBACK_GRACE_SECONDS; !notice.calls; usleep(1000)) {
        if (request->program && build_status(f, request->program) == CL_BUILD_IN_PROGRESS)
            deadline = now() + CALLBACK_GRACE_SECONDS;
        if (now() > deadline)
            fail_case("%s ended and did not call its callback", steps[request->step].call);
    }
    CHECK(noticed_user_data == request);
    /* A failed link need not give a program. */
    if (!request->program)
        return;
    CHECK(notice.program == request->program);
    CHECK_EQ(notice.status, status);
}

static void callback_on_success(struct fixture *f)
{
    struct request request = valid_request(f);
    opencl_check(submit_with_callback(f, &request), CL_SUCCESS, steps[request.step].call);
    expect_notice(f, &request, CL_BUILD_SUCCESS);
    expect_salt(f, request.step == STEP_COMPILE ? LINK(f, NULL, request.program) : request.program,
                0);
    CHECK_EQ(notice.calls, 1);
}

static void callback_on_failure(struct fixture *f)
{
    struct request request = failing_request(f);
    check_code_among(submit_with_callback(f, &request),
                     CODES(CL_SUCCESS, steps[request.step].failure), steps[request.step].call);
    expect_notice(f, &request, CL_BUILD_ERROR);
    CHECK_EQ(notice.calls, 1);
}

static void failure(struct fixture *f)
{
    struct request request = failing_request(f);
    expect_code(&request, steps[request.step].failure);
    if (!request.program)
        return;
    CHECK_EQ(build_status(f, request.program), CL_BUILD_ERROR);
    CL_REFUSES(CODES(CL_INVALID_PROGRAM_EXECUTABLE), clCreateKernel, request.program, "stamp");
    if (!*build_text(f, request.program, CL_PROGRAM_BUILD_LOG))
        advise("%s failed and left an empty log", steps[request.step].call);
}

static void invalid_options(struct fixture *f)
{
    struct request request = valid_request(f);
    request.options = "-no-such-option";
    check_open_code(submit(&request), CODES(steps[request.step].bad_options),
                    CODES(steps[request.step].failure), "A-06", steps[request.step].call);
}

static void invalid_program(struct fixture *f)
{
    expect_code(&(struct request){*(const enum step *)f->argument, f->context}, CL_INVALID_PROGRAM);
}

static void invalid_device(struct fixture *f)
{
    struct request request = valid_request(f);
    request.device_count = 1;
    request.devices = (cl_device_id[]){NULL};
    expect_code(&request, CL_INVALID_DEVICE);
}

static void count_without_devices(struct fixture *f)
{
    struct request request = valid_request(f);
    request.device_count = 1;
    expect_code(&request, CL_INVALID_VALUE);
}

static void devices_without_count(struct fixture *f)
{
    struct request request = valid_request(f);
    request.devices = &f->device;
    expect_code(&request, CL_INVALID_VALUE);
}

static void data_without_callback(struct fixture *f)
{
    struct request request = valid_request(f);
    request.user_data = f;
    expect_code(&request, CL_INVALID_VALUE);
}

static void kernel_attached(struct fixture *f)
{
    struct request request = valid_request(f);
    cl_kernel kernel = MAKE(clCreateKernel, build(f, request.program, NULL), "stamp");
    request.options = "-DSALT=2";
    expect_code(&request, CL_INVALID_OPERATION);
    expect_kernel_salt(f, kernel, 0);
}

static void no_compiler(struct fixture *f)
{
    struct request request = valid_request(f);
    expect_code(&request, CL_COMPILER_NOT_AVAILABLE);
}

#define STEP(word, which, needs, run, why, rules)                                                  \
    {                                                                                              \
        "api.program." word "." #run, why, rules, needs, run,                                      \
            .argument = &(const enum step){which},                                                 \
    }
#define BOTH_SOURCE_STEPS(needs, run, why)                                                         \
    STEP("build", STEP_BUILD, needs, run, why, "CL-PROG-20"),                                      \
        STEP("compile", STEP_COMPILE, needs, run, why, "CL-PROG-21")
#define EACH_STEP_BY(run, why, build_rules, compile_rules, link_rules)                             \
    STEP("build", STEP_BUILD, "compiler", run, why, build_rules),                                  \
        STEP("compile", STEP_COMPILE, "compiler linker", run, why, compile_rules),                 \
        STEP("link", STEP_LINK, "compiler linker", run, why, link_rules)
#define EACH_STEP(run, why, rules) EACH_STEP_BY(run, why, rules, rules, rules)

static const struct single_process_case cases[] = {
    EACH_STEP(callback_on_success, "The callback gets its data once and sees the final status.",
              "CL-PROG-05"),
    EACH_STEP(callback_on_failure, "The callback also fires when the step fails.", "CL-PROG-05"),
    EACH_STEP_BY(failure, "A failure has the step's own code, an error status and a log.",
                 "CL-PROG-20 CL-PROG-03", "CL-PROG-21 CL-PROG-03", "CL-PROG-22 CL-PROG-03"),
    EACH_STEP_BY(invalid_options, "An unknown option is refused, at best with the code for it.",
                 "CL-PROG-20", "CL-PROG-21", "CL-PROG-22"),
    EACH_STEP(invalid_program, "A NULL program is refused.", "CL-PROG-19"),
    EACH_STEP(invalid_device, "A NULL entry in the device list is refused.", "CL-PROG-19"),
    EACH_STEP(count_without_devices, "A device count with no list is refused.", "CL-PROG-19"),
    EACH_STEP(devices_without_count, "A device list with a count of 0 is refused.", "CL-PROG-19"),
    EACH_STEP(data_without_callback, "User data with no callback is refused.", "CL-PROG-19"),
    BOTH_SOURCE_STEPS("compiler", kernel_attached,
                      "A program that has a kernel is refused, and the kernel still runs."),
    BOTH_SOURCE_STEPS("no_compiler", no_compiler, "A device with no compiler says so."),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
