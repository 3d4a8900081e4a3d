/* Tables of pointers to rows, and tables of such tables. The check follows
 * their entries, so it must be sure that they exist. */
#include "Shape.h"
#include "Variable.h"

int polly_count_locations(const struct term *address) {
  return address->base ? 1 : address->choices.count;
}

struct location polly_location(const struct term *address, int i) {
  struct location at = {NULL, address->base, address->path, address->number};
  if (address->base)
    return at;
  struct choice choice = address->choices.at[i];
  polly_poly *first = at.path.levels ? &at.path.at[0] : &at.offset;
  *first = polly_poly_add(*first, choice.offset);
  at.when = choice.when;
  at.base = choice.base;
  return at;
}

bool polly_same_path(struct path a, struct path b) {
  for (int k = 0; k < a.levels && k < b.levels; k++)
    if (!polly_poly_equal(a.at[k], b.at[k]))
      return false;
  return a.levels == b.levels;
}

struct term polly_as_row(struct model *m, struct term pointer,
                         LLVMValueRef base) {
  LLVMValueRef load = pointer.base;
  if (!load || !base || load == base || !LLVMIsALoadInst(load))
    return pointer;
  struct term cell = polly_term(m, LLVMGetOperand(load, 0), NULL);
  if (polly_is_inside(m, load))
    cell = polly_as_row(m, cell, base);
  if (cell.base != base || !polly_poly_is_fixed(cell.number) ||
      cell.path.levels + pointer.path.levels >= POLLY_MAX_HOPS ||
      (!polly_is_inside(m, load) && !polly_cell_remains(m, load)))
    return pointer;
  cell.path.at[cell.path.levels++] = cell.number;
  for (int k = 0; k < pointer.path.levels; k++)
    cell.path.at[cell.path.levels++] = pointer.path.at[k];
  pointer.base = base;
  pointer.path = cell.path;
  pointer.needs = polly_need_both(m, pointer.needs, cell.needs);
  if (!polly_is_inside(m, load))
    pointer.needs = polly_need_both(m, pointer.needs,
                                    polly_need(m, (struct need){
                                                      .kind = NEED_FRESH,
                                                      .value = load,
                                                      .other = base,
                                                      .number = cell.number,
                                                  }));
  return pointer;
}

/* Rows that LLVM has loaded ahead are rows of their table all the same. */
void polly_rejoin_tables(struct model *m) {
  struct access **all = m->accesses.at;
  for (int i = 0; i < m->accesses.count; i++)
    for (int j = 0; all[i]->address.path.levels && j < m->accesses.count; j++)
      all[j]->address = polly_as_row(m, all[j]->address, all[i]->address.base);
}

int64_t polly_entry_size(polly_poly offset, int64_t others) {
  return polly_poly_content(
      polly_poly_shift(offset, -polly_poly_constant_part(offset)), others);
}

int64_t polly_entry_field(polly_poly offset, int64_t size) {
  return (polly_poly_constant_part(offset) % size + size) % size;
}

polly_poly polly_entry_index(polly_poly offset, int64_t size) {
  return polly_poly_divide_by(
      polly_poly_shift(offset, -polly_entry_field(offset, size)), size);
}

/* What the offsets of all entries at one level below `base` have in common. */
static int64_t common_size(struct model *m, LLVMValueRef base, int level) {
  int64_t size = 0;
  for (int i = 0; i < m->accesses.count; i++) {
    const struct term *address = &m->accesses.at[i]->address;
    for (int j = 0;
         address->path.levels > level && j < polly_count_locations(address);
         j++) {
      struct location at = polly_location(address, j);
      size = at.base == base ? polly_entry_size(at.path.at[level], size) : size;
    }
  }
  return size ? size : LLVMPointerSize(m->layout);
}

void polly_describe_table(struct model *m, struct location at,
                          struct group *key) {
  key->rows.levels = at.path.levels;
  for (int k = 0; k < at.path.levels; k++) {
    key->entry_bytes[k] = common_size(m, at.base, k);
    key->rows.fields[k] = polly_entry_field(at.path.at[k], key->entry_bytes[k]);
  }
}

__isl_give isl_map *polly_map_to(struct model *m, isl_set *domain,
                                 const polly_poly *values, int count) {
  isl_map *map = isl_map_from_domain(isl_set_copy(domain));
  for (int k = 0; k < count; k++)
    map = isl_map_flat_range_product(
        map, isl_map_from_pw_aff(polly_affine(m, values[k])));
  return map;
}

bool polly_is_box(__isl_keep isl_set *set, bool without_gaps) {
  int count = isl_set_dim(set, isl_dim_set);
  isl_set *box = NULL;
  for (int k = 0; k < count; k++) {
    isl_set *side = isl_set_project_out(isl_set_copy(set), isl_dim_set, k + 1,
                                        count - k - 1);
    side = isl_set_project_out(side, isl_dim_set, 0, k);
    side = without_gaps || k < count - 1 ? polly_set_fill(side, 1) : side;
    side = isl_set_coalesce(side);
    box = k ? isl_set_flat_product(box, side) : side;
  }
  bool is_box = box && isl_set_is_subset(box, set) == isl_bool_true;
  isl_set_free(box);
  return is_box;
}

bool polly_picks_box(struct model *m, isl_set *domain,
                     const polly_poly *subscripts, int levels) {
  return levels < 2 ||
         polly_is_box(POLLY_KEEP(m->arena, isl_map_range(polly_map_to(
                                               m, domain, subscripts, levels))),
                      false);
}

isl_map *polly_ragged_columns(struct model *m, const struct group *group) {
  isl_set *cells = NULL;
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    isl_set *own = isl_map_range(polly_map_to(m, r->domain, r->subscripts, 2));
    cells = i ? isl_set_union(cells, own) : own;
  }
  cells = POLLY_KEEP(m->arena, isl_set_coalesce(isl_set_remove_divs(cells)));
  isl_set *hull = POLLY_KEEP(
      m->arena,
      isl_set_from_basic_set(isl_set_simple_hull(isl_set_copy(cells))));
  if (!group->rows.growth && polly_is_box(hull, false))
    return NULL;
  return POLLY_KEEP(m->arena,
                    isl_map_move_dims(isl_map_from_range(isl_set_copy(cells)),
                                      isl_dim_in, 0, isl_dim_out, 0, 1));
}

/* Is it the load of an entry whose pointer is followed? */
static bool is_entry(struct model *m, const struct access *access) {
  return polly_fact(m, access->instruction)->term.path.levels > 0;
}

bool polly_surely_runs(struct model *m, const struct access *load) {
  return !polly_is_guarded(m, load->block) || polly_is_in_all_arms(m, load);
}

/* The byte offsets, at each level, that lead to what `load` reads. */
static __isl_give isl_set *
entries_read(struct model *m, const struct access *load, struct location at) {
  isl_set *domain = POLLY_KEEP(
      m->arena,
      isl_set_intersect(isl_set_copy(load->domain),
                        isl_set_copy(at.when ? at.when : m->universe)));
  at.path.at[at.path.levels] = at.offset;
  return isl_map_range(polly_map_to(m, domain, at.path.at, at.path.levels + 1));
}

/* An entry exists if it lies between two in its table that are surely read. */
static bool exists(struct model *m, const struct access *load,
                   struct location at) {
  isl_set *wanted = entries_read(m, load, at);
  isl_set *sure = isl_set_empty(isl_set_get_space(wanted));
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *other = m->accesses.at[i];
    if (!is_entry(m, other) || other->address.path.levels != at.path.levels ||
        !polly_surely_runs(m, other))
      continue;
    for (int j = 0; j < polly_count_locations(&other->address); j++)
      if (polly_location(&other->address, j).base == at.base)
        sure = isl_set_union(
            sure, entries_read(m, other, polly_location(&other->address, j)));
  }
  /* Only the last level's entries are not followed further by the check. */
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->address.path.levels > at.path.levels + 1)
      return isl_set_is_empty(POLLY_KEEP(
                 m->arena, isl_set_subtract(wanted, sure))) == isl_bool_true;
  wanted = isl_set_intersect_params(wanted, isl_set_copy(m->context));
  return isl_set_is_empty(POLLY_KEEP(
             m->arena,
             isl_set_subtract(
                 wanted,
                 polly_set_fill(sure, 1U << (unsigned)at.path.levels)))) ==
         isl_bool_true;
}

bool polly_secure_entries(struct model *m) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *load = m->accesses.at[i];
    if (!is_entry(m, load) || polly_surely_runs(m, load))
      continue;
    for (int j = 0; j < polly_count_locations(&load->address); j++)
      if (load->address.path.levels == POLLY_MAX_HOPS ||
          !exists(m, load, polly_location(&load->address, j)))
        return polly_refuse(m, load->instruction, "VariantBasePtr",
                            "the rows of %s are used only for certain data, so "
                            "they may not exist",
                            polly_array_name(m, load->pointer)) ||
               polly_hint(m, "take the row's pointer ahead of the test, and "
                             "use it there too");
  }
  return true;
}
