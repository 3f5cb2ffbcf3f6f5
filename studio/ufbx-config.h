/* Builds ufbx, the reader of FBX, for a browser, which has no C library. Rust supplies the memory, the maths and the
   copying, and this file the rest. */

#include <stddef.h>

#define UFBX_NO_LIBC
#define UFBX_NO_STDIO
#define UFBX_NO_EXTERNAL_MALLOC
#define UFBX_MATH_PREFIX
#define isnan is_nan

#define ufbx_malloc(size) NULL
#define ufbx_realloc(start, old_size, new_size) NULL
#define ufbx_free(start, size) ((void)0)
#define ufbx_strlen strlen
#define ufbx_memcpy memcpy
#define ufbx_memmove memmove
#define ufbx_memset memset
#define ufbx_memcmp memcmp

static int is_nan(double x) { return x != x; }

static const void *ufbx_memchr(const void *start, int wanted, size_t count) {
  for (const unsigned char *at = start; count--; at++) {
    if (*at == (unsigned char)wanted) return at;
  }
  return NULL;
}

static int ufbx_strncmp(const char *a, const char *b, size_t count) {
  for (; count && *a && *a == *b; count--) a++, b++;
  return count ? (unsigned char)*a - (unsigned char)*b : 0;
}

static int ufbx_strcmp(const char *a, const char *b) { return ufbx_strncmp(a, b, (size_t)-1); }
