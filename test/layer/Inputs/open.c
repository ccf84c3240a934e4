// Runs modules as an interpreter does. Usage: open lazy|now|deep MODULE ARGUMENT... [+ MODULE ...]
// Each module's `main` gets its arguments, and the module is closed afterwards.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
  int mode = !strcmp(words[1], "lazy")  ? RTLD_LAZY
             : !strcmp(words[1], "now") ? RTLD_NOW
                                        : RTLD_NOW | RTLD_DEEPBIND;
  for (int first = 2, end = 2; first < count; first = ++end) {
    while (end < count && strcmp(words[end], "+"))
      ++end;
    void *module = dlopen(words[first], mode | RTLD_LOCAL);
    int (*run)(int, char **) = module ? (int (*)(int, char **))dlsym(module, "main") : NULL;
    if (!run)
      return fprintf(stderr, "open: %s\n", dlerror());
    if (run(end - first, words + first) || dlclose(module))
      return 1;
  }
}
