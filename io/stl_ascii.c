/* Words are separated by any white space, and keywords may be in any case. The text is cut into pieces at
 * lines that start a facet, and the pieces are parsed in parallel. */
#include "io/stl_ascii.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PIECE_BYTES = 1 << 20, NUMBER_LENGTH = 96, QUOTED_LENGTH = 24 };

typedef struct {
  const char *word, *end; /* the word under the cursor, and the end of the piece */
  size_t length;          /* of the word; 0 at the end */
  bool in_solid;
  const char *expected; /* on a syntax error, what should stand at `word` */
  bool out_of_memory;
  Triangles triangles;
} Piece;

static bool is_space(char c) {
  return (unsigned char)c <= ' ';
}

static bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

static void advance(Piece *piece) {
  static const char BYTE_ORDER_MARK[3] = {'\xef', '\xbb', '\xbf'};
  const char *at = piece->word + piece->length;
  while (at < piece->end && is_space(*at)) at++;
  if (piece->end - at >= 3 && memcmp(at, BYTE_ORDER_MARK, 3) == 0) at += 3;
  while (at < piece->end && is_space(*at)) at++;
  piece->word = at;
  while (at < piece->end && !is_space(*at)) at++;
  piece->length = (size_t)(at - piece->word);
}

static bool starts_with(const Piece *piece, const char *keyword) {
  return piece->length >= strlen(keyword) && strncasecmp(piece->word, keyword, strlen(keyword)) == 0;
}

static bool accept(Piece *piece, const char *keyword) {
  if (piece->length != strlen(keyword) || !starts_with(piece, keyword)) return false;
  advance(piece);
  return true;
}

/* Some programs write "end loop" for "endloop", and so on. */
static bool accept_end(Piece *piece, const char *keyword) {
  return accept(piece, keyword) || (accept(piece, "end") && accept(piece, keyword + strlen("end")));
}

static bool fail(Piece *piece, const char *expected) {
  piece->expected = expected;
  return false;
}

static bool read_coordinate(Piece *piece, float *value) {
  char text[NUMBER_LENGTH], *end = NULL;
  if (piece->length == 0 || piece->length >= sizeof text) return fail(piece, "a coordinate");
  memcpy(text, piece->word, piece->length);
  text[piece->length] = '\0';
  *value = strtof(text, &end);
  if (*end == ',') return fail(piece, "a coordinate with a decimal point and no comma");
  if (*end != '\0' || !isfinite(*value)) return fail(piece, "a finite coordinate");
  advance(piece);
  return true;
}

/* Reads what follows "facet". The normal is skipped unread, since a degenerate one has many spellings. */
static bool read_facet(Piece *piece) {
  for (int skipped = 0; skipped < 4 && !starts_with(piece, "outer"); skipped++) advance(piece);
  if (!accept(piece, "outerloop") && !(accept(piece, "outer") && accept(piece, "loop")))
    return fail(piece, "'outer loop'");
  Triangle triangle;
  for (int corner = 0; corner < 3; corner++) {
    if (!accept(piece, "vertex")) return fail(piece, "'vertex'");
    for (int axis = 0; axis < 3; axis++)
      if (!read_coordinate(piece, &triangle.corner[corner][axis])) return false;
  }
  if (!accept_end(piece, "endloop")) return fail(piece, "'endloop' after three vertices");
  if (!accept_end(piece, "endfacet")) return fail(piece, "'endfacet'");
  piece->out_of_memory = !triangles_append(&piece->triangles, &triangle);
  return !piece->out_of_memory;
}

static bool at_facet(Piece piece) {
  return accept(&piece, "facet") && accept(&piece, "normal");
}

static bool at_solid_end(Piece piece) {
  return starts_with(&piece, "endsolid") || (accept(&piece, "end") && starts_with(&piece, "solid"));
}

/* Skips a keyword and the name after it, which runs to the end of the line unless a facet follows on it. */
static void skip_name(Piece *piece) {
  for (bool same_line = true; same_line && piece->length > 0 && !at_facet(*piece);) {
    const char *gap = piece->word + piece->length;
    advance(piece);
    for (; gap < piece->word; gap++) same_line = same_line && !is_line_end(*gap);
    if (at_solid_end(*piece)) return;
  }
}

/* Whatever follows a solid is ignored, as long as it holds no geometry. */
static void parse_piece(Piece *piece) {
  advance(piece);
  while (piece->length > 0) {
    if (accept(piece, "facet")) {
      piece->in_solid = true;
      if (!read_facet(piece)) return;
    } else if (starts_with(piece, "solid")) {
      piece->in_solid = true;
      skip_name(piece);
    } else if (at_solid_end(*piece)) {
      piece->in_solid = false;
      skip_name(piece);
    } else if (piece->in_solid || starts_with(piece, "vertex")) {
      piece->expected = "'facet' or 'endsolid'";
      return;
    } else {
      advance(piece);
    }
  }
}

/* The first line after `from` that starts a facet, or `end`. */
static const char *next_facet_line(const char *from, const char *end) {
  while ((from = memchr(from, '\n', (size_t)(end - from)))) {
    Piece line = {.word = from, .end = end};
    advance(&line);
    if (at_facet(line)) return line.word;
    from = line.word;
  }
  return end;
}

static Status check_piece(const Piece *piece, const char *text, const char *end, const char *name,
                          Error *err) {
  if (piece->out_of_memory) return error_memory(err, "the triangles");
  if (!piece->expected && !(piece->end == end && piece->in_solid)) return STATUS_OK;
  int64_t line = 1;
  for (const char *at = text; at < piece->word; at++)
    line += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
  if (piece->word + piece->length == end)
    return error_set(err, STATUS_INPUT,
                     "%s is cut short: it ends at line %" PRId64
                     " without 'endsolid'; copy or export it again",
                     name, line);
  return error_set(err, STATUS_INPUT, "%s, line %" PRId64 ": expected %s but found '%.*s'", name, line,
                   piece->expected, (int)(piece->length < QUOTED_LENGTH ? piece->length : QUOTED_LENGTH),
                   piece->word);
}

static Status join_pieces(const Piece *pieces, size_t count, const char *name, Triangles *out, Error *err) {
  int64_t total = 0;
  for (size_t i = 0; i < count; i++) total += pieces[i].triangles.count;
  if (total > STL_TRIANGLE_LIMIT)
    return error_set(err, STATUS_INPUT, "%s has more than %d triangles; simplify the mesh", name,
                     STL_TRIANGLE_LIMIT);
  if (total == 0) return STATUS_OK;
  out->items = malloc((size_t)total * sizeof *out->items);
  if (!out->items) return error_memory(err, "the triangles");
  out->capacity = total;
  for (size_t i = 0; i < count; i++)
    for (int64_t j = 0; j < pieces[i].triangles.count; j++)
      out->items[out->count++] = pieces[i].triangles.items[j];
  return STATUS_OK;
}

Status stl_ascii_parse(const char *text, size_t length, const char *name, Triangles *out, Error *err) {
  Piece *pieces = calloc(length / PIECE_BYTES + 1, sizeof *pieces);
  if (!pieces) return error_memory(err, "the triangles");
  const char *end = text + length;
  size_t count = 0;
  for (const char *at = text; at < end; at = pieces[count++].end)
    pieces[count] =
        (Piece){.word = at, .end = end - at > PIECE_BYTES ? next_facet_line(at + PIECE_BYTES, end) : end};
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (size_t i = 0; i < count; i++) {
    Piece piece = pieces[i]; /* neighbours in the array would share cache lines */
    parse_piece(&piece);
    pieces[i] = piece;
  }
  Status status = STATUS_OK;
  for (size_t i = 0; i < count && status == STATUS_OK; i++)
    status = check_piece(&pieces[i], text, end, name, err);
  if (status == STATUS_OK) status = join_pieces(pieces, count, name, out, err);
  for (size_t i = 0; i < count; i++) free(pieces[i].triangles.items);
  free(pieces);
  return status;
}
