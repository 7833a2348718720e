// Endpoints of rcl that move CDR bytes.
//
// rcl keeps its last error in thread-local storage, which Go cannot read
// reliably, so each function that can fail returns the text, to be freed, or NULL.
#pragma once

#include <rcl/rcl.h>

#include "../native/bell.h"

typedef struct {
  const rosidl_message_type_support_t *support;
  void *(*create)(void);
  void (*destroy)(void *);
} message_type;

typedef struct {
  const rosidl_service_type_support_t *support;
  message_type request, response;
} service_type;

// find_symbol loads a library for good and looks a name up in it.
char *find_symbol(const char *library, const char *name, void **symbol);
const void *call_getter(void *symbol);

char *open_publisher(rcl_publisher_t *, rcl_node_t *, const char *name, const message_type *, rmw_qos_profile_t);
char *open_subscription(rcl_subscription_t *, rcl_node_t *, const char *name, const message_type *, rmw_qos_profile_t, bell *);
char *open_client(rcl_client_t *, rcl_node_t *, const char *name, const service_type *, rmw_qos_profile_t, bell *);
char *open_service(rcl_service_t *, rcl_node_t *, const char *name, const service_type *, rmw_qos_profile_t, bell *);

void close_publisher(rcl_publisher_t *, rcl_node_t *);
void close_subscription(rcl_subscription_t *, rcl_node_t *);
void close_client(rcl_client_t *, rcl_node_t *);
void close_service(rcl_service_t *, rcl_node_t *);

size_t count_subscriptions(rcl_publisher_t *);
size_t count_publishers(rcl_subscription_t *);
bool server_available(rcl_node_t *, rcl_client_t *);
void flush_publisher(rcl_publisher_t *, int64_t nanoseconds);

typedef struct {
  char *error;
  int64_t sequence; // of a request
  bool timed_out;   // a response whose client is not matched
} sent;

sent send_message(rcl_publisher_t *, const void *cdr, size_t size);
sent send_request(rcl_client_t *, const service_type *, const void *cdr, size_t size);
sent send_response(rcl_service_t *, const service_type *, rmw_request_id_t, const void *cdr, size_t size);

typedef struct {
  bool ok; // the bytes are in the buffer that was given
  rmw_request_id_t id;
} taken;

rcl_serialized_message_t *new_buffer(void);
void free_buffer(rcl_serialized_message_t *);
taken take_message(rcl_subscription_t *, rcl_serialized_message_t *into);
taken take_request(rcl_service_t *, const service_type *, rcl_serialized_message_t *into);
taken take_response(rcl_client_t *, const service_type *, rcl_serialized_message_t *into);

typedef struct {
  const rcl_guard_condition_t *changed;
  rcl_guard_condition_t stop;
  rcl_wait_set_t set;
} graph_watch;

char *open_graph_watch(graph_watch *, rcl_node_t *);
// run_graph_watch rings the bell at each change of the graph, until stop_graph_watch.
void run_graph_watch(graph_watch *, bell *);
void stop_graph_watch(graph_watch *);
void close_graph_watch(graph_watch *);
