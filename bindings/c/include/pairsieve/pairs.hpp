// Part of pairsieve.hpp: pair lists.
#ifndef PAIRSIEVE_PAIRS_HPP
#define PAIRSIEVE_PAIRS_HPP

#include "support.hpp"

namespace pairsieve {

namespace detail {

// What the functions below return; hold it in `auto`. Bound is the type of the offsets or counts that filtering gives.
template <std::uint32_t Layout, bool Writable, class Index, class Bound = Index> struct Pairs {
    static_assert(sizeof(Index) >= 4, "indices have 32 or 64 bits");
    static constexpr std::uint32_t layout = Layout;
    static constexpr bool is_writable = Writable;
    using index_type = Index;
    using bound_type = Bound;

    Pairs(const void *entries, std::size_t len) {
        raw.size = sizeof raw;
        raw.layout = Layout;
        raw.index_type = detail::type_of<Index>();
        raw.entries = entries;
        raw.len = len;
    }

    [[nodiscard]] Pairs one_based() const {
        Pairs copy = *this;
        copy.raw.base = 1;
        return copy;
    }

    // Only these bits of an entry name the shape, as with LAMMPS's NEIGHMASK.
    [[nodiscard]] Pairs with_index_mask(std::uint64_t mask) const {
        static_assert(has_rows(Layout), "only a neighbour list has flags in its entries");
        if (mask == 0) throw Error(PAIRSIEVE_BAD_ARGUMENT, "an index mask of 0 leaves no bit to name a shape");
        Pairs copy = *this;
        copy.raw.index_mask = mask;
        return copy;
    }

    pairsieve_pairs raw{};
};

} // namespace detail

// An array of std::array<I, 2>, of I[2], or of a, b, a, b, ... A sieve also takes it unwrapped.
template <class A> auto interleaved(A &&pairs) {
    detail::borrow<A>();
    static_assert(detail::width<A> <= 2, "a pair is two integers");
    std::size_t len = detail::integers(pairs);
    detail::check_len("the array of pairs", len, len + len % 2);
    return detail::Pairs<PAIRSIEVE_INTERLEAVED, detail::writable<A>, detail::Integer<A>>(std::data(pairs), len / 2);
}

template <class A, class B> auto split(A &&first, B &&second) {
    detail::borrow<A, B>();
    static_assert(detail::same_type<detail::Element<A>, detail::Element<B>>, "the arrays must hold one type");
    detail::check_len("the second array of the pairs", std::size(second), std::size(first));
    detail::Pairs<PAIRSIEVE_SPLIT, detail::writable<A, B>, detail::Element<A>> list(std::data(second),
                                                                                    std::size(second));
    list.raw.first = std::data(first);
    return list;
}

template <class A> auto one_to_many(std::int64_t shape, A &&candidates) {
    detail::borrow<A>();
    detail::Pairs<PAIRSIEVE_ONE_TO_MANY, detail::writable<A>, detail::Element<A>> list(std::data(candidates),
                                                                                       std::size(candidates));
    list.raw.shape = shape;
    return list;
}

// Compressed rows: shape i has the entries from offsets[i] up to offsets[i + 1].
template <class O, class E> auto from_offsets(O &&offsets, E &&entries) {
    detail::borrow<O, E>();
    detail::Pairs<PAIRSIEVE_OFFSETS, detail::writable<O, E>, detail::Element<E>, detail::Element<O>> list(
        std::data(entries), std::size(entries));
    list.raw.offset_type = detail::type_of<detail::Element<O>>();
    if (std::size(offsets) == 0) return list;
    list.raw.offsets = std::data(offsets);
    list.raw.rows = std::size(offsets) - 1;
    return list;
}

// Shape i has counts[i] entries from starts[i] on.
template <class S, class C, class E> auto from_padded(S &&starts, C &&counts, E &&entries) {
    detail::borrow<S, C, E>();
    static_assert(detail::same_type<detail::Element<C>, detail::Element<E>>, "counts and entries must have one type");
    detail::check_len("counts", std::size(counts), std::size(starts));
    detail::Pairs<PAIRSIEVE_PADDED, detail::writable<C, E>, detail::Element<E>> list(std::data(entries),
                                                                                     std::size(entries));
    list.raw.offset_type = detail::type_of<detail::Element<S>>();
    list.raw.offsets = std::data(starts);
    list.raw.counts = std::data(counts);
    list.raw.rows = std::size(counts);
    return list;
}

// LAMMPS's ilist, numneigh and firstneigh: each shape i in ids has counts[i] entries at rows[i].
// one_based() changes which rows are read: id i then has counts[i - 1] entries at rows[i - 1]. Those must be valid.
template <class I, class C, class R> auto from_pointers(I &&ids, C &&counts, R &&rows) {
    detail::borrow<I, C, R>();
    using Index = std::remove_pointer_t<detail::Element<R>>;
    static_assert(detail::same_type<detail::Element<I>, Index> && detail::same_type<detail::Element<C>, Index>,
                  "ids, counts and entries must have one type");
    detail::check_len("the row pointers", std::size(rows), std::size(counts));
    detail::Pairs<PAIRSIEVE_POINTERS, detail::writable<C> && !std::is_const_v<Index>, Index> list(nullptr,
                                                                                                  std::size(ids));
    list.raw.ids = std::data(ids);
    list.raw.counts = std::data(counts);
    list.raw.pointers = std::data(rows);
    list.raw.rows = std::size(counts);
    return list;
}

} // namespace pairsieve

#endif
