// pairsieve for C++17: owning handles, typed lists and exceptions over pairsieve.h, whose rules hold.
// The manual is docs/c.md.
//
// An array is anything with std::data and std::size: a std::vector, a std::span, a built-in array or
// a pairsieve::span. Builders and lists borrow their arrays.
#ifndef PAIRSIEVE_HPP
#define PAIRSIEVE_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "pairsieve.h"

namespace pairsieve {

using Shape = pairsieve_shape;
using Change = pairsieve_change;
using DroppedKinds = pairsieve_dropped_kinds;

class Error : public std::runtime_error {
public:
    Error(pairsieve_status status, const std::string &message) : runtime_error(message), status_(status) {}
    pairsieve_status status() const noexcept { return status_; }

private:
    pairsieve_status status_;
};

// A pointer and a length, for code that has no std::span.
template <class T> class span {
public:
    constexpr span(T *data, std::size_t size) noexcept : data_(data), size_(size) {}
    constexpr T *data() const noexcept { return data_; }
    constexpr std::size_t size() const noexcept { return size_; }
    constexpr T *begin() const noexcept { return data_; }
    constexpr T *end() const noexcept { return data_ + size_; }
    constexpr T &operator[](std::size_t index) const noexcept { return data_[index]; }

private:
    T *data_;
    std::size_t size_;
};

namespace detail {

inline void check(pairsieve_status status) {
    if (status != PAIRSIEVE_OK) throw Error(status, pairsieve_last_error());
}

// Calls a C function, and returns what it writes through its last argument.
template <class Result, class Function, class... Arguments> Result get(Function function, Arguments... arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

inline void check_len(const char *name, std::size_t len, std::size_t expected) {
    if (len == expected) return;
    throw Error(PAIRSIEVE_BAD_ARGUMENT, std::string(name) + " has length " + std::to_string(len) +
                                            ", but should have " + std::to_string(expected));
}

template <class T> constexpr std::uint32_t type_of() {
    if constexpr (std::is_enum_v<T>) {
        return type_of<std::underlying_type_t<T>>();
    } else {
        static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "the array must hold integers");
        constexpr bool is_signed = std::is_signed_v<T>;
        switch (sizeof(T)) {
        case 1: return is_signed ? PAIRSIEVE_I8 : PAIRSIEVE_U8;
        case 2: return is_signed ? PAIRSIEVE_I16 : PAIRSIEVE_U16;
        case 4: return is_signed ? PAIRSIEVE_I32 : PAIRSIEVE_U32;
        default: return is_signed ? PAIRSIEVE_I64 : PAIRSIEVE_U64;
        }
    }
}

// What an array holds, and the integer that this is made of: both const if the array is.
template <class Array> using Element = std::remove_pointer_t<decltype(std::data(std::declval<Array &>()))>;
template <class T> struct Flat { using type = std::remove_extent_t<T>; };
template <class T, std::size_t N> struct Flat<std::array<T, N>> { using type = T; };
template <class T, std::size_t N> struct Flat<const std::array<T, N>> { using type = const T; };
template <class Array> using Integer = typename Flat<Element<Array>>::type;

template <class Array> constexpr std::size_t width = sizeof(Element<Array>) / (sizeof(Integer<Array>));
template <class Array> std::size_t integers(const Array &array) { return std::size(array) * width<Array>; }

template <class A, class B> constexpr bool same_type = type_of<A>() == type_of<B>();
template <class... Arrays> constexpr bool writable = (!std::is_const_v<Element<Arrays>> && ...);

template <class T> constexpr bool is_vector = false;
template <class T, class Allocator> constexpr bool is_vector<std::vector<T, Allocator>> = true;

// A temporary vector would be gone before the list or builder that borrows it is used.
template <class... Arrays> constexpr void borrow() {
    static_assert((!is_vector<std::remove_const_t<Arrays>> && ...), "a temporary vector cannot be borrowed");
}

// An output that is a vector grows before a call and is trimmed after it. Other arrays stay as they are.
template <class Array> void grow(Array &array, std::size_t size) {
    if constexpr (is_vector<Array>) array.resize(std::max(array.size(), size));
}
template <class Array> void trim(Array &array, std::size_t size) {
    if constexpr (is_vector<Array>) array.resize(size);
}

struct Free {
    void operator()(pairsieve_table *table) const noexcept { pairsieve_table_free(table); }
    void operator()(pairsieve_sieve *sieve) const noexcept { pairsieve_sieve_free(sieve); }
};

inline std::vector<std::string> names(const char *(*name_of)(std::uint32_t)) {
    std::vector<std::string> all;
    while (const char *name = name_of(static_cast<std::uint32_t>(all.size()))) all.emplace_back(name);
    return all;
}

} // namespace detail

inline std::vector<std::string> engines() { return detail::names(pairsieve_engine_name); }
// Those that this CPU runs.
inline std::vector<std::string> backends() { return detail::names(pairsieve_backend_name); }

// ---- Tables ----

// Integers of any type, packed or as a member of each struct in an array.
struct Column {
    template <class Array, class T = detail::Integer<const Array>>
    Column(const Array &values) : raw{std::data(values), detail::type_of<T>(), 0}, len(detail::integers(values)) {}

    template <class Array, class T, class Struct>
    Column(const Array &structs, T Struct::*member)
        : raw{std::size(structs) ? &(std::data(structs)->*member) : nullptr, detail::type_of<T>(),
              sizeof(*std::data(structs))},
          len(std::size(structs)) {}

    template <class T, class Allocator> Column(std::vector<T, Allocator> &&temporary) = delete;

    pairsieve_column raw;
    std::size_t len;
};

struct Verdict {
    bool keep;
    std::uint32_t line; // PAIRSIEVE_LINE_*
};

class FilterTable {
public:
    class Builder;
    static Builder builder();

    explicit FilterTable(const pairsieve_columns &columns)
        : handle_(detail::get<pairsieve_table *>(pairsieve_table_new, &columns)) {}
    FilterTable(const FilterTable &other)
        : handle_(detail::get<pairsieve_table *>(pairsieve_table_clone, other.get())) {}
    FilterTable(FilterTable &&) noexcept = default;
    FilterTable &operator=(FilterTable other) noexcept {
        handle_ = std::move(other.handle_);
        return *this;
    }

    const pairsieve_table *get() const noexcept { return handle_.get(); }
    pairsieve_table *get() noexcept { return handle_.get(); }

    std::size_t size() const { return detail::get<std::uint64_t>(pairsieve_table_len, get()); }
    Shape default_shape() const { return detail::get<Shape>(pairsieve_table_default_shape, get()); }
    Shape shape(std::int64_t index) const { return detail::get<Shape>(pairsieve_table_shape, get(), index); }
    bool is_excluded(std::int64_t a, std::int64_t b) const {
        return detail::get<std::uint8_t>(pairsieve_table_is_excluded, get(), a, b) != 0;
    }
    Verdict judge_pair(std::int64_t a, std::int64_t b) const {
        std::uint8_t keep = 0;
        auto line = detail::get<std::uint32_t>(pairsieve_table_judge_pair, get(), a, b, &keep);
        return {keep != 0, line};
    }

    void set(std::int64_t index, std::uint64_t category, std::uint64_t mask, std::int64_t group) {
        detail::check(pairsieve_table_set(get(), index, category, mask, group));
    }
    void set_shape(std::int64_t index, const Shape &shape) {
        detail::check(pairsieve_table_set_shape(get(), index, &shape));
    }
    std::int64_t insert(const Shape &shape) { return detail::get<std::int64_t>(pairsieve_table_insert, get(), &shape); }
    void remove(std::int64_t index) { detail::check(pairsieve_table_remove(get(), index)); }
    void exclude(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_exclude(get(), a, b)); }
    void unexclude(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_unexclude(get(), a, b)); }

private:
    std::unique_ptr<pairsieve_table, detail::Free> handle_;
};

// A field that no column gives has the engine's default.
class FilterTable::Builder {
public:
    Builder &engine(std::string name) {
        engine_ = std::move(name);
        return *this;
    }
    // Shapes and layers count from 1, here and in the table's own calls.
    Builder &one_based() {
        columns_.base = 1;
        return *this;
    }
    Builder &categories(Column values) { return field("category", columns_.category, values); }
    Builder &masks(Column values) { return field("mask", columns_.mask, values); }
    Builder &groups(Column values) { return field("group", columns_.group, values); }
    Builder &worlds(Column values) { return field("world", columns_.world, values); }
    Builder &bodies(Column values) { return field("body", columns_.body, values); }
    Builder &statics(Column values) { return field("static", columns_.is_static, values); }
    Builder &modes(Column values) { return field("mode", columns_.mode, values); }
    Builder &layers(Column values) { return field("layer", columns_.layer, values); }
    Builder &layer_matrix(std::size_t layers, Column flags) {
        detail::check_len("the layer matrix", flags.len, layers * layers);
        columns_.layer_matrix = flags.raw;
        columns_.layers = layers;
        return *this;
    }
    Builder &exclusions(Column pairs) {
        detail::check_len("the array of exclusions", pairs.len, pairs.len + pairs.len % 2);
        columns_.exclusions = pairs.raw;
        columns_.exclusions_len = pairs.len / 2;
        return *this;
    }

    FilterTable build() const {
        pairsieve_columns columns = columns_;
        columns.size = sizeof columns;
        columns.engine = engine_.empty() ? nullptr : engine_.c_str();
        return FilterTable(columns);
    }

private:
    Builder &field(const char *name, pairsieve_column &slot, Column values) {
        if (has_len_) detail::check_len(name, values.len, columns_.len);
        has_len_ = true;
        columns_.len = values.len;
        slot = values.raw;
        return *this;
    }

    pairsieve_columns columns_{};
    std::string engine_;
    bool has_len_ = false;
};

inline FilterTable::Builder FilterTable::builder() { return {}; }

// ---- Pair lists ----

// What the functions below return. Bound is the type of the offsets or counts that filtering gives.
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
        static_assert(Layout >= PAIRSIEVE_OFFSETS, "only a neighbour list has flags in its entries");
        Pairs copy = *this;
        copy.raw.index_mask = mask;
        return copy;
    }

    pairsieve_pairs raw{};
};

// An array of std::array<I, 2>, of I[2], or of a, b, a, b, ... A sieve also takes it unwrapped.
template <class A> auto interleaved(A &&pairs) {
    detail::borrow<A>();
    static_assert(detail::width<A> <= 2, "a pair is two integers");
    std::size_t len = detail::integers(pairs);
    detail::check_len("the array of pairs", len, len + len % 2);
    return Pairs<PAIRSIEVE_INTERLEAVED, detail::writable<A>, detail::Integer<A>>(std::data(pairs), len / 2);
}

template <class A, class B> auto split(A &&first, B &&second) {
    detail::borrow<A, B>();
    static_assert(detail::same_type<detail::Element<A>, detail::Element<B>>, "the arrays must hold one type");
    detail::check_len("the second array of the pairs", std::size(second), std::size(first));
    Pairs<PAIRSIEVE_SPLIT, detail::writable<A, B>, detail::Element<A>> list(std::data(second), std::size(second));
    list.raw.first = std::data(first);
    return list;
}

template <class A> auto one_to_many(std::int64_t shape, A &&candidates) {
    detail::borrow<A>();
    Pairs<PAIRSIEVE_ONE_TO_MANY, detail::writable<A>, detail::Element<A>> list(std::data(candidates),
                                                                               std::size(candidates));
    list.raw.shape = shape;
    return list;
}

// Compressed rows: shape i has the entries from offsets[i] up to offsets[i + 1].
template <class O, class E> auto from_offsets(O &&offsets, E &&entries) {
    detail::borrow<O, E>();
    Pairs<PAIRSIEVE_OFFSETS, detail::writable<O, E>, detail::Element<E>, detail::Element<O>> list(std::data(entries),
                                                                                                  std::size(entries));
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
    Pairs<PAIRSIEVE_PADDED, detail::writable<C, E>, detail::Element<E>> list(std::data(entries), std::size(entries));
    list.raw.offset_type = detail::type_of<detail::Element<S>>();
    list.raw.offsets = std::data(starts);
    list.raw.counts = std::data(counts);
    list.raw.rows = std::size(counts);
    return list;
}

// LAMMPS's ilist, numneigh and firstneigh: each shape i in ids has counts[i] entries at rows[i].
template <class I, class C, class R> auto from_pointers(I &&ids, C &&counts, R &&rows) {
    detail::borrow<I, C, R>();
    using Index = std::remove_pointer_t<detail::Element<R>>;
    static_assert(detail::same_type<detail::Element<I>, Index> && detail::same_type<detail::Element<C>, Index>,
                  "ids, counts and entries must have one type");
    detail::check_len("the row pointers", std::size(rows), std::size(counts));
    Pairs<PAIRSIEVE_POINTERS, detail::writable<C> && !std::is_const_v<Index>, Index> list(nullptr, std::size(ids));
    list.raw.ids = std::data(ids);
    list.raw.counts = std::data(counts);
    list.raw.pointers = std::data(rows);
    list.raw.rows = std::size(counts);
    return list;
}

// ---- Filtering ----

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
    // 0 is one a core, and 1 is none but the caller's.
    void set_threads(std::uint32_t threads) { detail::check(pairsieve_sieve_set_threads(get(), threads)); }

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
    std::size_t filter_split_into(const FilterTable &table, const Pairs<PAIRSIEVE_SPLIT, W, I> &list, A &&first,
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
        static_assert(List::layout >= PAIRSIEVE_OFFSETS, "use filter_into or filter_split_into");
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
        if (List::layout < PAIRSIEVE_OFFSETS) return (list.raw.len + 63) / 64;
        std::uint64_t needed = 0;
        pairsieve_status status = pairsieve_mask_into(get(), table.get(), &list.raw, nullptr, 0, &needed);
        if (status != PAIRSIEVE_OUTPUT_TOO_SMALL) detail::check(status);
        return needed;
    }

    template <class A> static constexpr std::size_t item_size() {
        static_assert(std::is_trivially_copyable_v<detail::Element<A>>, "items are moved as bytes");
        return sizeof(detail::Element<A>);
    }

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
