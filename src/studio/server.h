// HTTP on the loopback address, for those who have the token in its URL and no one else.
#pragma once
#include "base/error.h"

#include <jansson.h>

enum { MAX_REQUEST_BYTES = 1 << 16 };

// An answer is a line of JSON, and then any bytes.
typedef struct {
  json_t *json;
  char *bytes; // from malloc()
  size_t size;
} Answer;

// Answers a POST to api/NAME, on one of several threads. It leaves both the answer's JSON and the
// error empty if it knows no such name.
typedef void (*Handler)(void *context, const char *name, const json_t *request, Answer *answer,
                        Error *error);

typedef struct {
  struct MHD_Daemon *daemon;
  Handler handler;
  void *context;
  int port;
  char prefix[40]; // the token, between slashes
  char url[80];
} Server;

// Port 0 takes a free one.
bool server_start(Server *server, int port, Handler handler, void *context, Error *error);
// Waits for the requests that are being answered.
void server_stop(Server *server);

// For messages, which may quote a name that is not UTF-8, or be cut within a letter.
json_t *json_text(const char *text);
