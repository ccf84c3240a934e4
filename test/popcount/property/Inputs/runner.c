// Calls functions that were compiled from OpenCL C, and survives those that go wrong.

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

enum Ending { Returned, Endless, Undefined };

struct Outcome {
  uint64_t value;
  int ending;
  int trips;
};

typedef uint64_t Function(uint32_t input);

enum { MaxTrips = 1024 };

static jmp_buf escape;
static int trips;

bool count_trip(void) {
  if (++trips == MaxTrips)
    _longjmp(escape, Endless);
  return true;
}

// Clang's checks call these, so no sanitizer library is needed.
void __ubsan_handle_out_of_bounds_abort(void) { _longjmp(escape, Undefined); }
void __ubsan_handle_divrem_overflow_abort(void) { _longjmp(escape, Undefined); }

struct Outcome run(Function *function, uint32_t input) {
  trips = 0;
  switch (_setjmp(escape)) {
  case Endless:
    return (struct Outcome){0, Endless, trips};
  case Undefined:
    return (struct Outcome){0, Undefined, trips};
  }
  uint64_t value = function(input);
  return (struct Outcome){value, Returned, trips};
}

// Returns -1 if the functions agree on every input below `end`.
int first_difference(Function *left, Function *right, uint32_t end) {
  for (uint32_t input = 0; input < end; ++input) {
    struct Outcome first = run(left, input), second = run(right, input);
    if (first.ending != second.ending || first.value != second.value)
      return input;
  }
  return -1;
}
