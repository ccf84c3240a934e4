// Defines OpenCL's functions by those of the library that $FORWARD_TO names, which it opens when
// first called. In a program, that is how OpenCV works; as a library, it is a vendor's wrapper.
// With -DLIMIT=N it refuses groups of more items, and with -DVERSION=... it uses dlvsym.
#define _GNU_SOURCE
#include "clfold/Layer/Functions.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every argument of OpenCL's is an integer or a pointer, and no function has more than these.
typedef uintptr_t Word;
#define WORDS(W) W a, W b, W c, W d, W e, W f, W g, W h, W i, W j, W k, W l, W m, W n

static Word call(const char *name, WORDS(Word)) {
#ifdef LIMIT
  if (!strcmp(name, "clEnqueueNDRangeKernel") && f && *(size_t *)f > LIMIT)
    return -54;
#endif
  void *library = dlopen(getenv("FORWARD_TO"), RTLD_LAZY);
  void *function = NULL;
#ifdef VERSION
  function = library ? dlvsym(library, name, VERSION) : NULL;
#endif
  if (!library || !(function || (function = dlsym(library, name)))) {
    fprintf(stderr, "forward: %s\n", dlerror());
    exit(1);
  }
  return ((Word(*)(WORDS(Word)))function)(WORDS());
}

#define FORWARD(name)                                                                              \
  Word name(WORDS(Word)) { return call(#name, WORDS()); }
CLFOLD_FOR_EACH_FUNCTION(FORWARD)
