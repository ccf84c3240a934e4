// Comes before OpenCL C that is compiled for the host.

#define POPCOUNT(type, unsigned_type)                                                              \
  __attribute__((overloadable)) type popcount(type x) {                                            \
    return __builtin_popcountl((unsigned_type)x);                                                  \
  }
POPCOUNT(char, uchar)
POPCOUNT(uchar, uchar)
POPCOUNT(short, ushort)
POPCOUNT(ushort, ushort)
POPCOUNT(int, uint)
POPCOUNT(uint, uint)
POPCOUNT(long, ulong)
POPCOUNT(ulong, ulong)

// Every trip of every loop reports to runner.c, which ends a function that makes too many.
bool count_trip(void);
#define while(...) while ((__VA_ARGS__) && count_trip())
#define for(...) for (__VA_ARGS__) if (!count_trip()) {} else
