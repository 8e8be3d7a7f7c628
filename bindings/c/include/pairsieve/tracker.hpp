// Part of pairsieve.hpp: following boxes from step to step.
#ifndef PAIRSIEVE_TRACKER_HPP
#define PAIRSIEVE_TRACKER_HPP

#include <exception>
#include <optional>

#include "query.hpp"

namespace pairsieve {

using Pair = std::array<std::uint32_t, 2>;
// A query with a mask finds only shapes whose category shares a bit with it.
using Mask = std::optional<std::uint64_t>;

// Apply `ended` before `began`. The pairs are the tracker's, and live until its next step.
struct Events {
    span<const Pair> began;
    span<const Pair> ended;
};

namespace detail {

// Carries a visitor through C, and its exception around it.
template <class T, class Visit> struct Visitor {
    Visit &visit;
    std::exception_ptr thrown;

    static std::int32_t on_overlap(void *self, std::uint32_t shape) {
        return static_cast<Visitor *>(self)->call(true, false, shape);
    }
    static double on_ray(void *self, std::uint32_t shape, double entry) {
        static_assert(!std::is_same_v<std::invoke_result_t<Visit &, std::uint32_t, T>, bool>,
                      "a ray's visitor returns how far the ray still goes, or less than 0 to stop");
        return static_cast<Visitor *>(self)->call(1.0, -1.0, shape, static_cast<T>(entry));
    }

    template <class Answer, class... Hit> Answer call(Answer go_on, Answer stop, Hit... hit) noexcept {
        try {
            if constexpr (std::is_void_v<decltype(visit(hit...))>) return visit(hit...), go_on;
            else return static_cast<Answer>(visit(hit...));
        } catch (...) {
            thrown = std::current_exception();
            return stop;
        }
    }

    void finish(pairsieve_status status) const {
        if (thrown) std::rethrow_exception(thrown);
        check(status);
    }
};

// Calls `write(capacity, &found)`, and again if the outputs are vectors and were too short.
template <class Write, class... Arrays> std::size_t fill(Write write, Arrays &...outputs) {
    std::uint64_t found = 0;
    pairsieve_status status = write(std::min({std::size(outputs)...}), &found);
    if (status == PAIRSIEVE_OUTPUT_TOO_SMALL && (is_vector<Arrays> && ...)) {
        (grow(outputs, found), ...);
        status = write(found, &found);
    }
    check(status);
    (trim(outputs, found), ...);
    return found;
}

} // namespace detail

// T is float or double, and D is 2 or 3. An array of points holds std::array<T, D> or T[D], and one of pairs or hits
// holds Pair or std::uint32_t[2]. Many threads may call the const methods at once.
template <class T, std::size_t D> class Tracker {
public:
    using Point = std::array<T, D>;

    Tracker()
        : handle_(detail::get<pairsieve_tracker *>(pairsieve_tracker_new, detail::real_type_of<T>(),
                                                   static_cast<std::uint32_t>(detail::dimensions_of<Point>()))) {}

    const pairsieve_tracker *get() const noexcept { return handle_.get(); }
    pairsieve_tracker *get() noexcept { return handle_.get(); }
    const char *backend() const { return detail::get<const char *>(pairsieve_tracker_backend, get()); }
    void set_backend(const std::string &name) { detail::check(pairsieve_tracker_set_backend(get(), name.c_str())); }
    // 0 is one per core, and 1 is none but the caller's.
    void set_threads(std::uint32_t threads) { detail::check(pairsieve_tracker_set_threads(get(), threads)); }
    // `loop(count, task)` calls `task()` `count` times, on up to `threads` threads, and waits for them all.
    template <class Loop> void set_parallel_for(Loop loop, std::uint32_t threads) {
        loop_ = detail::lend_loop(pairsieve_tracker_set_parallel_for, get(), std::move(loop), threads);
    }
    void set_max_pairs(std::uint64_t limit) { detail::check(pairsieve_tracker_set_max_pairs(get(), limit)); }

    template <class L, class U> Events update(const FilterTable &table, const L &lower, const U &upper) {
        return events(detail::get<pairsieve_events>(pairsieve_tracker_update, get(), table.get(), std::data(lower),
                                                    std::data(upper), count("upper", lower, upper)));
    }
    // It reads only the boxes of `moved`, an array of std::uint32_t, and of new shapes.
    template <class L, class U, class M>
    Events update_moved(const FilterTable &table, const L &lower, const U &upper, const M &moved) {
        return events(detail::get<pairsieve_events>(pairsieve_tracker_update_moved, get(), table.get(),
                                                    std::data(lower), std::data(upper), count("upper", lower, upper),
                                                    std::data(moved), std::size(moved)));
    }

    std::size_t pair_count() const { return detail::get<std::uint64_t>(pairsieve_tracker_pair_count, get()); }
    template <class P> std::size_t pairs_into(P &&pairs) {
        detail::grow(pairs, pair_count());
        const auto write = [&](std::uint64_t capacity, std::uint64_t *found) {
            return pairsieve_tracker_pairs_into(get(), indices(pairs), capacity, found);
        };
        return detail::fill(write, pairs);
    }

    // `visit(shape)` returns nothing, or false to stop.
    template <class Visit>
    void overlap(const Point &lower, const Point &upper, Visit &&visit, Mask mask = std::nullopt) const {
        detail::Visitor<T, Visit> visitor{visit, nullptr};
        visitor.finish(
            pairsieve_tracker_overlap(get(), lower.data(), upper.data(), bits(mask), visitor.on_overlap, &visitor));
    }
    // `visit(shape, entry)` returns nothing, or up to where the ray still counts, or less than 0 to stop.
    template <class Visit>
    void raycast(const Point &origin, const Point &end, Visit &&visit, Mask mask = std::nullopt) const {
        detail::Visitor<T, Visit> visitor{visit, nullptr};
        visitor.finish(
            pairsieve_tracker_raycast(get(), origin.data(), end.data(), bits(mask), visitor.on_ray, &visitor));
    }
    template <class Visit>
    void sweep(const Point &lower, const Point &upper, const Point &path, Visit &&visit,
               Mask mask = std::nullopt) const {
        detail::Visitor<T, Visit> visitor{visit, nullptr};
        visitor.finish(pairsieve_tracker_sweep(get(), lower.data(), upper.data(), path.data(), bits(mask),
                                               visitor.on_ray, &visitor));
    }

    // A batch writes [query, shape] for each hit, and returns their number.
    template <class L, class U, class H>
    std::size_t overlaps_into(const L &lower, const U &upper, H &&hits, Mask mask = std::nullopt) const {
        const std::size_t len = count("upper", lower, upper);
        use_capacity(hits);
        const auto write = [&](std::uint64_t capacity, std::uint64_t *found) {
            return pairsieve_tracker_overlaps_into(get(), std::data(lower), std::data(upper), len, bits(mask),
                                                   indices(hits), capacity, found);
        };
        return detail::fill(write, hits);
    }
    template <class O, class E, class H, class S>
    std::size_t raycast_into(const O &origins, const E &ends, H &&hits, S &&entries, Mask mask = std::nullopt) const {
        static_assert(std::is_same_v<detail::Element<S>, T>, "entries must have the tracker's type");
        const std::size_t len = count("ends", origins, ends);
        use_capacity(hits);
        use_capacity(entries);
        const auto write = [&](std::uint64_t capacity, std::uint64_t *found) {
            return pairsieve_tracker_raycast_into(get(), std::data(origins), std::data(ends), len, bits(mask),
                                                  indices(hits), std::data(entries), capacity, found);
        };
        return detail::fill(write, hits, entries);
    }

private:
    template <class A>
    static constexpr bool holds_points = std::is_same_v<const detail::Integer<A>, const T> && (detail::width<A> == D);

    template <class A, class B> static std::size_t count(const char *name, const A &first, const B &second) {
        static_assert(holds_points<const A> && holds_points<const B>, "points are std::array<T, D> or T[D]");
        detail::check_len(name, std::size(second), std::size(first));
        return std::size(first);
    }

    template <class A> static std::uint32_t *indices(A &pairs) {
        static_assert(std::is_same_v<detail::Integer<A>, std::uint32_t> && detail::width<A> == 2,
                      "pairs are pairsieve::Pair or std::uint32_t[2]");
        return reinterpret_cast<std::uint32_t *>(std::data(pairs));
    }

    // So that a reused vector seldom makes a batch run twice. The bound keeps a small batch from zeroing a large one.
    template <class A> static void use_capacity(A &array) {
        if constexpr (detail::is_vector<A>) array.resize(std::min(array.capacity(), 2 * array.size() + 1024));
    }

    static const std::uint64_t *bits(const Mask &mask) { return mask ? &*mask : nullptr; }

    static Events events(const pairsieve_events &raw) {
        return {{reinterpret_cast<const Pair *>(raw.began), raw.began_len},
                {reinterpret_cast<const Pair *>(raw.ended), raw.ended_len}};
    }

    std::shared_ptr<void> loop_;
    std::unique_ptr<pairsieve_tracker, detail::Free> handle_;
};

} // namespace pairsieve

#endif
