// Errors as values. A function that can fail returns false or NULL and fills an Error.
#pragma once
#include <stdbool.h>

// The values are the program's exit statuses.
typedef enum {
  STATUS_OK = 0,
  STATUS_FAILED = 1,
  STATUS_BAD_INPUT = 2,
  STATUS_INTERRUPTED = 130
} Status;

typedef struct {
  Status status;
  char message[1024];
} Error;

// Keeps the first error, which is the cause; later ones are its consequences.
void error_set(Error *error, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Both are false, for `return FAIL(...)`.
#define FAIL(error, ...) (error_set(error, STATUS_FAILED, __VA_ARGS__), false)
#define REJECT(error, ...) (error_set(error, STATUS_BAD_INPUT, __VA_ARGS__), false)

// Asks all running work to stop. Safe in a signal handler.
void interrupt_request(void);
// True once a stop has been asked for; fills `error` unless that is NULL.
bool interrupted(Error *error);
