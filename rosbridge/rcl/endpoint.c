//go:build ros2

#include "endpoint.h"

#include <dlfcn.h>
#include <rcl/error_handling.h>
#include <rcl/graph.h>
#include <rmw/rmw.h>
#include <stdlib.h>
#include <string.h>

// rcl and rmw share their return codes and their error state.
static char *failure(rcl_ret_t code) {
  if (code == RCL_RET_OK) return NULL;
  char *text = strdup(rcl_error_is_set() ? rcl_get_error_state()->message : "rcl gave no reason");
  rcl_reset_error();
  return text;
}

static bool succeeded(rcl_ret_t code) {
  if (code != RCL_RET_OK) rcl_reset_error();
  return code == RCL_RET_OK;
}

char *find_symbol(const char *library, const char *name, void **symbol) {
  void *handle = dlopen(library, RTLD_LAZY);
  *symbol = handle == NULL ? NULL : dlsym(handle, name);
  return *symbol == NULL ? strdup(dlerror()) : NULL;
}

const void *call_getter(void *symbol) { return ((const void *(*)(void))symbol)(); }

char *open_publisher(rcl_publisher_t *p, rcl_node_t *node, const char *name, const message_type *type, rmw_qos_profile_t qos) {
  rcl_publisher_options_t options = rcl_publisher_get_default_options();
  options.qos = qos;
  return failure(rcl_publisher_init(p, node, type->support, name, &options));
}

char *open_subscription(rcl_subscription_t *s, rcl_node_t *node, const char *name, const message_type *type,
                        rmw_qos_profile_t qos, bell *b) {
  rcl_subscription_options_t options = rcl_subscription_get_default_options();
  options.qos = qos;
  char *error = failure(rcl_subscription_init(s, node, type->support, name, &options));
  return error != NULL ? error : failure(rcl_subscription_set_on_new_message_callback(s, b->ring, b));
}

char *open_client(rcl_client_t *c, rcl_node_t *node, const char *name, const service_type *type, rmw_qos_profile_t qos, bell *b) {
  rcl_client_options_t options = rcl_client_get_default_options();
  options.qos = qos;
  char *error = failure(rcl_client_init(c, node, type->support, name, &options));
  return error != NULL ? error : failure(rcl_client_set_on_new_response_callback(c, b->ring, b));
}

char *open_service(rcl_service_t *s, rcl_node_t *node, const char *name, const service_type *type, rmw_qos_profile_t qos, bell *b) {
  rcl_service_options_t options = rcl_service_get_default_options();
  options.qos = qos;
  char *error = failure(rcl_service_init(s, node, type->support, name, &options));
  return error != NULL ? error : failure(rcl_service_set_on_new_request_callback(s, b->ring, b));
}

void close_publisher(rcl_publisher_t *p, rcl_node_t *node) { succeeded(rcl_publisher_fini(p, node)); }

void close_subscription(rcl_subscription_t *s, rcl_node_t *node) {
  succeeded(rcl_subscription_set_on_new_message_callback(s, NULL, NULL));
  succeeded(rcl_subscription_fini(s, node));
}

void close_client(rcl_client_t *c, rcl_node_t *node) {
  succeeded(rcl_client_set_on_new_response_callback(c, NULL, NULL));
  succeeded(rcl_client_fini(c, node));
}

void close_service(rcl_service_t *s, rcl_node_t *node) {
  succeeded(rcl_service_set_on_new_request_callback(s, NULL, NULL));
  succeeded(rcl_service_fini(s, node));
}

size_t count_subscriptions(rcl_publisher_t *p) {
  size_t count;
  return succeeded(rcl_publisher_get_subscription_count(p, &count)) ? count : 0;
}

size_t count_publishers(rcl_subscription_t *s) {
  size_t count;
  return succeeded(rcl_subscription_get_publisher_count(s, &count)) ? count : 0;
}

bool server_available(rcl_node_t *node, rcl_client_t *c) {
  bool available;
  return succeeded(rcl_service_server_is_available(node, c, &available)) && available;
}

void flush_publisher(rcl_publisher_t *p, int64_t nanoseconds) { succeeded(rcl_publisher_wait_for_all_acked(p, nanoseconds)); }

static rcl_serialized_message_t view(const void *cdr, size_t size) {
  return (rcl_serialized_message_t){
      .buffer = (uint8_t *)cdr, .buffer_length = size, .buffer_capacity = size, .allocator = rcl_get_default_allocator()};
}

sent send_message(rcl_publisher_t *p, const void *cdr, size_t size) {
  rcl_serialized_message_t bytes = view(cdr, size);
  return (sent){.error = failure(rcl_publish_serialized_message(p, &bytes, NULL))};
}

// rcl has no serialized form of a service's calls, so these four go through the type's C struct.

sent send_request(rcl_client_t *c, const service_type *type, const void *cdr, size_t size) {
  rcl_serialized_message_t bytes = view(cdr, size);
  void *request = type->request.create();
  int64_t sequence = 0;
  rcl_ret_t code = rmw_deserialize(&bytes, type->request.support, request);
  if (code == RCL_RET_OK) code = rcl_send_request(c, request, &sequence);
  type->request.destroy(request);
  return (sent){.error = failure(code), .sequence = sequence};
}

sent send_response(rcl_service_t *s, const service_type *type, rmw_request_id_t id, const void *cdr, size_t size) {
  rcl_serialized_message_t bytes = view(cdr, size);
  void *response = type->response.create();
  rcl_ret_t code = rmw_deserialize(&bytes, type->response.support, response);
  if (code == RCL_RET_OK) code = rcl_send_response(s, &id, response);
  type->response.destroy(response);
  return (sent){.error = failure(code), .timed_out = code == RCL_RET_TIMEOUT};
}

taken take_request(rcl_service_t *s, const service_type *type, rcl_serialized_message_t *into) {
  taken t = {0};
  void *request = type->request.create();
  t.ok = succeeded(rcl_take_request(s, &t.id, request)) && succeeded(rmw_serialize(request, type->request.support, into));
  type->request.destroy(request);
  return t;
}

taken take_response(rcl_client_t *c, const service_type *type, rcl_serialized_message_t *into) {
  taken t = {0};
  void *response = type->response.create();
  t.ok = succeeded(rcl_take_response(c, &t.id, response)) && succeeded(rmw_serialize(response, type->response.support, into));
  type->response.destroy(response);
  return t;
}

taken take_message(rcl_subscription_t *s, rcl_serialized_message_t *into) {
  return (taken){.ok = succeeded(rcl_take_serialized_message(s, into, NULL, NULL))};
}

rcl_serialized_message_t *new_buffer(void) {
  rcl_serialized_message_t *buffer = malloc(sizeof *buffer);
  *buffer = view(NULL, 0);
  return buffer;
}

void free_buffer(rcl_serialized_message_t *buffer) {
  succeeded(rmw_serialized_message_fini(buffer));
  free(buffer);
}

char *open_graph_watch(graph_watch *w, rcl_node_t *node) {
  w->changed = rcl_node_get_graph_guard_condition(node);
  char *error = failure(rcl_guard_condition_init(&w->stop, node->context, rcl_guard_condition_get_default_options()));
  return error != NULL ? error : failure(rcl_wait_set_init(&w->set, 0, 2, 0, 0, 0, 0, node->context, rcl_get_default_allocator()));
}

void run_graph_watch(graph_watch *w, bell *b) {
  while (succeeded(rcl_wait_set_clear(&w->set)) && succeeded(rcl_wait_set_add_guard_condition(&w->set, &w->stop, NULL)) &&
         succeeded(rcl_wait_set_add_guard_condition(&w->set, w->changed, NULL))) {
    if (succeeded(rcl_wait(&w->set, -1)) && w->set.guard_conditions[0] != NULL) return;
    b->ring(b, 1);
  }
}

void stop_graph_watch(graph_watch *w) { succeeded(rcl_trigger_guard_condition(&w->stop)); }

void close_graph_watch(graph_watch *w) {
  succeeded(rcl_wait_set_fini(&w->set));
  succeeded(rcl_guard_condition_fini(&w->stop));
}
