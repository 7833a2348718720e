// What the Go side needs of Cyclone DDS beyond plain calls.
#pragma once

#include <dds/dds.h>
#include <dds/version.h>

#if DDS_VERSION_MAJOR != 0 || DDS_VERSION_MINOR != 10
#error "The cyclone transport needs Cyclone DDS 0.10, as in Debian 12 and Ubuntu 24.04. Elsewhere, build with colcon."
#endif

#include "../native/bell.h"

struct ddsi_sertype;
struct ddsi_serdata;

// A topic whose samples are bytes that Cyclone does not look into.
typedef struct {
  dds_entity_t entity; // negative on failure
  const struct ddsi_sertype *type;
} raw_topic;

// A sample that was taken. Give it to raw_release.
typedef struct {
  struct ddsi_serdata *sample; // NULL if there was none
  const void *bytes;
  size_t size;
  dds_instance_handle_t writer;
} raw_taken;

raw_topic raw_create_topic(dds_entity_t participant, const char *name, const char *type_name);

// raw_write sends cdr with prefix inserted after its header.
dds_return_t raw_write(dds_entity_t writer, const struct ddsi_sertype *type, const void *cdr, size_t size,
                       const void *prefix, size_t prefix_size);

raw_taken raw_take(dds_entity_t reader);
void raw_release(struct ddsi_serdata *sample);

// ringing_listener rings on_data, if given, when a sample arrives, and on_match when a peer matches or leaves.
dds_listener_t *ringing_listener(bell *on_data, bell *on_match);
