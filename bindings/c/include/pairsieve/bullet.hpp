// A broad phase for Bullet 3, in place of btDbvtBroadphase. The manual is docs/bullet.md.
//
// It calls pairsieve.h and keeps its arrays in Bullet's own, so it throws nothing.
#ifndef PAIRSIEVE_BULLET_HPP
#define PAIRSIEVE_BULLET_HPP

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <mutex>

#include "../pairsieve.h"
#include "bullet_cache.hpp"

namespace pairsieve {

class BulletBroadphase : public btBroadphaseInterface {
public:
    BulletBroadphase() { open(); }
    BulletBroadphase(const BulletBroadphase &) = delete;
    BulletBroadphase &operator=(const BulletBroadphase &) = delete;
    ~BulletBroadphase() override { close(); }

    // Why the library last refused a call, or null. Bullet's interface has no way to say so.
    const char *error() const noexcept { return error_[0] ? error_ : nullptr; }

    btBroadphaseProxy *createProxy(const btVector3 &lower, const btVector3 &upper, int, void *client, int group,
                                   int mask, btDispatcher *dispatcher) override {
        Proxy &proxy = take_proxy();
        proxy.m_clientObject = client;
        proxy.m_collisionFilterGroup = proxy.group = group;
        proxy.m_collisionFilterMask = proxy.mask = mask;
        proxy.m_uniqueId = static_cast<int>(++last_id_);
        BulletBroadphase::setAabb(&proxy, lower, upper, dispatcher);
        return &proxy;
    }

    void destroyProxy(btBroadphaseProxy *handle, btDispatcher *dispatcher) override {
        if (!handle) return;
        Proxy &proxy = *static_cast<Proxy *>(handle);
        remove(proxy);
        cache_.removeOverlappingPairsContainingProxy(&proxy, dispatcher);
        spare_.push_back(&proxy);
    }

    void setAabb(btBroadphaseProxy *handle, const btVector3 &lower, const btVector3 &upper, btDispatcher *) override {
        Proxy &proxy = *static_cast<Proxy *>(handle);
        proxy.m_aabbMin = lower;
        proxy.m_aabbMax = upper;
        if (proxy.slot >= 0 && lower_[proxy.slot] == point(lower) && upper_[proxy.slot] == point(upper)) return;
        move(proxy);
        // btKinematicCharacterController reads its ghost's pairs straight after this call.
        if (cache_.is_ghost(proxy) && catch_up()) cache_.add_overlaps(proxy);
    }

    void getAabb(btBroadphaseProxy *proxy, btVector3 &lower, btVector3 &upper) const override {
        lower = proxy->m_aabbMin;
        upper = proxy->m_aabbMax;
    }

    void calculateOverlappingPairs(btDispatcher *dispatcher) override {
        read_filters();
        catch_up();
        cache_.settle(dispatcher);
    }

    // `lower` and `upper` are those of a swept shape, about its origin.
    void rayTest(const btVector3 &from, const btVector3 &to, btBroadphaseRayCallback &callback,
                 const btVector3 &lower = btVector3(0, 0, 0), const btVector3 &upper = btVector3(0, 0, 0)) override {
        const Point start[] = {point(from + lower), point(from + upper)}, path = point(to - from);
        Hits hits(*this);
        if (catch_up())
            check_query(pairsieve_tracker_sweep(tracker_, &start[0], &start[1], &path, nullptr, Hits::on_ray, &hits));
        std::sort(hits.begin(), hits.end(),
                  [](const Hit &a, const Hit &b) { return a.entry != b.entry ? a.entry < b.entry : a.id < b.id; });
        const btScalar length = callback.m_lambda_max;
        for (const Hit &hit : hits) {
            if (callback.m_lambda_max < length && hit.entry * length > callback.m_lambda_max) break;
            // Bullet's tree ignores the answer, so a callback may give any.
            if (hit.is_current()) callback.process(hit.proxy);
        }
    }

    void aabbTest(const btVector3 &lower, const btVector3 &upper, btBroadphaseAabbCallback &callback) override {
        const Point box[] = {point(lower), point(upper)};
        Hits hits(*this);
        if (catch_up())
            check_query(pairsieve_tracker_overlap(tracker_, &box[0], &box[1], nullptr, Hits::on_overlap, &hits));
        for (const Hit &hit : hits)
            if (hit.is_current()) callback.process(hit.proxy);
    }

    btOverlappingPairCache *getOverlappingPairCache() override { return &cache_; }
    const btOverlappingPairCache *getOverlappingPairCache() const override { return &cache_; }

    void getBroadphaseAabb(btVector3 &lower, btVector3 &upper) const override {
        lower = upper = btVector3(0, 0, 0);
        bool is_first = true;
        for (int slot = 0; slot < proxies_.size(); ++slot) {
            const Proxy *proxy = proxies_[slot];
            if (!proxy) continue;
            if (is_first) lower = proxy->m_aabbMin, upper = proxy->m_aabbMax;
            is_first = false;
            lower.setMin(proxy->m_aabbMin);
            upper.setMax(proxy->m_aabbMax);
        }
    }

    // Once it has no proxy, this makes it as new, so that a second run repeats the first.
    void resetPool(btDispatcher *dispatcher) override {
        if (spare_.size() < blocks_.size() * block_len) return;
        cache_.settle(dispatcher);
        close();
        open();
    }

    void printStats() override {
        std::printf("pairsieve: %d proxies, %d pairs\n", blocks_.size() * block_len - spare_.size(),
                    cache_.getNumOverlappingPairs());
    }

private:
    using Proxy = detail::BulletProxy;
    using Point = std::array<btScalar, 3>;

    // Proxies lie side by side, as every step reads them all. They keep their memory until `close`.
    static constexpr int block_len = 256;
    struct Block {
        BT_DECLARE_ALIGNED_ALLOCATOR()
        Proxy proxies[block_len];
    };

    struct Hit {
        Proxy *proxy;
        int id;
        btScalar entry;

        bool is_current() const { return proxy->slot >= 0 && proxy->m_uniqueId == id; }
    };

    // A query ends before Bullet's callback starts, so that one may move, add or remove objects, ask again or throw.
    struct Hits {
        explicit Hits(const BulletBroadphase &owner) : proxies(owner.proxies_) {
            list.initializeFromBuffer(buffer, 0, sizeof buffer / sizeof *buffer);
        }
        Hit *begin() { return list.size() ? &list[0] : nullptr; }
        Hit *end() { return begin() + list.size(); }

        static double on_ray(void *context, std::uint32_t slot, double entry) {
            Hits &hits = *static_cast<Hits *>(context);
            Proxy *proxy = hits.proxies[static_cast<int>(slot)];
            hits.list.push_back({proxy, proxy->m_uniqueId, static_cast<btScalar>(entry)});
            return 1;
        }
        static std::int32_t on_overlap(void *context, std::uint32_t slot) { return on_ray(context, slot, 0) > 0; }

        const btAlignedObjectArray<Proxy *> &proxies;
        Hit buffer[128];
        btAlignedObjectArray<Hit> list;
    };

    static Point point(const btVector3 &vector) { return {vector.x(), vector.y(), vector.z()}; }
    template <class T> static const T *data(const btAlignedObjectArray<T> &array) {
        return array.size() ? &array[0] : nullptr;
    }

    void open() {
        pairsieve_columns columns{};
        columns.size = sizeof columns;
        columns.engine = "bullet";
        check(pairsieve_table_new(&columns, &table_));
        check(pairsieve_table_default_shape(table_, &default_shape_));
        check(pairsieve_tracker_new(sizeof(btScalar) == sizeof(float) ? PAIRSIEVE_F32 : PAIRSIEVE_F64, 3, &tracker_));
    }

    void close() {
        pairsieve_tracker_free(tracker_);
        pairsieve_table_free(table_);
        for (int k = 0; k < blocks_.size(); ++k) delete blocks_[k];
        blocks_.clear(), spare_.clear(), proxies_.clear(), lower_.clear(), upper_.clear(), moved_.clear();
        last_id_ = 0;
    }

    bool check(pairsieve_status status) {
        if (status != PAIRSIEVE_OK) std::snprintf(error_, sizeof error_, "%s", pairsieve_last_error());
        return status == PAIRSIEVE_OK;
    }

    void check_query(pairsieve_status status) {
        if (status == PAIRSIEVE_OK) return;
        const std::lock_guard<std::mutex> lock(mutex_);
        check(status);
    }

    Proxy &take_proxy() {
        if (spare_.size() == 0) {
            blocks_.push_back(new Block);
            for (int k = block_len - 1; k >= 0; --k) spare_.push_back(&blocks_[blocks_.size() - 1]->proxies[k]);
        }
        Proxy &proxy = *spare_[spare_.size() - 1];
        spare_.pop_back();
        return proxy;
    }

    // A user's filter replaces the masks, and so must see every overlap.
    pairsieve_shape shape_of(const Proxy &proxy) const {
        pairsieve_shape shape = default_shape_;
        shape.category = has_filter_ ? 1 : static_cast<std::uint32_t>(proxy.group);
        shape.mask = has_filter_ ? 1 : static_cast<std::uint32_t>(proxy.mask);
        return shape;
    }

    bool insert(Proxy &proxy) {
        const pairsieve_shape shape = shape_of(proxy);
        std::int64_t slot = 0;
        if (!check(pairsieve_table_insert(table_, &shape, &slot))) return false;
        if (slot == proxies_.size()) proxies_.push_back(nullptr), lower_.push_back({}), upper_.push_back({});
        proxy.slot = static_cast<int>(slot);
        proxies_[proxy.slot] = &proxy;
        return true;
    }

    void remove(Proxy &proxy) {
        if (proxy.slot < 0) return;
        check(pairsieve_table_remove(table_, proxy.slot));
        cache_.end_overlaps(proxy);
        proxies_[proxy.slot] = nullptr;
        proxy.slot = -1;
        proxy.has_moved = false;
        is_behind_.store(true, std::memory_order_relaxed);
    }

    void move(Proxy &proxy) {
        const Point lower = point(proxy.m_aabbMin), upper = point(proxy.m_aabbMax);
        // The tracker would refuse the whole step for a NaN or an inverted box.
        if (!(lower[0] <= upper[0] && lower[1] <= upper[1] && lower[2] <= upper[2])) return remove(proxy);
        if (proxy.slot < 0) {
            // The tracker reads the box of a new shape unasked.
            if (!insert(proxy)) return;
        } else if (!proxy.has_moved) {
            proxy.has_moved = true;
            moved_.push_back(static_cast<std::uint32_t>(proxy.slot));
        }
        lower_[proxy.slot] = lower;
        upper_[proxy.slot] = upper;
        // As in Bullet's tree, a filter that has refused a pair is asked again when the pair moves.
        if (has_filter_) cache_.unsettle(proxy);
        is_behind_.store(true, std::memory_order_relaxed);
    }

    // Nothing tells a broad phase that a proxy's group or mask was written to.
    void read_filters() {
        const bool is_new = cache_.has_new_filter;
        cache_.has_new_filter = false;
        has_filter_ = cache_.getOverlapFilterCallback() != nullptr;
        for (int slot = 0; slot < proxies_.size(); ++slot) {
            Proxy *proxy = proxies_[slot];
            if (!proxy) continue;
            if (!is_new && proxy->group == proxy->m_collisionFilterGroup && proxy->mask == proxy->m_collisionFilterMask)
                continue;
            proxy->group = proxy->m_collisionFilterGroup;
            proxy->mask = proxy->m_collisionFilterMask;
            proxy->has_new_filter = true;
            cache_.unsettle(*proxy);
            const pairsieve_shape shape = shape_of(*proxy);
            check(pairsieve_table_set_shape(table_, slot, &shape));
            is_behind_.store(true, std::memory_order_relaxed);
        }
    }

    // Steps the tracker if anything has changed. Of queries on many threads, the first does.
    bool catch_up() {
        if (!is_behind_.load(std::memory_order_acquire)) return true;
        const std::lock_guard<std::mutex> lock(mutex_);
        if (!is_behind_.load(std::memory_order_relaxed)) return true;
        pairsieve_events events;
        if (!check(pairsieve_tracker_update_moved(tracker_, table_, data(lower_), data(upper_),
                                                  static_cast<std::uint64_t>(proxies_.size()), data(moved_),
                                                  static_cast<std::uint64_t>(moved_.size()), &events)))
            return false;
        for (int k = 0; k < moved_.size(); ++k)
            if (Proxy *proxy = proxies_[static_cast<int>(moved_[k])]) proxy->has_moved = false;
        moved_.resizeNoInitialize(0);
        set_overlaps(events.ended, events.ended_len, false);
        set_overlaps(events.began, events.began_len, true);
        is_behind_.store(false, std::memory_order_release);
        return true;
    }

    // The pairs of a removed proxy have ended already, and the next in its slot has none yet.
    void set_overlaps(const std::uint32_t *pairs, std::uint64_t len, bool overlaps) {
        for (std::uint64_t k = 0; k < len; ++k) {
            Proxy *a = proxies_[static_cast<int>(pairs[2 * k])], *b = proxies_[static_cast<int>(pairs[2 * k + 1])];
            if (a && b) cache_.set_overlap(*a, *b, overlaps);
        }
    }

    pairsieve_table *table_ = nullptr;
    pairsieve_tracker *tracker_ = nullptr;
    pairsieve_shape default_shape_{};
    detail::BulletCache cache_;

    btAlignedObjectArray<Block *> blocks_;
    btAlignedObjectArray<Proxy *> spare_;
    std::uint32_t last_id_ = 0;

    // These three are by slot.
    btAlignedObjectArray<Proxy *> proxies_;
    btAlignedObjectArray<Point> lower_, upper_;
    btAlignedObjectArray<std::uint32_t> moved_;

    bool has_filter_ = false; // as the table has it
    std::atomic<bool> is_behind_{false};
    std::mutex mutex_;
    char error_[256] = "";
};

} // namespace pairsieve

#endif
