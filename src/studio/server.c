#include "studio/server.h"

#include "base/memory.h"
#include "studio/page.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

typedef struct MHD_Connection Connection;

typedef struct {
  size_t size;
  char bytes[MAX_REQUEST_BYTES];
} Body;

json_t *json_text(const char *text) {
  json_t *json = json_string(text);
  char *plain = json ? NULL : strdup(text);
  for (char *at = plain; at && *at; at++)
    if (*at & 0x80) *at = '?';
  if (plain) json = json_string(plain);
  free(plain);
  return json;
}

static enum MHD_Result respond(Connection *connection, unsigned status, const char *type,
                               const char *bytes, size_t size) {
  const char *const headers[][2] = {{"Content-Type", type},
                                    {"Content-Security-Policy",
                                     "default-src 'self'; base-uri 'none'; form-action 'none'; "
                                     "frame-ancestors 'none'"},
                                    {"X-Content-Type-Options", "nosniff"},
                                    {"Referrer-Policy", "same-origin"},
                                    {"Cache-Control", "no-store"}};
  struct MHD_Response *response =
      MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
  if (!response) return MHD_NO;
  for (int index = 0; index < COUNT_OF(headers); index++)
    MHD_add_response_header(response, headers[index][0], headers[index][1]);
  const enum MHD_Result result = MHD_queue_response(connection, status, response);
  MHD_destroy_response(response);
  return result;
}

static enum MHD_Result refuse(Connection *connection, unsigned status, const char *why) {
  return respond(connection, status, "text/plain; charset=utf-8", why, strlen(why));
}

static const char *header(Connection *connection, const char *name) {
  return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

// Another site's page can reach a loopback port, even under that site's own name.
static bool from_our_page(const Server *server, Connection *connection) {
  const char *host = header(connection, "Host"), *origin = header(connection, "Origin");
  for (int index = 0; host && index < 2; index++) {
    char ours[40];
    snprintf(ours, sizeof ours, server->port == 80 ? "http://%s" : "http://%s:%d",
             index ? "localhost" : "127.0.0.1", server->port);
    if (strcmp(host, ours + strlen("http://")) == 0) return !origin || strcmp(origin, ours) == 0;
  }
  return false;
}

// Takes as long wherever the first wrong letter is.
static bool has_token(const Server *server, const char *url) {
  const size_t length = strlen(server->prefix);
  if (strlen(url) < length) return false;
  int difference = 0;
  for (size_t at = 0; at < length; at++) difference |= url[at] ^ server->prefix[at];
  return !difference;
}

static enum MHD_Result send_file(Connection *connection, const char *name) {
  for (const PageFile *file = PAGE_FILES; file->name; file++)
    if (strcmp(file->name, *name ? name : "index.html") == 0)
      return respond(connection, MHD_HTTP_OK, file->type, file->bytes, file->size);
  return refuse(connection, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
}

static enum MHD_Result send_answer(const Server *server, Connection *connection, const char *name,
                                   const Body *body) {
  json_t *request = json_loadb(body->bytes, body->size, 0, NULL);
  Answer answer = {0};
  Error error = {0};
  if (json_is_object(request) || REJECT(&error, "a request is a JSON object"))
    server->handler(server->context, name, request, &answer, &error);
  json_decref(request);
  if (!answer.json) error_set(&error, STATUS_BAD_INPUT, "there is no such request");
  if (error.status) {
    json_decref(answer.json);
    answer.json = json_pack("{s:o}", "error", json_text(error.message));
    answer.size = 0;
  }
  char *bytes = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&bytes, &size);
  enum MHD_Result result = MHD_NO;
  if (out) {
    json_dumpf(answer.json, out, JSON_COMPACT | JSON_REAL_PRECISION(12));
    fputc('\n', out);
    if (answer.size) fwrite(answer.bytes, 1, answer.size, out);
    if (fclose(out) == 0)
      result = respond(connection, error.status ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_OK,
                       answer.size ? "application/octet-stream" : "application/json", bytes, size);
  }
  free(bytes);
  free(answer.bytes);
  json_decref(answer.json);
  return result;
}

// Called with the headers, with each part of the body, and at its end.
static enum MHD_Result on_request(void *context, Connection *connection, const char *url,
                                  const char *method, const char *version, const char *part,
                                  size_t *part_size, void **state) {
  (void)version;
  const Server *server = context;
  Body *body = *state;
  if (!body) {
    if (!from_our_page(server, connection) || !has_token(server, url))
      return refuse(connection, MHD_HTTP_FORBIDDEN,
                    "Open the whole address that `brazier studio` printed.\n");
    const char *length = header(connection, "Content-Length");
    if (length && strtoull(length, NULL, 10) > MAX_REQUEST_BYTES)
      return refuse(connection, 413, "The request is too large.\n");
    *state = calloc(1, sizeof *body);
    return *state ? MHD_YES : MHD_NO;
  }
  if (*part_size) {
    if (*part_size > MAX_REQUEST_BYTES - body->size) return MHD_NO;
    memcpy(body->bytes + body->size, part, *part_size);
    body->size += *part_size;
    *part_size = 0;
    return MHD_YES;
  }
  const char *name = url + strlen(server->prefix);
  if (strcmp(method, "GET") == 0) return send_file(connection, name);
  if (strcmp(method, "POST") == 0 && strncmp(name, "api/", 4) == 0)
    return send_answer(server, connection, name + 4, body);
  return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "That method is not allowed here.\n");
}

static void on_request_end(void *context, Connection *connection, void **state,
                           enum MHD_RequestTerminationCode code) {
  (void)context, (void)connection, (void)code;
  free(*state);
  *state = NULL;
}

bool server_start(Server *server, int port, Handler handler, void *context, Error *error) {
  *server = (Server){.handler = handler, .context = context, .port = port};
  unsigned long long token[2];
  if (getrandom(token, sizeof token, 0) != (ssize_t)sizeof token)
    return FAIL(error, "cannot make a token: %s", strerror(errno));
  snprintf(server->prefix, sizeof server->prefix, "/%016llx%016llx/", token[0], token[1]);
  json_object_seed(0);

  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t address_size = sizeof address;
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
      bind(listener, (struct sockaddr *)&address, address_size) || listen(listener, 32) ||
      getsockname(listener, (struct sockaddr *)&address, &address_size)) {
    error_set(error, STATUS_FAILED, "cannot listen on port %d: %s", port, strerror(errno));
    if (listener >= 0) close(listener);
    return false;
  }
  server->port = ntohs(address.sin_port);
  snprintf(server->url, sizeof server->url, "http://127.0.0.1:%d%s", server->port, server->prefix);
  server->daemon =
      MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
                       0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, listener,
                       MHD_OPTION_CONNECTION_LIMIT, 64U, MHD_OPTION_CONNECTION_TIMEOUT, 600U,
                       MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL, MHD_OPTION_END);
  return server->daemon || FAIL(error, "cannot start the server");
}

void server_stop(Server *server) {
  if (server->daemon) MHD_stop_daemon(server->daemon);
  server->daemon = NULL;
}
