uint NAME(uint word)
{
    return word + SALT;
}
