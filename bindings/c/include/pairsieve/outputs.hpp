// Part of pairsieve.hpp: what a finder writes.
#ifndef PAIRSIEVE_OUTPUTS_HPP
#define PAIRSIEVE_OUTPUTS_HPP

#include <exception>
#include <functional>

#include "query.hpp"

namespace pairsieve {

namespace detail {

// A caller's array of any type. Its lengths count numbers, not elements.
class Output {
public:
    Output() = default;

    template <class A>
    Output(A &array, std::uint32_t number_type) : type(number_type), width(detail::width<A>), held_(held<A>(array)) {
        static_assert(writable<A>, "an output cannot be const");
        if constexpr (is_vector<A>) {
            vector_ = &array;
            resize_ = [](void *vector, std::size_t len) {
                A &items = *static_cast<A *>(vector);
                const std::size_t size = len / detail::width<A>;
                if (size > items.capacity()) {
                    // The next step of a simulation may find a few more. The old items need no copying.
                    const std::size_t room = items.capacity() ? size + size / 8 : size;
                    items.clear();
                    items.reserve(room);
                }
                items.resize(size);
            };
            look_ = [](void *vector) { return held<A>(*static_cast<A *>(vector)); };
        }
    }

    bool can_grow() const { return vector_ != nullptr; }
    void *data() const { return now().data; }
    std::size_t len() const { return now().len; }
    void resize(std::size_t len) const {
        if (vector_) resize_(vector_, len);
    }
    bool holds(const void *place) const {
        const auto *begin = static_cast<const char *>(data());
        const std::less<const void *> is_below;
        return !is_below(place, begin) && is_below(place, begin + now().bytes);
    }

    std::uint32_t type = 0; // 0: not wanted
    std::size_t width = 1;  // the numbers in one element

private:
    struct Held {
        void *data;
        std::size_t len, bytes;
    };
    template <class A> static Held held(A &array) {
        return {std::data(array), integers(array), std::size(array) * sizeof(Element<A>)};
    }
    Held now() const { return vector_ ? look_(vector_) : held_; }

    Held held_{};
    void *vector_ = nullptr;
    void (*resize_)(void *, std::size_t) = nullptr;
    Held (*look_)(void *) = nullptr;
};

} // namespace detail

// The quantities that a search is to write, each with an array that it borrows. A std::vector ends up as long as the
// result. An item of several numbers is a std::array or a built-in array, or else the array is flat.
class Outputs {
public:
    // Each pair in both directions.
    [[nodiscard]] Outputs full() const { return listing(PAIRSIEVE_FULL); }
    // PAIRSIEVE_HALF, which is the default, or PAIRSIEVE_FULL.
    [[nodiscard]] Outputs listing(std::uint32_t half_or_full) const {
        detail::require(half_or_full == PAIRSIEVE_HALF || half_or_full == PAIRSIEVE_FULL,
                        "`listing` is not PAIRSIEVE_HALF or PAIRSIEVE_FULL");
        Outputs copy = *this;
        copy.listing_ = half_or_full;
        return copy;
    }

    // Groups the entries in rows.
    template <class A> [[nodiscard]] Outputs offsets(A &&array) const {
        Outputs copy = *this;
        copy.offsets_ = integers<1, A>(array);
        return copy;
    }

    // These three have one type.
    template <class A> [[nodiscard]] Outputs pairs(A &&array) const { return with(Pairs, integers<2, A>(array)); }
    template <class A> [[nodiscard]] Outputs i(A &&array) const { return with(I, integers<1, A>(array)); }
    template <class A> [[nodiscard]] Outputs j(A &&array) const { return with(J, integers<1, A>(array)); }

    // Three numbers for each entry, in two dimensions too.
    template <class A> [[nodiscard]] Outputs shifts(A &&array) const {
        static_assert(detail::same_type<detail::Integer<A>, std::int32_t>, "shifts are std::int32_t");
        return with(Shifts, integers<3, A>(array));
    }

    // These two have the type of the points.
    template <class A> [[nodiscard]] Outputs vectors(A &&array) const { return with(Vectors, reals<A>(array)); }
    template <class A> [[nodiscard]] Outputs distances(A &&array) const {
        static_assert(detail::width<A> == 1, "a distance is one number");
        return with(Distances, reals<A>(array));
    }

private:
    friend class Finder;
    enum Quantity { Pairs, I, J, Shifts, Vectors, Distances, Quantities };

    template <std::size_t N, class A> static detail::Output integers(A &array) {
        detail::borrow<A>();
        static_assert(detail::width<A> == 1 || detail::width<A> == N, "the output's elements have the wrong width");
        static_assert(sizeof(detail::Integer<A>) >= 4, "indices have 32 or 64 bits");
        return {array, detail::type_of<detail::Integer<A>>()};
    }

    template <class A> static detail::Output reals(A &array) {
        detail::borrow<A>();
        return {array, detail::real_type_of<detail::Integer<A>>()};
    }

    Outputs with(Quantity quantity, detail::Output array) const {
        Outputs copy = *this;
        copy.arrays_[quantity] = array;
        return copy;
    }

    // Checks what C cannot see, and gives `raw` the types of the indices.
    void fit(const pairsieve_query &query, pairsieve_outputs &raw) const {
        for (const Quantity index : {Pairs, I, J}) {
            const std::uint32_t type = arrays_[index].type;
            detail::require(!type || !raw.index_type || type == raw.index_type,
                            "`pairs`, `i` and `j` must have one type");
            if (type) raw.index_type = type;
        }
        if (!raw.index_type) raw.index_type = offsets_.type;
        raw.offset_type = offsets_.type;
        for (const Quantity measure : {Vectors, Distances})
            detail::require(!arrays_[measure].type || arrays_[measure].type == query.real_type,
                            "`vectors` and `distances` must have the type of the points");
        detail::require(arrays_[Vectors].width == 1 || arrays_[Vectors].width == query.dimensions,
                        "`vectors` must have as many dimensions as the points");
        detail::require(!offsets_.type || offsets_.can_grow() || offsets_.len(), "`offsets` is empty");

        // A vector that grew would leave the query pointing at freed memory.
        for (const void *input :
             {query.points.x,      query.points.y,          query.points.z,       query.lower.x,
              query.lower.y,       query.lower.z,           query.upper.x,        query.upper.y,
              query.upper.z,       query.other_points.x,    query.other_points.y, query.other_points.z,
              query.other_lower.x, query.other_lower.y,     query.other_lower.z,  query.other_upper.x,
              query.other_upper.y, query.other_upper.z,     query.radii.data,     query.types.data,
              query.systems.data,  query.other_systems.data}) {
            const auto holds = [&](const detail::Output &array) { return array.holds(input); };
            if (input && (holds(offsets_) || std::any_of(arrays_.begin(), arrays_.end(), holds)))
                throw Error(PAIRSIEVE_BAD_POINTER, "an output overlaps an array of the query");
        }
    }

    static std::size_t numbers(std::size_t quantity, std::size_t dimensions) {
        return quantity == Pairs ? 2 : quantity == Shifts ? 3 : quantity == Vectors ? dimensions : 1;
    }

    // The entries that fit its arrays as they are, or only those that cannot grow.
    std::uint64_t capacity(std::size_t dimensions, bool counts_vectors) const {
        std::uint64_t least = UINT64_MAX;
        for (std::size_t k = 0; k < Quantities; ++k)
            if (arrays_[k].type && (counts_vectors || !arrays_[k].can_grow()))
                least = std::min<std::uint64_t>(least, arrays_[k].len() / numbers(k, dimensions));
        return least;
    }

    void resize(std::uint64_t entries, std::size_t dimensions) const {
        for (std::size_t k = 0; k < Quantities; ++k) arrays_[k].resize(entries * numbers(k, dimensions));
    }

    void describe(pairsieve_outputs &raw, std::size_t dimensions) const {
        raw.capacity = capacity(dimensions, true);
        raw.offsets_capacity = offsets_.len();
        raw.offsets = offsets_.data();
        raw.pairs = arrays_[Pairs].data();
        raw.i = arrays_[I].data();
        raw.j = arrays_[J].data();
        raw.shifts = static_cast<std::int32_t *>(arrays_[Shifts].data());
        raw.vectors = arrays_[Vectors].data();
        raw.distances = arrays_[Distances].data();
    }

    std::size_t find(pairsieve_finder *finder, const pairsieve_table *table, const pairsieve_query &query) const {
        struct Context {
            const Outputs &outputs;
            std::size_t dimensions;
            std::exception_ptr thrown;
        } context{*this, query.dimensions, nullptr};
        pairsieve_outputs raw{};
        raw.size = sizeof raw;
        raw.listing = listing_;
        fit(query, raw);
        offsets_.resize(query.len - query.ghosts + 1);
        if (const std::uint64_t fixed = capacity(query.dimensions, false); fixed != UINT64_MAX) {
            // That bound keeps the search from storing pairs which would not fit.
            resize(fixed, query.dimensions);
            describe(raw, query.dimensions);
        } else {
            raw.context = &context;
            raw.allocate = [](pairsieve_outputs *asked, std::uint64_t entries) -> pairsieve_status {
                Context &own = *static_cast<Context *>(asked->context);
                try {
                    own.outputs.resize(entries, own.dimensions);
                } catch (...) {
                    own.thrown = std::current_exception();
                    return PAIRSIEVE_UNAVAILABLE;
                }
                own.outputs.describe(*asked, own.dimensions);
                return PAIRSIEVE_OK;
            };
        }
        std::uint64_t found = 0;
        const pairsieve_status status = pairsieve_finder_find(finder, table, &query, &raw, &found);
        if (context.thrown) std::rethrow_exception(context.thrown);
        detail::check(status);
        resize(found, query.dimensions);
        return found;
    }

    std::uint32_t listing_ = PAIRSIEVE_HALF;
    detail::Output offsets_;
    std::array<detail::Output, Quantities> arrays_;
};

} // namespace pairsieve

#endif
