// Layout, which maps coordinates to an index, and TensorTrait, which gives a tensor one.
#pragma once

#include <tuple>

#include "sim/abi/buffers.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/types.h"

// optional_names.h puts these four templates into namespace AscendC.
namespace ascsim::layouts {

template <class... Extents>
using Shape = std::tuple<Extents...>;
template <class... Steps>
using Stride = std::tuple<Steps...>;
template <class... Positions>
using Coord = std::tuple<Positions...>;

template <class T>
inline constexpr bool kIsTuple = false;
template <class... Parts>
inline constexpr bool kIsTuple<std::tuple<Parts...>> = true;

template <class ShapeType>
constexpr auto elements_of(const ShapeType& shape) {
  if constexpr (kIsTuple<ShapeType>) {
    return std::apply([](const auto&... parts) { return (1 * ... * elements_of(parts)); }, shape);
  } else {
    return +shape;
  }
}

// A single number for several axes counts along the first of them fastest, and the last axis takes
// all that remains. `axis` is the first that is still to be summed.
template <std::size_t axis = 0, class CoordType, class ShapeType, class StrideType>
constexpr auto index_of(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  if constexpr (!kIsTuple<ShapeType>) {
    return coord * stride;
  } else {
    constexpr bool kLast = axis + 1 == std::tuple_size_v<ShapeType>;
    const auto& extent = std::get<axis>(shape);
    const auto& step = std::get<axis>(stride);
    if constexpr (kIsTuple<CoordType> && kLast) {
      static_assert(std::tuple_size_v<CoordType> == axis + 1, "the ranks differ");
      return index_of(std::get<axis>(coord), extent, step);
    } else if constexpr (kIsTuple<CoordType>) {
      return index_of(std::get<axis>(coord), extent, step) +
             index_of<axis + 1>(coord, shape, stride);
    } else if constexpr (kLast) {
      return index_of(coord, extent, step);
    } else {
      return index_of(coord % elements_of(extent), extent, step) +
             index_of<axis + 1>(coord / elements_of(extent), shape, stride);
    }
  }
}

template <class ShapeType, class StrideType>
class Layout : private std::tuple<ShapeType, StrideType> {
  using Parts = std::tuple<ShapeType, StrideType>;

 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
      : Parts(shape, stride) {}

  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return std::get<0>(static_cast<Parts&>(*this)); }
  constexpr const ShapeType& GetShape() const {
    return std::get<0>(static_cast<const Parts&>(*this));
  }
  constexpr StrideType& GetStride() { return std::get<1>(static_cast<Parts&>(*this)); }
  constexpr const StrideType& GetStride() const {
    return std::get<1>(static_cast<const Parts&>(*this));
  }

  template <class CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return index_of(coord, GetShape(), GetStride());
  }
};

using NoLayout = Layout<Shape<>, Stride<>>;

}  // namespace ascsim::layouts

namespace AscendC {

#define ASCSIM_MAKE_TUPLE(Name)                                \
  template <class... Parts>                                    \
  constexpr std::tuple<Parts...> Name(const Parts&... parts) { \
    return std::tuple<Parts...>(parts...);                     \
  }
ASCSIM_MAKE_TUPLE(MakeShape)
ASCSIM_MAKE_TUPLE(MakeStride)
ASCSIM_MAKE_TUPLE(MakeCoord)
#undef ASCSIM_MAKE_TUPLE

template <class ShapeType, class StrideType>
constexpr auto MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return ascsim::layouts::Layout<ShapeType, StrideType>(shape, stride);
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return ascsim::layouts::index_of(coord, shape, stride);
}
template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord,
                       const ascsim::layouts::Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <class T>
struct is_layout : std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<ascsim::layouts::Layout<ShapeType, StrideType>> : std::true_type {};

// As a tensor's element type it stands for T, which PrimT gives.
template <class T, TPosition position = TPosition::GM, class LayoutType = ascsim::layouts::NoLayout>
class TensorTrait {
 public:
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = position;

  constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

  constexpr LayoutType& GetLayout() { return layout_; }
  constexpr const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& layout) { layout_ = layout; }

 private:
  LayoutType layout_;
};

template <class T, TPosition position, class LayoutType>
constexpr auto MakeTensorTrait(const LayoutType& layout) {
  return TensorTrait<T, position, LayoutType>(layout);
}

template <class T>
struct is_tensorTrait : std::false_type {};
template <class T, TPosition position, class LayoutType>
struct is_tensorTrait<TensorTrait<T, position, LayoutType>> : std::true_type {};

}  // namespace AscendC

namespace ascsim {

template <class T, AscendC::TPosition position, class LayoutType>
struct Primitive<AscendC::TensorTrait<T, position, LayoutType>> {
  using type = T;
};

// The bytes that a tensor needs for a trait whose layout is made of constants.
template <class Trait>
constexpr std::int64_t bytes_of_layout() {
  constexpr typename Trait::LiteLayoutType kLayout;
  return bytes_of<Trait>(kLayout(layouts::elements_of(kLayout.GetShape()) - 1) + 1);
}

}  // namespace ascsim
