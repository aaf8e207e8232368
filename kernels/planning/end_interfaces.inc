#undef VALUE
#undef CONSTANT
#undef BEGIN_ARGUMENTS
#undef ADDRESS
#undef WORD
#undef REAL
#undef END_ARGUMENTS
