// Part of pairsieve.hpp: finding pairs.
#ifndef PAIRSIEVE_FINDER_HPP
#define PAIRSIEVE_FINDER_HPP

#include "query.hpp"
#include "table.hpp"

namespace pairsieve {

namespace detail {

// An array that takes items of N integers, as elements of that width or one integer at a time.
template <std::size_t N, class Array> class Output {
public:
    static_assert(width<Array> == 1 || width<Array> == N, "the output's elements have the wrong width");
    static constexpr bool can_grow = is_vector<Array>;

    explicit Output(Array &array) : array_(array) {
        if constexpr (can_grow) array.resize(array.capacity());
    }
    std::size_t capacity() const { return std::size(array_) / elements; }
    void resize(std::size_t items) const { trim(array_, items * elements); }

private:
    static constexpr std::size_t elements = N / width<Array>;
    Array &array_;
};

// Calls `search(capacity, &found)`, and once more if vectors had to grow.
template <class Search, class... Outputs> std::size_t search_into(Search search, Outputs... outputs) {
    std::uint64_t found = 0;
    pairsieve_status status = search(std::min({outputs.capacity()...}), &found);
    if (status == PAIRSIEVE_OUTPUT_TOO_SMALL && ((outputs.can_grow || outputs.capacity() >= found) && ...)) {
        // With room to spare, so that a scene which gains a few pairs is not searched twice again.
        (outputs.resize(found + found / 8), ...);
        status = search(std::min({outputs.capacity()...}), &found);
    }
    check(status);
    (outputs.resize(found), ...);
    return found;
}

} // namespace detail

// Each call returns the number of pairs or entries found. A std::vector that it writes ends up as long as the
// result. If its capacity is too small the search runs twice, so reserve it, or keep it between calls.
class Finder {
public:
    // It works on the calling thread.
    Finder() : handle_(detail::get<pairsieve_finder *>(pairsieve_finder_new)) {}

    pairsieve_finder *get() noexcept { return handle_.get(); }
    const char *backend() const { return detail::get<const char *>(pairsieve_finder_backend, handle_.get()); }
    void set_backend(const std::string &name) { detail::check(pairsieve_finder_set_backend(get(), name.c_str())); }
    // 0 is one per core, and 1 is none but the caller's.
    void set_threads(std::uint32_t threads) { detail::check(pairsieve_finder_set_threads(get(), threads)); }

    // An array of std::array<I, 2>, of I[2], or of a, b, a, b, ...
    template <class P> std::size_t pairs_into(const FilterTable &table, const Query &query, P &&pairs) {
        return find_pairs(table, query, pairs);
    }

    // `shifts` takes three std::int32_t for each pair, in the same forms.
    template <class P, class S>
    std::size_t pairs_into(const FilterTable &table, const Query &query, P &&pairs, S &&shifts) {
        return find_pairs(table, query, pairs, shifts);
    }

    // `listing` is PAIRSIEVE_HALF or PAIRSIEVE_FULL.
    template <class O, class E>
    std::size_t rows_into(const FilterTable &table, const Query &query, std::uint32_t listing, O &&offsets,
                          E &&entries) {
        return find_rows(table, query, listing, offsets, entries);
    }

    template <class O, class E, class S>
    std::size_t rows_into(const FilterTable &table, const Query &query, std::uint32_t listing, O &&offsets, E &&entries,
                          S &&shifts) {
        return find_rows(table, query, listing, offsets, entries, shifts);
    }

private:
    template <class P, class... S>
    std::size_t find_pairs(const FilterTable &table, const Query &query, P &pairs, S &...shifts) {
        const pairsieve_query raw = query.for_outputs<detail::Integer<P>>();
        auto search = [&](std::uint64_t capacity, std::uint64_t *found) {
            return pairsieve_finder_pairs_into(get(), table.get(), &raw, std::data(pairs), shifts_in(shifts...),
                                               capacity, found);
        };
        return detail::search_into(search, detail::Output<2, P>(pairs), detail::Output<3, S>(shifts)...);
    }

    template <class O, class E, class... S>
    std::size_t find_rows(const FilterTable &table, const Query &query, std::uint32_t listing, O &offsets, E &entries,
                          S &...shifts) {
        const pairsieve_query raw = query.for_outputs<detail::Element<E>, detail::Element<O>>();
        if constexpr (detail::is_vector<O>) offsets.resize(raw.len - raw.ghosts + 1);
        auto search = [&](std::uint64_t capacity, std::uint64_t *found) {
            return pairsieve_finder_rows_into(get(), table.get(), &raw, listing, std::data(offsets), std::size(offsets),
                                              std::data(entries), shifts_in(shifts...), capacity, found);
        };
        return detail::search_into(search, detail::Output<1, E>(entries), detail::Output<3, S>(shifts)...);
    }

    static std::int32_t *shifts_in() { return nullptr; }
    template <class S> static std::int32_t *shifts_in(S &shifts) {
        static_assert(detail::same_type<detail::Integer<S>, std::int32_t>, "shifts are std::int32_t");
        return reinterpret_cast<std::int32_t *>(std::data(shifts));
    }

    std::unique_ptr<pairsieve_finder, detail::Free> handle_;
};

} // namespace pairsieve

#endif
