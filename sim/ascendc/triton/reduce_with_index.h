// reduce to the maximum or the minimum, and its index.
#pragma once

#include "sim/ascendc/triton/compare.h"
#include "sim/ascendc/triton/engine/whole_reduce.h"
#include "sim/ascendc/triton/select.h"
#if __NPU_ARCH__ == 3510
#include "sim/ascendc/triton/engine/search_in_registers.h"
#endif

namespace ascsim::triton {

struct ExtremeSearch {
  Op op;
  bool takes_last;       // of equal elements. As in the vendor's library, only columns obey this.
  Tile values, indices;  // rows, with an element for each result
  Tile scratch;
  Site site;

  Comparison beats(bool or_equals) const {
    if (op == Op::max) return or_equals ? Comparison::ge : Comparison::gt;
    return or_equals ? Comparison::le : Comparison::lt;
  }

  // The first NaN wins.
  ASCSIM_ROUTINE void by_scalar_unit(const Tile& src, int64_t first, int64_t end,
                                     bool or_equals) const {
    const auto holds = [&](Comparison comparison, HeldElement a, HeldElement b) {
      return abi::compare_elements(comparison, src.type, a, b, site).bits != 0;
    };
    on_scalar_unit(PIPE_V, site, [&] {
      for (int64_t row = first; row < end; ++row) {
        HeldElement best = get(src, {0, row}, site);
        uint64_t index = 0;
        for (int64_t i = 1; i < src.columns.size && holds(Comparison::eq, best, best); ++i) {
          const HeldElement next = get(src, {i, row}, site);
          const bool wins =
              holds(beats(or_equals), next, best) || holds(Comparison::ne, next, next);
          best = wins ? next.also_from(best) : best.also_from(next);
          if (wins) index = i;
        }
        put(values, {row}, best, site);
        put(indices, {row}, {index, best.unwritten_at}, site);
      }
    });
  }

  ASCSIM_ROUTINE void along_rows(const Tile& src) const {
    const int64_t rows = src.rows.size;
    if (!src.is_aligned()) return by_scalar_unit(src, 0, rows, false);
    if (src.rank > 1 && src.columns.size <= src.repeat()) {
      reduce_short_rows(op, values, src, site);
      return reduce_short_rows(op, indices, src, site, abi::IndexOrder::only_index);
    }
    for (int64_t row = 0; row < rows; ++row) {
      reduce_counted(whole_reduce_call(op, site), op, scratch, src.row(row), src.columns.size,
                     abi::IndexOrder::value_index);
      on_scalar_unit(PIPE_V, site, [&] {
        const abi::Reduced found = abi::last_extreme("GetReduceMaxMinCount", src.type, site);
        put(values, {row}, {found.value}, site);
        put(indices, {row}, {found.index}, site);
      });
    }
  }

  // Each row is compared with the best so far, and a Select puts its number where it wins.
  ASCSIM_ROUTINE void along_columns(const Tile& src) const {
    const int64_t count = src.columns.size;
    if (!src.is_aligned() || !values.is_aligned() || !indices.is_aligned()) {
      return by_scalar_unit(src.shaped(src.columns, src.rows), 0, count, takes_last);
    }
    const Tile number = scratch.flat(count);
    const Tile wins =
        number.moved(round_up(count, number.repeat())).as(DataType::boolean).flat(count);
    point_select_at(wins, wins.moved(round_up(count, wins.block())), site);
    copy_blocks(values, src.row(0), site);
    fill(indices, tile<int32_t>(0), site);
    for (int64_t row = 1; row < src.rows.size; ++row) {
      barrier(site);
      compare_by_vector(beats(takes_last), wins, src.row(row), values, site);
      barrier(site);
      Lanewise{call_of(op, false, site), values, values, src.row(row)}.in_one_instruction();
      fill(number, tile<int32_t>(row), site);
      barrier(site);
      issue_select(indices, nullptr, number, indices, site);
    }
  }

  // Each index becomes the element that it names in its row of `given`.
  ASCSIM_ROUTINE void look_up_in(const Tile& given) const {
    set_each(indices, site, [&](Position at) {
      const HeldElement index = get(indices, at, site);
      const int64_t within = smaller(static_cast<int64_t>(index.bits), given.columns.size - 1);
      return get(given, {within, at.column}, site).also_from(index);
    });
  }
};

// The results of a reduction along the last axis lie in a column.
inline Tile column_as_row(const Tile& column) {
  return column.flat(column.rows.size, column.rows.size > 1 ? column.rows.stride : 1);
}

template <Op op, class T>
ExtremeSearch search_of_rows(const Ub& values, const Ub& indices, const Ub& scratch, Site site) {
  return {op,
          false,
          column_as_row(tile<T>(values)),
          column_as_row(tile<int32_t>(indices)),
          tile<T>(scratch),
          site};
}

template <Op op, bool takes_last, class T>
ExtremeSearch search_of_columns(const Ub& values, const Ub& indices, const Ub& scratch, Site site) {
  return {op,
          takes_last,
          tile<T>(values).row(0),
          tile<int32_t>(indices).row(0),
          tile<int32_t>(scratch),
          site};
}

template <Op op, class T, class Number>
ASCSIM_ROUTINE void find_in_rows(const Ub& src, const Ub& values, const Ub& indices,
                                 const Ub& scratch, Number /*identity*/, ASCSIM_SITE) {
  if (tile<T>(src).count() == 0) return;
  search_of_rows<op, T>(values, indices, scratch, site).along_rows(tile<T>(src));
}

template <Op op, class T, class Number>
ASCSIM_ROUTINE void find_in_rows(const Ub& src, const Ub& given, const Ub& values,
                                 const Ub& indices, const Ub& scratch, Number identity,
                                 ASCSIM_SITE) {
  if (tile<T>(src).count() == 0) return;
  find_in_rows<op, T>(src, values, indices, scratch, identity, site);
  search_of_rows<op, T>(values, indices, scratch, site).look_up_in(tile<int32_t>(given));
}

#if __NPU_ARCH__ == 3510
// The 950's routine takes no scratch.
template <Op op, class T, class Number>
ASCSIM_ROUTINE void find_in_rows(const Ub& src, const Ub& values, const Ub& indices,
                                 Number /*identity*/, ASCSIM_SITE) {
  const Tile rows = tile<T>(src);
  if (rows.count() == 0) return;
  const ExtremeSearch search = search_of_rows<op, T>(values, indices, values, site);
  if (rows.columns.stride != 1) return search.by_scalar_unit(rows, 0, rows.rows.size, false);
  const reg::FunctionScope function(site);
  for (int64_t row = 0; row < rows.rows.size; ++row) {
    search_row<op == Op::max>(ub_pointer<T>(rows.row(row).address()), rows.columns.size,
                              ub_pointer<T>(search.values.from_column(row).address()),
                              ub_pointer<int32_t>(search.indices.from_column(row).address()), site);
  }
}
#endif

template <Op op, bool takes_last, class T, class Number>
ASCSIM_ROUTINE void find_in_columns(const Ub& src, const Ub& values, const Ub& indices,
                                    const Ub& scratch, Number /*identity*/, ASCSIM_SITE) {
  if (tile<T>(src).count() == 0) return;
  search_of_columns<op, takes_last, T>(values, indices, scratch, site).along_columns(tile<T>(src));
}

template <Op op, bool takes_last, class T, class Number>
ASCSIM_ROUTINE void find_in_columns(const Ub& src, const Ub& given, const Ub& values,
                                    const Ub& indices, const Ub& scratch, Number identity,
                                    ASCSIM_SITE) {
  if (tile<T>(src).count() == 0) return;
  find_in_columns<op, takes_last, T>(src, values, indices, scratch, identity, site);
  const Tile table = tile<int32_t>(given);
  search_of_columns<op, takes_last, T>(values, indices, scratch, site)
      .look_up_in(table.shaped(table.columns, table.rows));
}

}  // namespace ascsim::triton
