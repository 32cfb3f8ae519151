/* For tests that build kernels in their own process. PoCL's compiler, which is C++, leaks whenever
 * its kernel cache is cold. Its events and memory objects are C and stay checked. */

/* NOLINTBEGIN(bugprone-reserved-identifier): LeakSanitizer looks for this name. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:operator new\nleak:libLLVM\n";
}
/* NOLINTEND(bugprone-reserved-identifier) */
