// BatchNorm and LayerNormGradBeta, which sum down the columns, a strip of them at a time.
#pragma once

#include "sim/ascendc/library/engine/evaluate.h"
#include "sim/ascendc/library/formulas/normalization.h"
#include "sim/ascendc/library/sequences/axis_reduction.h"

namespace ascsim::library {

// The scratch space holds a strip's terms in float, two rows of sums, and a formula's own space.
class ColumnSums {
 public:
  static constexpr int64_t kNarrowest = 16;

  static constexpr ScratchRange range(Area area, const ScratchRange& formula) {
    return {bytes(area.rows, kNarrowest) + formula.least,
            bytes(area.rows, round_up(area.columns, kNarrowest)) + formula.most};
  }

  ASCSIM_PLANNING ColumnSums(CallSteps& steps, Area area, int64_t formula_least)
      : steps_(steps), rows_(area.rows) {
    const LocalRef space = steps.scratch(bytes(rows_, kNarrowest) + formula_least);
    const int64_t strips = (space.bytes - formula_least) / 2 / bytes(rows_, kNarrowest);
    width = lesser(round_up(area.columns, kNarrowest), greater(strips, 1) * kNarrowest);
    terms_ = {retyped(steps.keep(space, bytes(rows_, width)), kFloat), 4 * width};
  }

  // Where a formula stores what is to be summed.
  Array terms() const { return {"sharedTmpBuffer", terms_.ref, Shaping::matrix, width}; }

  // Runs the formula, and gives `factor` times the sums as row 0 or row 1.
  ASCSIM_PLANNING Array sum(Formula& formula, int which, float factor = 1) {
    evaluate(steps_, formula);
    const UbView sums = terms_.from(rows_ + which);
    const Area area = formula.area;
    fold_rows(steps_, VectorCall::Add, sums.ref, terms_, terms_.ref, area);
    if (factor != 1) {
      steps_.lanewise(VectorCall::Muls, sums, sums, scalar_view(kFloat, bits_of(factor)),
                      {1, area.columns});
    }
    return {"sharedTmpBuffer", sums.ref, Shaping::row};
  }

  int64_t width;  // of a strip

 private:
  static constexpr int64_t bytes(int64_t rows, int64_t columns) { return 4 * (rows + 2) * columns; }

  CallSteps& steps_;
  int64_t rows_;
  UbView terms_;
};

// The mean and the variance are rows here, and gamma and beta columns.
ASCSIM_PLANNING ScratchRange batch_norm_formulas(Area area, DataType type) {
  Formula formula(area);
  const Array each = array_of(type, Shaping::column);
  const Array sums = array_of(kFloat, Shaping::row);
  record_normalize(formula, {array_of(type), array_of(type), each, each, sums, sums});
  return Plan(formula).range();
}

ASCSIM_PLANNING void batch_norm(CallSteps& steps, const NormArrays& arrays, Area area) {
  ColumnSums sums(steps, area, batch_norm_formulas(area, arrays.x.type()).least);
  const float share = 1 / static_cast<float>(area.rows);
  for (int64_t column = 0; column < area.columns; column += sums.width) {
    const Area strip{area.rows, lesser(sums.width, area.columns - column)};
    NormArrays part = arrays;
    part.dst = arrays.dst.from(column);
    part.x = arrays.x.from(column);
    {
      Formula formula(strip);
      formula.store(sums.terms(), formula.floats(part.x));
      part.mean = sums.sum(formula, 0, share);
    }
    {
      Formula formula(strip);
      const Term x = formula.floats(part.x);
      const Term centred = x - formula.read(part.mean);
      formula.store(sums.terms(), centred * centred);
      part.variance = sums.sum(formula, 1, share);
    }
    Formula formula(strip);
    record_normalize(formula, part);
    evaluate(steps, formula, InPlace::allowed);
    steps.convert({arrays.mean.from(column).ref}, {part.mean.ref}, {1, strip.columns});
    steps.convert({arrays.variance.from(column).ref}, {part.variance.ref}, {1, strip.columns});
  }
}

inline void record_product(Formula& f, const Array& dst, const Array& a, const Array& b) {
  const Term left = f.floats(a);
  f.store(dst, left * f.floats(b));
}
ASCSIM_PLANNING ScratchRange product_formula(Area area, DataType type) {
  Formula formula(area);
  record_product(formula, array_of(kFloat), array_of(type), array_of(type));
  return Plan(formula).range();
}

ASCSIM_PLANNING void sum_parameter_gradients(CallSteps& steps, const Array& gamma,
                                             const Array& beta, const Array& normalized,
                                             const Array& dy, Area area) {
  ColumnSums sums(steps, area, product_formula(area, dy.type()).least);
  for (int64_t column = 0; column < area.columns; column += sums.width) {
    const Area strip{area.rows, lesser(sums.width, area.columns - column)};
    for (const Array* result : {&gamma, &beta}) {
      Formula formula(strip);
      if (result == &gamma) {
        record_product(formula, sums.terms(), normalized.from(column), dy.from(column));
      } else {
        formula.store(sums.terms(), formula.floats(dy.from(column)));
      }
      steps.convert({result->from(column).ref}, {sums.sum(formula, 0).ref}, {1, strip.columns});
    }
  }
}

}  // namespace ascsim::library
