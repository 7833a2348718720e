// A bell tells Go, from any thread and without blocking, that an endpoint has data.
#pragma once

#include <stddef.h>

typedef struct bell {
  // The signature is that of rmw_event_callback_t; the argument is the bell itself.
  void (*ring)(const void *bell, size_t events);
  struct belfry *belfry;
  struct bell *next;
  size_t events; // since it was last heard; nonzero while it is on the belfry's stack
} bell;
