// Gather and compress with Highway, built for this CPU. See measure.py.
#include <hwy/highway.h>

#include <algorithm>

#include "peer.h"

namespace hn = hwy::HWY_NAMESPACE;

// Signed lanes, because gathers take signed indices and groups have a sign.
template <class T>
struct Columns {
  std::vector<T> category, mask, group;
  // The category in the low half and the mask in the high one, which saves a gather where they fit.
  std::vector<T> packed;
  static constexpr int half = 4 * sizeof(T);

  explicit Columns(const Trace& trace)
      : category(trace.category.begin(), trace.category.end()),
        mask(trace.mask.begin(), trace.mask.end()),
        group(trace.group.begin(), trace.group.end()) {
    for (size_t shape = 0; shape < group.size(); ++shape) {
      packed.push_back(trace.category[shape] | trace.mask[shape] << half);
    }
  }
};

template <bool packed, bool groups, class D, class V = hn::Vec<D>, class T = hn::TFromD<D>>
HWY_INLINE auto keeps(D d, const Columns<T>& columns, V a, V b) {
  const auto gather = [d](const std::vector<T>& column, V shapes) { return hn::GatherIndex(d, column.data(), shapes); };
  const V zero = hn::Zero(d);
  V ab, ba;
  if constexpr (packed) {
    const V first = gather(columns.packed, a), second = gather(columns.packed, b);
    const auto mask_of = [d](V both) {
      return hn::BitCast(d, hn::ShiftRight<Columns<T>::half>(hn::BitCast(hn::RebindToUnsigned<D>(), both)));
    };
    ab = hn::And(mask_of(first), second);
    ba = hn::And(mask_of(second), first);
  } else {
    ab = hn::And(gather(columns.mask, a), gather(columns.category, b));
    ba = hn::And(gather(columns.mask, b), gather(columns.category, a));
  }
  const auto bits = hn::And(hn::Ne(ab, zero), hn::Ne(ba, zero));
  if constexpr (!groups) return bits;
  const V group = gather(columns.group, a);
  const auto shared = hn::And(hn::Eq(group, gather(columns.group, b)), hn::Ne(group, zero));
  return hn::Or(hn::And(shared, hn::Gt(group, zero)), hn::AndNot(shared, bits));
}

// Filters one vector of pairs and returns how many it kept.
template <bool packed, bool groups, class D, class T = hn::TFromD<D>>
HWY_INLINE size_t step(D d, const Columns<T>& columns, const Pair* pairs, Pair* out) {
  const T* from = reinterpret_cast<const T*>(pairs);
  T* to = reinterpret_cast<T*>(out);
  if constexpr (sizeof(T) == sizeof(Pair)) {
    const auto both = hn::LoadU(d, from);
    const auto keep = keeps<packed, groups>(d, columns, hn::And(both, hn::Set(d, 0xffffffff)), hn::ShiftRight<32>(both));
    return hn::CompressStore(both, keep, d, to);
  } else {
    hn::Vec<D> a, b;
    hn::LoadInterleaved2(d, from, a, b);
    const auto keep = keeps<packed, groups>(d, columns, a, b);
    hn::StoreInterleaved2(hn::Compress(a, keep), hn::Compress(b, keep), d, to);
    return hn::CountTrue(d, keep);
  }
}

template <bool packed, bool groups, class T>
size_t sieve(const Columns<T>& columns, const std::vector<Pair>& pairs, Pair* out) {
  const hn::ScalableTag<T> wide;
  size_t at = 0, kept = 0;
  for (; at + hn::Lanes(wide) <= pairs.size(); at += hn::Lanes(wide)) {
    kept += step<packed, groups>(wide, columns, &pairs[at], out + kept);
  }
  for (; at < pairs.size(); ++at) {
    kept += step<packed, groups>(hn::CappedTag<T, 1>(), columns, &pairs[at], out + kept);
  }
  return kept;
}

template <class T>
void run(const Trace& trace, uint64_t widest) {
  const Columns<T> columns(trace);
  const bool groups = std::any_of(trace.group.begin(), trace.group.end(), [](int64_t group) { return group != 0; });
  const auto form = [&](auto loop) { return [&, loop](Pair* out) { return loop(columns, trace.pairs, out); }; };
  Forms forms{{"columns", form(groups ? sieve<false, true, T> : sieve<false, false, T>)}};
  if (widest >> Columns<T>::half == 0) forms["packed"] = form(groups ? sieve<true, true, T> : sieve<true, false, T>);
  using std::to_string;
  serve(trace, to_string(HWY_MAJOR) + "." + to_string(HWY_MINOR) + " (" + hwy::TargetName(HWY_TARGET) + ")", forms);
}

int main(int, char** arguments) {
  const Trace trace{arguments[1]};
  const uint64_t widest = *std::max_element(trace.category.begin(), trace.category.end());
  widest >> 32 == 0 ? run<int32_t>(trace, widest) : run<int64_t>(trace, widest);
}
