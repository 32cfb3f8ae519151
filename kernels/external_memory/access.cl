/* Only reads its source and only writes its target, as the access flags demand. */
kernel void transform_from(global uint *target, global const uint *source, uint2 step)
{
    target[get_global_id(0)] = transformed(source[get_global_id(0)], step);
}
