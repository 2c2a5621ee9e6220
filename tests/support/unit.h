// What every cmocka test file starts with.
#pragma once
#include "base/memory.h"
#include "support/fixtures.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, margin)                                                       \
  assert_between(value, (expected) - (margin), (expected) + (margin))

static inline void check_between(double value, double low, double high, const char *what,
                                 const char *file, int line) {
  if (value >= low && value <= high) return;
  print_error("%s is %.9g, outside %.9g to %.9g\n", what, value, low, high);
  _fail(file, line);
}

// Every tier that the build may have; cpu_device_create() refuses those that cannot run here.
static const char *const ALL_LANES[] = {"scalar", "baseline", "avx2",
                                        "avx512", "plain4",   "plain16"};

#ifdef __SANITIZE_ADDRESS__
enum { SANITIZED = 1 }; // many times slower
#else
enum { SANITIZED = 0 };
#endif

static Pool *pool;
static Device *device;

static inline int start_device(void **state __attribute__((unused))) {
  Error error = {0};
  pool = pool_create(2, &error);
  device = pool ? cpu_device_create(pool, NULL, &error) : NULL;
  return !device;
}

static inline int stop_device(void **state __attribute__((unused))) {
  device_destroy(device);
  pool_destroy(pool);
  return 0;
}

#define RUN_TESTS(...)                                                                             \
  int main(void) {                                                                                 \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                               \
    return cmocka_run_group_tests(tests, start_device, stop_device);                               \
  }
