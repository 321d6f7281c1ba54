// The Reg:: loads and stores, which all have an old name. Only spellings.h includes this, twice.

#define ASCSIM_LOAD ASCSIM_REG_CALL void ASCSIM_NAMED(LoadAlign, DataCopy)
#define ASCSIM_STORE ASCSIM_REG_CALL void ASCSIM_NAMED(StoreAlign, DataCopy)
#define ASCSIM_PRIME ASCSIM_REG_CALL void ASCSIM_NAMED(LoadUnAlignPre, DataCopyUnAlignPre)
#define ASCSIM_LOAD_ANY ASCSIM_REG_CALL void ASCSIM_NAMED(LoadUnAlign, DataCopyUnAlign)
#define ASCSIM_STORE_ANY ASCSIM_REG_CALL void ASCSIM_NAMED(StoreUnAlign, DataCopyUnAlign)
#define ASCSIM_FLUSH ASCSIM_REG_CALL void ASCSIM_NAMED(StoreUnAlignPost, DataCopyUnAlignPost)

namespace AscendC::Reg {

// ---- Aligned loads.

template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>
ASCSIM_LOAD(U& dst, T* src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load(kForm<Call::LoadAlign, T, U, dist>, dst.reg, nullptr, src, 0, site);
}
template <class T = DefaultType, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, class U>
ASCSIM_LOAD(U& dst, T*& src, int32_t stride, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load(kPostForm<Call::LoadAlign, T, U, post, dist>, dst.reg, nullptr, src,
       stride * int64_t{sizeof(T)}, site);
  src += stride;
}
template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U>
ASCSIM_LOAD(U& dst, T* src, AddrReg at, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  load(kForm<Call::LoadAlign, T, U, dist>, dst.reg, nullptr, plus_bytes(src, at.offset), 0, site);
}
template <class T = DefaultType, LoadDist dist, class U>
ASCSIM_LOAD(U& dst0, U& dst1, T* src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load(kForm<Call::LoadAlign, T, U, dist>, dst0.reg, dst1.reg, src, 0, site);
}
template <class T = DefaultType, PostLiteral post, LoadDist dist, class U>
ASCSIM_LOAD(U& dst0, U& dst1, T*& src, int32_t stride, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load(kPostForm<Call::LoadAlign, T, U, post, dist>, dst0.reg, dst1.reg, src,
       stride * int64_t{sizeof(T)}, site);
  src += stride;
}
template <class T = DefaultType, LoadDist dist, class U>
ASCSIM_LOAD(U& dst0, U& dst1, T* src, AddrReg at, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  load(kForm<Call::LoadAlign, T, U, dist>, dst0.reg, dst1.reg, plus_bytes(src, at.offset), 0, site);
}
template <class T = DefaultType, DataCopyMode mode, class U>
ASCSIM_LOAD(U& dst, T* src, uint32_t blockStride, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load_blocks(kForm<Call::LoadBlocks, T, U>, dst.reg, src, blockStride, mask.reg, site);
}
template <class T = DefaultType, DataCopyMode mode, PostLiteral post, class U>
ASCSIM_LOAD(U& dst, T*& src, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask,
            ASCSIM_SITE) {
  using namespace ascsim::reg;
  load_blocks(kForm<Call::LoadBlocks, T, U>, dst.reg, step_blocks<post>(src, repeatStride),
              blockStride, mask.reg, site);
}
template <class T, MaskDist dist = MaskDist::DIST_NORM>
ASCSIM_LOAD(MaskReg& mask, T* src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load_mask(kPlainForm<Call::MaskLoad, T, dist>, mask.reg, src, 0, site);
}
template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>
ASCSIM_LOAD(MaskReg& mask, T*& src, int32_t bytes, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load_mask(kPlainForm<Call::MaskLoad, T, dist, post>, mask.reg, src, bytes, site);
  src = plus_bytes(src, bytes);
}
template <class T, MaskDist dist = MaskDist::DIST_NORM>
ASCSIM_LOAD(MaskReg& mask, T* src, AddrReg at, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load_mask(kPlainForm<Call::MaskLoad, T, dist>, mask.reg, plus_bytes(src, at.offset), 0, site);
}

// ---- Aligned stores.

template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>
ASCSIM_STORE(T* dst, U& src, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store(kForm<Call::StoreAlign, T, U, dist>, dst, src.reg, nullptr, mask.reg, 0, site);
}
template <class T = DefaultType, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, class U>
ASCSIM_STORE(T*& dst, U& src, int32_t stride, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store(kPostForm<Call::StoreAlign, T, U, post, dist>, dst, src.reg, nullptr, mask.reg,
        stride * int64_t{sizeof(T)}, site);
  dst += stride;
}
template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>
ASCSIM_STORE(T* dst, U& src, AddrReg at, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  store(kForm<Call::StoreAlign, T, U, dist>, plus_bytes(dst, at.offset), src.reg, nullptr, mask.reg,
        0, site);
}
template <class T = DefaultType, StoreDist dist, class U>
ASCSIM_STORE(T* dst, U& src0, U& src1, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store(kForm<Call::StoreAlign, T, U, dist>, dst, src0.reg, src1.reg, mask.reg, 0, site);
}
template <class T = DefaultType, StoreDist dist, class U>
ASCSIM_STORE(T* dst, U& src0, U& src1, AddrReg at, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  store(kForm<Call::StoreAlign, T, U, dist>, plus_bytes(dst, at.offset), src0.reg, src1.reg,
        mask.reg, 0, site);
}
template <class T = DefaultType, DataCopyMode mode, class U>
ASCSIM_STORE(T* dst, U& src, uint32_t blockStride, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store_blocks(kForm<Call::StoreBlocks, T, U>, dst, src.reg, blockStride, mask.reg, site);
}
template <class T = DefaultType, DataCopyMode mode, PostLiteral post, class U>
ASCSIM_STORE(T*& dst, U& src, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask,
             ASCSIM_SITE) {
  using namespace ascsim::reg;
  store_blocks(kForm<Call::StoreBlocks, T, U>, step_blocks<post>(dst, repeatStride), src.reg,
               blockStride, mask.reg, site);
}
template <class T, MaskDist dist = MaskDist::DIST_NORM>
ASCSIM_STORE(T* dst, MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store_mask(kPlainForm<Call::MaskStore, T, dist>, dst, mask.reg, 0, site);
}
template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>
ASCSIM_STORE(T*& dst, MaskReg& mask, int32_t bytes, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store_mask(kPlainForm<Call::MaskStore, T, dist, post>, dst, mask.reg, bytes, site);
  dst = plus_bytes(dst, bytes);
}
template <class T, MaskDist dist = MaskDist::DIST_NORM>
ASCSIM_STORE(T* dst, MaskReg& mask, AddrReg at, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store_mask(kPlainForm<Call::MaskStore, T, dist>, plus_bytes(dst, at.offset), mask.reg, 0, site);
}

// ---- Unaligned loads and stores.

template <class T>
ASCSIM_PRIME(UnalignReg& ureg, T* src, AddrReg at = {}, ASCSIM_SITE) {
  using namespace ascsim::reg;
  prime_unaligned(kPlainForm<Call::LoadUnAlignPre, T>, &ureg.state, plus_bytes(src, at.offset),
                  site);
}
template <class T = DefaultType, class U>
ASCSIM_LOAD_ANY(U& dst, UnalignReg& ureg, T* src, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  load_unaligned(kForm<Call::LoadUnAlign, T, U>, dst.reg, &ureg.state, src, 256 / sizeof(T), site);
}
template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>
ASCSIM_LOAD_ANY(U& dst, UnalignReg& ureg, T*& src, uint32_t stride, ASCSIM_SITE) {
  using namespace ascsim::reg;
  load_unaligned(kPostForm<Call::LoadUnAlign, T, U, post>, dst.reg, &ureg.state, src, stride, site);
  src += stride;
}
template <class T = DefaultType, class U>
ASCSIM_LOAD_ANY(U& dst, UnalignReg& ureg, T*& src, AddrReg& at, uint32_t /*unused*/, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  load_unaligned(kForm<Call::LoadUnAlign, T, U>, dst.reg, &ureg.state, plus_bytes(src, at.offset),
                 256 / sizeof(T), site);
}
template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>
ASCSIM_STORE_ANY(T*& dst, U& src, UnalignReg& ureg, uint32_t stride, ASCSIM_SITE) {
  using namespace ascsim::reg;
  store_unaligned(kPostForm<Call::StoreUnAlign, T, U, post>, dst, src.reg, &ureg.state, stride,
                  site);
  dst += stride;
}
template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>
ASCSIM_STORE_ANY(T*& dst, U& src, UnalignReg& ureg, AddrReg& at, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  store_unaligned(kForm<Call::StoreUnAlign, T, U, Addressing::address_register>,
                  plus_bytes(dst, at.offset), src.reg, &ureg.state, 256 / sizeof(T), site);
}
template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, class U>
ASCSIM_STORE_ANY(T* dst, U& src, UnalignReg& ureg, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static_assert(U::REG_NUM == 1, "this form takes RegTraitNumOne only");
  store_unaligned(kPostForm<Call::StoreUnAlign, T, U, post, Addressing::squeezed>, dst, src.reg,
                  &ureg.state, 0, site);
}
template <class T>
ASCSIM_STORE_ANY(T*& dst, MaskReg& mask, UnalignReg& ureg, ASCSIM_SITE) {
  using namespace ascsim::reg;
  constexpr int64_t kElements = 32 / sizeof(T) / sizeof(T);  // that a bit for each lane fills
  store_unaligned(kPlainForm<Call::MaskStoreUnAlign, T>, dst, mask.reg, &ureg.state, kElements,
                  site);
  dst += kElements;
}
template <class T, PostLiteral post = PostLiteral::POST_MODE_UPDATE>
ASCSIM_FLUSH(T*& dst, UnalignReg& ureg, int32_t stride, ASCSIM_SITE) {
  using namespace ascsim::reg;
  flush_unaligned(kPlainForm<Call::StoreUnAlignPost, T, 0, post>, dst, &ureg.state, site);
  dst += stride;
}
template <class T>
ASCSIM_FLUSH(T*& dst, UnalignReg& ureg, AddrReg& /*at*/, ASCSIM_SITE) {
  using namespace ascsim::reg;
  flush_unaligned(kPlainForm<Call::StoreUnAlignPost, T, Addressing::address_register>, dst,
                  &ureg.state, site);
}
template <class T>
ASCSIM_FLUSH(T* dst, UnalignReg& ureg, ASCSIM_SITE) {
  using namespace ascsim::reg;
  flush_unaligned(kPlainForm<Call::StoreUnAlignPost, T, Addressing::squeezed>, dst, &ureg.state,
                  site);
}

// ---- By index.

template <class T = DefaultType, class Source, class U = DefaultType, class S, class V>
ASCSIM_REG_CALL void ASCSIM_NAMED(Gather, DataCopyGather)(S& dst, Source* base, V& index,
                                                          MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall =
      indexed(form_of(Call::Gather, held<T, S>(), element_of<Source>()), held<U, V>());
  gather(kCall, dst.reg, base, index.reg, mask.reg, site);
}
template <class T = DefaultType, class S, class V>
ASCSIM_REG_CALL void ASCSIM_NAMED(GatherB, DataCopyGatherB)(S& dst, T* base, V& index,
                                                            MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall = indexed(kForm<Call::GatherB, T, S>, held<DefaultType, V>());
  gather_blocks(kCall, dst.reg, base, index.reg, mask.reg, site);
}
template <class T = DefaultType, class U = DefaultType, class S, class V>
ASCSIM_REG_CALL void ASCSIM_NAMED(Scatter, DataCopyScatter)(T* base, S& src, V& index,
                                                            MaskReg& mask, ASCSIM_SITE) {
  using namespace ascsim::reg;
  static constexpr Form kCall = indexed(kForm<Call::Scatter, T, S>, held<U, V>());
  scatter(kCall, base, src.reg, index.reg, mask.reg, site);
}

}  // namespace AscendC::Reg

#undef ASCSIM_LOAD
#undef ASCSIM_STORE
#undef ASCSIM_PRIME
#undef ASCSIM_LOAD_ANY
#undef ASCSIM_STORE_ANY
#undef ASCSIM_FLUSH
