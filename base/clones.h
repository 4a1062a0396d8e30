/* For the host's hot loops. */
#pragma once

/* Compiles a function also for AVX2 and for AVX-512, which come with instructions that count bits. The loader
 * picks the best version that the processor can run. All give the same numbers, unless the file is
 * compiled to fuse operations. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define HAS_CLONES 1
#define CLONED __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define HAS_CLONES 0
#define CLONED
#endif
