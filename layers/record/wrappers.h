/*
 * Turns the rows FUNCTION(name, result, parameter...) and PROCEDURE(name, parameter...) into the
 * functions that the linker's --wrap puts between handoff and a loader. The result and each
 * parameter is (C type, name, described type, form, length).
 */
#pragma once

#include "layers/record/call.h"
#include "shared/trace/notes.h"

#define EACH_1(X, gap, f, a) X(f, a)
#define EACH_2(X, gap, f, a, ...) X(f, a) gap() EACH_1(X, gap, f, __VA_ARGS__)
#define EACH_3(X, gap, f, a, ...) X(f, a) gap() EACH_2(X, gap, f, __VA_ARGS__)
#define EACH_4(X, gap, f, a, ...) X(f, a) gap() EACH_3(X, gap, f, __VA_ARGS__)
#define EACH_5(X, gap, f, a, ...) X(f, a) gap() EACH_4(X, gap, f, __VA_ARGS__)
#define EACH_6(X, gap, f, a, ...) X(f, a) gap() EACH_5(X, gap, f, __VA_ARGS__)
#define EACH_7(X, gap, f, a, ...) X(f, a) gap() EACH_6(X, gap, f, __VA_ARGS__)
#define EACH_8(X, gap, f, a, ...) X(f, a) gap() EACH_7(X, gap, f, __VA_ARGS__)
#define EACH_9(X, gap, f, a, ...) X(f, a) gap() EACH_8(X, gap, f, __VA_ARGS__)
#define EACH_10(X, gap, f, a, ...) X(f, a) gap() EACH_9(X, gap, f, __VA_ARGS__)
#define EACH_11(X, gap, f, a, ...) X(f, a) gap() EACH_10(X, gap, f, __VA_ARGS__)
#define EACH_12(X, gap, f, a, ...) X(f, a) gap() EACH_11(X, gap, f, __VA_ARGS__)
#define EACH_13(X, gap, f, a, ...) X(f, a) gap() EACH_12(X, gap, f, __VA_ARGS__)
#define EACH_14(X, gap, f, a, ...) X(f, a) gap() EACH_13(X, gap, f, __VA_ARGS__)
#define EACH_15(X, gap, f, a, ...) X(f, a) gap() EACH_14(X, gap, f, __VA_ARGS__)
#define SIXTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, chosen, ...) chosen
#define EACH(X, gap, f, ...)                                                                       \
    SIXTEENTH(__VA_ARGS__, EACH_15, EACH_14, EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7,    \
              EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, )(X, gap, f, __VA_ARGS__)
#define COMMA() ,
#define SEMICOLON() ;
#define UNPACK(...) __VA_ARGS__
#define APPLY(X, ...) X(__VA_ARGS__)

#define C_TYPE_OF(c_type, ...) c_type
#define DECLARATION_OF(c_type, name, ...) c_type name
#define NAME_OF(c_type, name, ...) name
#define MEMBER_OF(f, c_type, name, type, form, length) MEMBER(struct frame_of_##f, name, type, form, length)
#define AS_DECLARATION(f, parameter) APPLY(DECLARATION_OF, UNPACK parameter)
#define AS_ARGUMENT(f, parameter) APPLY(NAME_OF, UNPACK parameter)
#define AS_MEMBER(f, parameter) APPLY(MEMBER_OF, f, UNPACK parameter)
#define PARAMETERS(...) (EACH(AS_DECLARATION, COMMA, , __VA_ARGS__))
#define ARGUMENTS(...) EACH(AS_ARGUMENT, COMMA, , __VA_ARGS__)

/* The loader's function is weak, since it need not export those that are looked up. */
#define DESCRIBE_FUNCTION(name, result_type, parameters, ...)                                      \
    result_type __real_##name parameters __attribute__((weak));                                    \
    result_type __wrap_##name parameters;                                                          \
    struct frame_of_##name {                                                                       \
        EACH(AS_DECLARATION, SEMICOLON, name, __VA_ARGS__);                                        \
    };                                                                                             \
    static struct function function_##name = {                                                     \
        #name, (const struct member[]){EACH(AS_MEMBER, COMMA, name, __VA_ARGS__), {0}},            \
        (void (*)(void))__real_##name, (void (*)(void))__wrap_##name};
#define NEXT(name) ((__typeof__(&__real_##name))function_##name.next)

#define FUNCTION(name, outcome, ...)                                                               \
    DESCRIBE_FUNCTION(name, C_TYPE_OF outcome, PARAMETERS(__VA_ARGS__), __VA_ARGS__, outcome)      \
    C_TYPE_OF outcome __wrap_##name PARAMETERS(__VA_ARGS__)                                        \
    {                                                                                              \
        if (!recorder)                                                                             \
            return __real_##name(ARGUMENTS(__VA_ARGS__));                                          \
        struct frame_of_##name frame = {ARGUMENTS(__VA_ARGS__)};                                   \
        struct call *call = call_begin(&function_##name, &frame);                                  \
        frame.result = NEXT(name)(ARGUMENTS(__VA_ARGS__));                                         \
        call_end(call);                                                                            \
        return frame.result;                                                                       \
    }

#define PROCEDURE(name, ...)                                                                       \
    DESCRIBE_FUNCTION(name, void, PARAMETERS(__VA_ARGS__), __VA_ARGS__)                            \
    void __wrap_##name PARAMETERS(__VA_ARGS__)                                                     \
    {                                                                                              \
        if (!recorder)                                                                             \
            return __real_##name(ARGUMENTS(__VA_ARGS__));                                          \
        struct frame_of_##name frame = {ARGUMENTS(__VA_ARGS__)};                                   \
        struct call *call = call_begin(&function_##name, &frame);                                  \
        NEXT(name)(ARGUMENTS(__VA_ARGS__));                                                        \
        call_end(call);                                                                            \
    }
