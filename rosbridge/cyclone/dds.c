//go:build cyclone

#include "dds.h"

#include <dds/ddsi/ddsi_keyhash.h>
#include <dds/ddsi/ddsi_serdata.h>
#include <dds/ddsi/ddsi_sertype.h>
#include <dds/ddsi/q_radmin.h>
#include <stdlib.h>
#include <string.h>

enum { cdr_header_size = 4 };

typedef struct {
  struct ddsi_serdata base;
  uint32_t size; // padded to a multiple of 4, as Cyclone reads it
  unsigned char bytes[];
} raw_sample;

static raw_sample *new_sample(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, size_t size) {
  size_t padded = (size + 3) & ~(size_t)3;
  raw_sample *s = padded > UINT32_MAX ? NULL : malloc(sizeof *s + padded);
  if (s == NULL) return NULL;
  ddsi_serdata_init(&s->base, type, kind);
  s->base.hash = type->serdata_basehash;
  s->size = (uint32_t)padded;
  memset(s->bytes + size, 0, padded - size);
  return s;
}

// Fragments are sorted and leave no gap, but may overlap.
static struct ddsi_serdata *from_fragments(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind,
                                           const struct nn_rdata *fragment, size_t size) {
  raw_sample *s = new_sample(type, kind, size);
  for (size_t filled = 0; s != NULL && fragment != NULL; fragment = fragment->nextfrag) {
    size_t end = fragment->maxp1 < size ? fragment->maxp1 : size;
    if (end <= filled) continue;
    const unsigned char *payload = NN_RMSG_PAYLOADOFF(fragment->rmsg, NN_RDATA_PAYLOAD_OFF(fragment));
    memcpy(s->bytes + filled, payload + (filled - fragment->min), end - filled);
    filled = end;
  }
  return (struct ddsi_serdata *)s;
}

static struct ddsi_serdata *from_pieces(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind,
                                        ddsrt_msg_iovlen_t count, const ddsrt_iovec_t *pieces, size_t size) {
  raw_sample *s = new_sample(type, kind, size);
  for (size_t i = 0, filled = 0; s != NULL && i < (size_t)count; i++) {
    size_t length = pieces[i].iov_len < size - filled ? pieces[i].iov_len : size - filled;
    if (length > 0) memcpy(s->bytes + filled, pieces[i].iov_base, length);
    filled += length;
  }
  return (struct ddsi_serdata *)s;
}

// ROS topics have no key, so every key is the same empty one.
static struct ddsi_serdata *empty_key(const struct ddsi_sertype *type) {
  ddsrt_iovec_t header = {.iov_base = "\0\1\0", .iov_len = cdr_header_size};
  return from_pieces(type, SDK_KEY, 1, &header, cdr_header_size);
}

static struct ddsi_serdata *from_keyhash(const struct ddsi_sertype *type, const struct ddsi_keyhash *hash) {
  return empty_key(type);
}

static struct ddsi_serdata *from_sample(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, const void *sample) {
  return kind == SDK_KEY ? empty_key(type) : NULL;
}

static struct ddsi_serdata *to_untyped(const struct ddsi_serdata *d) {
  struct ddsi_serdata *key = empty_key(d->type);
  key->type = NULL;
  return key;
}

static bool same_key(const struct ddsi_serdata *a, const struct ddsi_serdata *b) { return true; }

static void get_keyhash(const struct ddsi_serdata *d, struct ddsi_keyhash *hash, bool md5) {
  memset(hash, 0, sizeof *hash);
}

static uint32_t get_size(const struct ddsi_serdata *d) { return ((const raw_sample *)d)->size; }

static void copy_out(const struct ddsi_serdata *d, size_t offset, size_t size, void *to) {
  memcpy(to, ((const raw_sample *)d)->bytes + offset, size);
}

static struct ddsi_serdata *lend(const struct ddsi_serdata *d, size_t offset, size_t size, ddsrt_iovec_t *loan) {
  *loan = (ddsrt_iovec_t){.iov_base = ((raw_sample *)d)->bytes + offset, .iov_len = size};
  return ddsi_serdata_ref(d);
}

static void take_back(struct ddsi_serdata *d, const ddsrt_iovec_t *loan) { ddsi_serdata_unref(d); }

static void free_sample(struct ddsi_serdata *d) { free(d); }

static size_t print(const struct ddsi_sertype *type, const struct ddsi_serdata *d, char *text, size_t size) {
  return (size_t)snprintf(text, size, "(%u bytes)", get_size(d));
}

// Samples have no decoded form, so the operations on one are left out.
static const struct ddsi_serdata_ops sample_ops = {
    .eqkey = same_key,
    .get_size = get_size,
    .from_ser = from_fragments,
    .from_ser_iov = from_pieces,
    .from_keyhash = from_keyhash,
    .from_sample = from_sample,
    .to_ser = copy_out,
    .to_ser_ref = lend,
    .to_ser_unref = take_back,
    .to_untyped = to_untyped,
    .free = free_sample,
    .print = print,
    .get_keyhash = get_keyhash,
};

static void free_type(struct ddsi_sertype *type) {
  ddsi_sertype_fini(type);
  free(type);
}

// Cyclone compares the names itself, and a type is nothing more.
static bool same_type(const struct ddsi_sertype *a, const struct ddsi_sertype *b) { return true; }
static uint32_t hash_type(const struct ddsi_sertype *type) { return 0; }

static const struct ddsi_sertype_ops type_ops = {
    .version = ddsi_sertype_v0,
    .free = free_type,
    .equal = same_type,
    .hash = hash_type,
};

raw_topic raw_create_topic(dds_entity_t participant, const char *name, const char *type_name) {
  struct ddsi_sertype *type = calloc(1, sizeof *type);
  ddsi_sertype_init_flags(type, type_name, &type_ops, &sample_ops, DDSI_SERTYPE_FLAG_TOPICKIND_NO_KEY);
  dds_entity_t entity = dds_create_topic_sertype(participant, name, &type, NULL, NULL, NULL);
  if (entity < 0) {
    free_type(type);
    type = NULL;
  }
  return (raw_topic){entity, type};
}

dds_return_t raw_write(dds_entity_t writer, const struct ddsi_sertype *type, const void *cdr, size_t size,
                       const void *prefix, size_t prefix_size) {
  const ddsrt_iovec_t pieces[] = {
      {.iov_base = (void *)cdr, .iov_len = cdr_header_size},
      {.iov_base = (void *)prefix, .iov_len = prefix_size},
      {.iov_base = (char *)cdr + cdr_header_size, .iov_len = size - cdr_header_size},
  };
  struct ddsi_serdata *sample = from_pieces(type, SDK_DATA, 3, pieces, size + prefix_size);
  return sample == NULL ? DDS_RETCODE_OUT_OF_RESOURCES : dds_writecdr(writer, sample);
}

raw_taken raw_take(dds_entity_t reader) {
  struct ddsi_serdata *d;
  dds_sample_info_t info;
  while (dds_takecdr(reader, &d, 1, &info, DDS_ANY_STATE) == 1) {
    if (info.valid_data) return (raw_taken){d, ((raw_sample *)d)->bytes, get_size(d), info.publication_handle};
    ddsi_serdata_unref(d);
  }
  return (raw_taken){0};
}

void raw_release(struct ddsi_serdata *sample) { ddsi_serdata_unref(sample); }

static void ring(dds_entity_t entity, void *b) { ((bell *)b)->ring(b, 1); }
static void reader_matched(dds_entity_t e, const dds_subscription_matched_status_t status, void *b) { ring(e, b); }
static void writer_matched(dds_entity_t e, const dds_publication_matched_status_t status, void *b) { ring(e, b); }

dds_listener_t *ringing_listener(bell *on_data, bell *on_match) {
  dds_listener_t *listener = dds_create_listener(on_match);
  dds_lset_subscription_matched(listener, reader_matched);
  dds_lset_publication_matched(listener, writer_matched);
  if (on_data != NULL) dds_lset_data_available_arg(listener, ring, on_data, true);
  return listener;
}
