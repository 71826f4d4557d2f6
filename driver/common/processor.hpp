#pragma once

#include <cstdint>  // says which C library this is

/// Compiles a function, with all that it inlines, twice: for any x86-64, and for those with AVX2,
/// BMI2 and a population count. The loader picks one. The function must not throw, since GCC 12
/// loses the exception, and sanitizers start too late for the choice.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__AVX2__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define QUADRILLE_FOR_EACH_PROCESSOR \
  [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define QUADRILLE_FOR_EACH_PROCESSOR
#endif
