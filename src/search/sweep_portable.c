/* 128 bits: SSE2 on x86-64, NEON on aarch64, and pairs of words elsewhere. */
#define SWEEP sweep_portable
#define VECTOR_BYTES 16
#define TARGET
#include "search/sweep_template.h"
