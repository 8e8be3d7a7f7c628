// Part of pairsieve.hpp: filtering, and what is done with bitmasks.
#ifndef PAIRSIEVE_SIEVE_HPP
#define PAIRSIEVE_SIEVE_HPP

#include "pairs.hpp"
#include "table.hpp"

namespace pairsieve {

using Change = pairsieve_change;
using DroppedKinds = pairsieve_dropped_kinds;

namespace detail {

template <class T> constexpr bool is_list = false;
template <std::uint32_t L, bool W, class I, class B> constexpr bool is_list<Pairs<L, W, I, B>> = true;

template <class P> auto as_list(P &pairs) {
    if constexpr (is_list<std::remove_const_t<P>>) return pairs;
    else return interleaved(pairs);
}

// At least as many as the list has. Behind pointers they are counted; a bad row is left for the call to report.
template <class List> std::size_t most_pairs(const List &list) {
    if constexpr (List::layout == PAIRSIEVE_POINTERS) {
        auto ids = static_cast<const typename List::index_type *>(list.raw.ids);
        auto counts = static_cast<const typename List::index_type *>(list.raw.counts);
        std::size_t pairs = 0;
        for (std::size_t k = 0; ids && counts && k < list.raw.len; ++k) {
            std::uint64_t row = static_cast<std::uint64_t>(ids[k]) - list.raw.base;
            if (row < list.raw.rows && counts[row] > 0) pairs += static_cast<std::size_t>(counts[row]);
        }
        return pairs;
    } else {
        return list.raw.len;
    }
}

} // namespace detail

struct Breakdown {
    pairsieve_totals totals;
    std::vector<DroppedKinds> kinds; // those that lost most pairs first
};

// Each call returns the number of pairs kept. A std::vector that it writes ends up as long as the
// result; any other array is filled from the front, and must be long enough.
class Sieve {
public:
    // It works on the calling thread.
    Sieve() : handle_(detail::get<pairsieve_sieve *>(pairsieve_sieve_new)) {}

    pairsieve_sieve *get() noexcept { return handle_.get(); }
    const char *backend() const { return detail::get<const char *>(pairsieve_sieve_backend, handle_.get()); }
    void set_backend(const std::string &name) { detail::check(pairsieve_sieve_set_backend(get(), name.c_str())); }
    // 0 is one per core, and 1 is none but the caller's.
    void set_threads(std::uint32_t threads) { detail::check(pairsieve_sieve_set_threads(get(), threads)); }
    // `loop(count, task)` calls `task()` `count` times, on up to `threads` threads, and waits for them all.
    template <class Loop> void set_parallel_for(Loop loop, std::uint32_t threads) {
        loop_ = detail::lend_loop(pairsieve_sieve_set_parallel_for, get(), std::move(loop), threads);
    }

    // Interleaved pairs, or the candidates of one_to_many.
    template <class P, class O> std::size_t filter_into(const FilterTable &table, const P &pairs, O &&out) {
        auto list = detail::as_list(pairs);
        using List = decltype(list);
        static_assert(List::layout == PAIRSIEVE_INTERLEAVED || List::layout == PAIRSIEVE_ONE_TO_MANY,
                      "use filter_split_into or filter_neighbors_into");
        static_assert(detail::same_type<detail::Integer<O>, typename List::index_type>,
                      "the output must have the list's type");
        constexpr std::size_t item = List::layout == PAIRSIEVE_INTERLEAVED ? 2 : 1;
        static_assert(item % detail::width<O> == 0, "the output's elements are wider than the list's");
        constexpr std::size_t elements = item / detail::width<O>;
        detail::grow(out, list.raw.len * elements);
        std::size_t kept = call(pairsieve_filter_into, table, list, std::data(out), std::size(out) / elements);
        detail::trim(out, kept * elements);
        return kept;
    }

    template <bool W, class I, class A, class B>
    std::size_t filter_split_into(const FilterTable &table, const detail::Pairs<PAIRSIEVE_SPLIT, W, I> &list, A &&first,
                                  B &&second) {
        static_assert(detail::same_type<detail::Element<A>, I> && detail::same_type<detail::Element<B>, I>,
                      "the outputs must have the list's type");
        detail::grow(first, list.raw.len);
        detail::grow(second, list.raw.len);
        std::size_t capacity = std::min<std::size_t>(std::size(first), std::size(second));
        std::size_t kept =
            call(pairsieve_filter_split_into, table, list, std::data(first), std::data(second), capacity);
        detail::trim(first, kept);
        detail::trim(second, kept);
        return kept;
    }

    // Writes new offsets or counts to `bounds`; pairsieve.h gives each layout's form.
    template <class List, class B, class E>
    std::size_t filter_neighbors_into(const FilterTable &table, const List &list, B &&bounds, E &&entries) {
        static_assert(detail::has_rows(List::layout), "use filter_into or filter_split_into");
        static_assert(detail::same_type<detail::Element<B>, typename List::bound_type> &&
                          detail::same_type<detail::Element<E>, typename List::index_type>,
                      "the outputs must have the list's types");
        const std::size_t bounds_len = list.raw.rows + (List::layout == PAIRSIEVE_OFFSETS && list.raw.offsets);
        detail::grow(bounds, bounds_len);
        if constexpr (detail::is_vector<std::remove_reference_t<E>>) detail::grow(entries, detail::most_pairs(list));
        std::size_t kept = call(pairsieve_filter_neighbors_into, table, list, std::data(bounds), std::size(bounds),
                                std::data(entries), std::size(entries));
        detail::trim(bounds, bounds_len);
        detail::trim(entries, List::layout == PAIRSIEVE_PADDED ? list.raw.len : kept);
        return kept;
    }

    // In place. A vector of pairs is shortened; the arrays behind a list keep their lengths.
    template <class P> std::size_t retain(const FilterTable &table, P &&pairs) {
        auto list = detail::as_list(pairs);
        static_assert(decltype(list)::is_writable, "the list is const");
        std::size_t kept = call(pairsieve_retain, table, list);
        if constexpr (detail::is_vector<std::remove_reference_t<P>>) pairs.resize(kept * 2 / detail::width<P>);
        return kept;
    }

    // Pair k is bit k % 64 of word k / 64.
    template <class P, class O> std::size_t mask_into(const FilterTable &table, const P &pairs, O &&words) {
        auto list = detail::as_list(pairs);
        if constexpr (detail::is_vector<std::remove_reference_t<O>>) words.resize(words_for(table, list));
        return call(pairsieve_mask_into, table, list, std::data(words), std::size(words));
    }

    template <class P, class O> std::size_t positions_into(const FilterTable &table, const P &pairs, O &&positions) {
        auto list = detail::as_list(pairs);
        if constexpr (detail::is_vector<std::remove_reference_t<O>>) detail::grow(positions, detail::most_pairs(list));
        std::size_t kept = call(pairsieve_positions_into, table, list, std::data(positions), std::size(positions));
        detail::trim(positions, kept);
        return kept;
    }

    template <class P> std::size_t count(const FilterTable &table, const P &pairs) {
        return call(pairsieve_count, table, detail::as_list(pairs));
    }

    // Applies a bitmask to items that travel beside the pairs.
    template <class W, class A, class O> std::size_t compact_into(const W &words, const A &items, O &&out) {
        static_assert(std::is_same_v<const detail::Element<A>, const detail::Element<O>>,
                      "the output must have the items' type");
        detail::grow(out, std::size(items));
        std::size_t kept = detail::get<std::uint64_t>(pairsieve_compact_into, get(), std::data(words), std::size(words),
                                                      std::data(items), std::size(items), item_size<A>(),
                                                      std::data(out), std::size(out));
        detail::trim(out, kept);
        return kept;
    }

    template <class W, class A> std::size_t compact(const W &words, A &&items) {
        std::size_t kept = detail::get<std::uint64_t>(pairsieve_compact, get(), std::data(words), std::size(words),
                                                      std::data(items), std::size(items), item_size<A>());
        detail::trim(items, kept);
        return kept;
    }

    template <class P> Breakdown breakdown(const FilterTable &table, const P &pairs, std::size_t most_kinds = 16) {
        auto list = detail::as_list(pairs);
        Breakdown found{{}, std::vector<DroppedKinds>(most_kinds)};
        detail::check(
            pairsieve_breakdown(get(), table.get(), &list.raw, found.kinds.data(), most_kinds, &found.totals));
        found.kinds.resize(found.totals.kinds);
        return found;
    }

private:
    template <class Function, class List, class... Outputs>
    std::size_t call(Function function, const FilterTable &table, const List &list, Outputs... outputs) {
        return detail::get<std::uint64_t>(function, get(), table.get(), &list.raw, outputs...);
    }

    // The library adds up a neighbour list's rows, and asks for room before it decides any pair.
    template <class List> std::size_t words_for(const FilterTable &table, const List &list) {
        if (!detail::has_rows(List::layout)) return (list.raw.len + 63) / 64;
        std::uint64_t needed = 0;
        pairsieve_status status = pairsieve_mask_into(get(), table.get(), &list.raw, nullptr, 0, &needed);
        if (status != PAIRSIEVE_OUTPUT_TOO_SMALL) detail::check(status);
        return needed;
    }

    template <class A> static constexpr std::size_t item_size() {
        static_assert(std::is_trivially_copyable_v<detail::Element<A>>, "items are moved as bytes");
        return sizeof(detail::Element<A>);
    }

    std::shared_ptr<void> loop_;
    std::unique_ptr<pairsieve_sieve, detail::Free> handle_;
};

// The pairs whose verdict differs between two bitmasks of one list.
template <class A, class B> std::vector<Change> changes(const A &before, const B &after) {
    detail::check_len("the later bitmask", std::size(after), std::size(before));
    std::uint64_t count = 0;
    pairsieve_status status =
        pairsieve_changes(std::data(before), std::data(after), std::size(before), nullptr, 0, &count);
    if (status != PAIRSIEVE_OUTPUT_TOO_SMALL) detail::check(status);
    std::vector<Change> found(count);
    detail::check(
        pairsieve_changes(std::data(before), std::data(after), std::size(before), found.data(), found.size(), &count));
    return found;
}

} // namespace pairsieve

#endif
