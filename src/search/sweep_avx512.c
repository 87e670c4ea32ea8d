#include "search/state.h"

#ifdef __x86_64__
#define SWEEP sweep_avx512
#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f,bmi,popcnt")))
#include "search/sweep_template.h"
#endif
