uint first(uint word);
uint second(uint word);

kernel void stamp(global uint *words, uint multiplier, uint addend)
{
    words[get_global_id(0)] = first(second(words[get_global_id(0)] * multiplier + addend));
}
