/* With no arguments, the only memory in reach is SVM at an address given to the compiler. */
kernel void no_arguments(void)
{
    global uint *words = (global uint *)ADDRESS;
    words[get_global_id(0)] = transformed(words[get_global_id(0)], (uint2)(MULTIPLIER, ADDEND));
}
