#include "search/state.h"

#ifdef __x86_64__
#define SWEEP sweep_avx2
#define VECTOR_BYTES 32
#define TARGET FOR_AVX2
#include "search/sweep_template.h"
#endif
