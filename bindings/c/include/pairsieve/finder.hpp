// Part of pairsieve.hpp: finding pairs.
#ifndef PAIRSIEVE_FINDER_HPP
#define PAIRSIEVE_FINDER_HPP

#include "outputs.hpp"

namespace pairsieve {

// Each search returns the number of entries found. Without a table, it keeps every pair.
class Finder {
public:
    // It works on the calling thread.
    Finder() : handle_(detail::get<pairsieve_finder *>(pairsieve_finder_new)) {}

    pairsieve_finder *get() noexcept { return handle_.get(); }
    const char *backend() const { return detail::get<const char *>(pairsieve_finder_backend, handle_.get()); }
    void set_backend(const std::string &name) { detail::check(pairsieve_finder_set_backend(get(), name.c_str())); }
    // 0 is one per core, and 1 is none but the caller's.
    void set_threads(std::uint32_t threads) { detail::check(pairsieve_finder_set_threads(get(), threads)); }
    // `loop(count, task)` calls `task()` `count` times, on up to `threads` threads, and waits for them all.
    template <class Loop> void set_parallel_for(Loop loop, std::uint32_t threads) {
        loop_ = detail::lend_loop(pairsieve_finder_set_parallel_for, get(), std::move(loop), threads);
    }
    // Gives back its scratch space.
    void release_memory() { detail::check(pairsieve_finder_release_memory(get())); }

    std::size_t find(const Query &query, const Outputs &outputs) { return outputs.find(get(), nullptr, query.to_c()); }
    std::size_t find(const FilterTable &table, const Query &query, const Outputs &outputs) {
        return outputs.find(get(), handle_of(table), query.to_c());
    }

    // It stores no pair. `listing` is PAIRSIEVE_HALF or PAIRSIEVE_FULL.
    std::size_t count(const Query &query, std::uint32_t listing = PAIRSIEVE_HALF) {
        return count_in(nullptr, query.to_c(), listing);
    }
    std::size_t count(const FilterTable &table, const Query &query, std::uint32_t listing = PAIRSIEVE_HALF) {
        return count_in(handle_of(table), query.to_c(), listing);
    }

    // The rest are short forms of `find`.

    template <class P> std::size_t pairs_into(const Query &query, P &&pairs) {
        return find(query, Outputs().pairs(pairs));
    }
    template <class P> std::size_t pairs_into(const FilterTable &table, const Query &query, P &&pairs) {
        return find(table, query, Outputs().pairs(pairs));
    }

    template <class P, class S> std::size_t pairs_into(const Query &query, P &&pairs, S &&shifts) {
        return find(query, Outputs().pairs(pairs).shifts(shifts));
    }
    template <class P, class S>
    std::size_t pairs_into(const FilterTable &table, const Query &query, P &&pairs, S &&shifts) {
        return find(table, query, Outputs().pairs(pairs).shifts(shifts));
    }

    template <class O, class E>
    std::size_t rows_into(const Query &query, std::uint32_t listing, O &&offsets, E &&entries) {
        return find(query, Outputs().listing(listing).offsets(offsets).j(entries));
    }
    template <class O, class E>
    std::size_t rows_into(const FilterTable &table, const Query &query, std::uint32_t listing, O &&offsets,
                          E &&entries) {
        return find(table, query, Outputs().listing(listing).offsets(offsets).j(entries));
    }

    template <class O, class E, class S>
    std::size_t rows_into(const Query &query, std::uint32_t listing, O &&offsets, E &&entries, S &&shifts) {
        return find(query, Outputs().listing(listing).offsets(offsets).j(entries).shifts(shifts));
    }
    template <class O, class E, class S>
    std::size_t rows_into(const FilterTable &table, const Query &query, std::uint32_t listing, O &&offsets, E &&entries,
                          S &&shifts) {
        return find(table, query, Outputs().listing(listing).offsets(offsets).j(entries).shifts(shifts));
    }

private:
    // C would take a table that was moved from for none.
    static const pairsieve_table *handle_of(const FilterTable &table) {
        if (!table.get()) throw Error(PAIRSIEVE_BAD_POINTER, "`table` is null");
        return table.get();
    }

    std::size_t count_in(const pairsieve_table *table, const pairsieve_query &query, std::uint32_t listing) {
        return detail::get<std::uint64_t>(pairsieve_finder_count, get(), table, &query, listing);
    }

    std::shared_ptr<void> loop_;
    std::unique_ptr<pairsieve_finder, detail::Free> handle_;
};

} // namespace pairsieve

#endif
