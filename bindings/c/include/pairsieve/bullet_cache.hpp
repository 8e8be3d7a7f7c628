// Part of bullet.hpp: Bullet's hashed pair cache, with a list of partners for each proxy.
#ifndef PAIRSIEVE_BULLET_CACHE_HPP
#define PAIRSIEVE_BULLET_CACHE_HPP

#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>
#include <BulletCollision/CollisionDispatch/btGhostObject.h>

namespace pairsieve {
namespace detail {

struct BulletProxy : btBroadphaseProxy {
    // One end of a pair that overlaps, or is in the cache, or both.
    struct Link {
        BulletProxy *other;
        int back; // the other end's place in the list of `other`
        bool overlaps;
        bool is_cached;
    };

    // The group and mask as last seen, since users write to the base's.
    int group = 0, mask = 0;
    int slot = -1; // in the table; none while the box is unsound
    bool has_moved = false, is_unsettled = false, has_new_filter = false;
    btAlignedObjectArray<Link> links;
};

// The links let the tracker step in the middle of Bullet's loop over the pairs, as the cache changes only in `settle`.
// They also spare the scan of all pairs with which Bullet removes a proxy.
class BulletCache final : public btHashedOverlappingPairCache {
public:
    using Proxy = BulletProxy;

    btBroadphasePair *addOverlappingPair(btBroadphaseProxy *first, btBroadphaseProxy *second) override {
        btBroadphasePair *pair = first == second ? nullptr : Base::addOverlappingPair(first, second);
        if (pair) set(own(first), own(second), &Link::is_cached, true);
        return pair;
    }

    void *removeOverlappingPair(btBroadphaseProxy *first, btBroadphaseProxy *second,
                                btDispatcher *dispatcher) override {
        set(own(first), own(second), &Link::is_cached, false);
        return Base::removeOverlappingPair(first, second, dispatcher);
    }

    void cleanProxyFromPairs(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override {
        for (int k = 0; proxy && k < own(proxy).links.size(); ++k)
            if (btBroadphasePair *pair = Base::findPair(proxy, own(proxy).links[k].other))
                Base::cleanOverlappingPair(*pair, dispatcher);
    }

    void removeOverlappingPairsContainingProxy(btBroadphaseProxy *proxy, btDispatcher *dispatcher) override {
        if (!proxy) return;
        each_link(own(proxy), [&](int k, Link link) {
            set(own(proxy), k, &Link::is_cached, false);
            if (link.is_cached) Base::removeOverlappingPair(proxy, link.other, dispatcher);
        });
    }

    void setOverlapFilterCallback(btOverlapFilterCallback *callback) override {
        has_new_filter = has_new_filter || callback || getOverlapFilterCallback();
        Base::setOverlapFilterCallback(callback);
    }

    void setInternalGhostPairCallback(btOverlappingPairCallback *callback) override {
        m_ghostPairCallback = callback;
#if defined(__cpp_rtti) || defined(_CPPRTTI)
        has_ghosts_ = dynamic_cast<btGhostPairCallback *>(callback) != nullptr;
#else
        has_ghosts_ = callback != nullptr;
#endif
    }

    // Only Bullet's ghost callback shows that the clients are collision objects.
    bool is_ghost(const Proxy &proxy) const {
        return has_ghosts_ && proxy.m_clientObject &&
               btGhostObject::upcast(static_cast<btCollisionObject *>(proxy.m_clientObject));
    }

    void set_overlap(Proxy &a, Proxy &b, bool overlaps) { set(a, b, &Link::overlaps, overlaps); }

    void end_overlaps(Proxy &proxy) {
        each_link(proxy, [&](int k, Link) { set(proxy, k, &Link::overlaps, false); });
    }

    void unsettle(Proxy &proxy) {
        if (!proxy.is_unsettled) unsettled_.push_back(&proxy);
        proxy.is_unsettled = true;
    }

    // Offers the cache each overlap of a proxy that it lacks.
    void add_overlaps(Proxy &proxy) {
        each_link(proxy, [&](int, Link link) {
            if (!link.is_cached) addOverlappingPair(&proxy, link.other);
        });
    }

    // Makes the cache hold the overlaps that its filter accepts, and no other pair.
    void settle(btDispatcher *dispatcher) {
        for (int next = 0; next < unsettled_.size(); ++next) {
            Proxy &proxy = *unsettled_[next];
            each_link(proxy, [&](int, Link link) {
                if (!link.is_cached) addOverlappingPair(&proxy, link.other);
                else if (!link.overlaps || (proxy.has_new_filter && !needsBroadphaseCollision(&proxy, link.other)))
                    removeOverlappingPair(&proxy, link.other, dispatcher);
            });
            proxy.is_unsettled = proxy.has_new_filter = false;
        }
        unsettled_.resizeNoInitialize(0);
    }

    bool has_new_filter = false;

private:
    using Base = btHashedOverlappingPairCache;
    using Link = Proxy::Link;

    static Proxy &own(btBroadphaseProxy *proxy) { return *static_cast<Proxy *>(proxy); }

    // From the back, as `visit` may erase links.
    template <class Visit> static void each_link(Proxy &proxy, Visit visit) {
        for (int k = proxy.links.size(); (k = btMin(k, proxy.links.size()) - 1) >= 0;) visit(k, proxy.links[k]);
    }

    // It searches the shorter list, since the ground's may hold every body.
    void set(Proxy &a, Proxy &b, bool Link::*flag, bool value) {
        if (a.links.size() > b.links.size()) return set(b, a, flag, value);
        for (int k = a.links.size() - 1; k >= 0; --k)
            if (a.links[k].other == &b) return set(a, k, flag, value);
        if (!value) return;
        a.links.push_back({&b, b.links.size(), false, false});
        b.links.push_back({&a, a.links.size() - 1, false, false});
        set(a, a.links.size() - 1, flag, value);
    }

    void set(Proxy &proxy, int k, bool Link::*flag, bool value) {
        Link &link = proxy.links[k];
        Proxy &other = *link.other;
        link.*flag = other.links[link.back].*flag = value;
        if (link.overlaps != link.is_cached) {
            if (!other.is_unsettled) unsettle(proxy);
        } else if (!link.overlaps) {
            erase(other, link.back);
            erase(proxy, k);
        }
    }

    static void erase(Proxy &proxy, int k) {
        const Link last = proxy.links[proxy.links.size() - 1];
        proxy.links.pop_back();
        if (k == proxy.links.size()) return;
        proxy.links[k] = last;
        last.other->links[last.back].back = k;
    }

    // Each link whose two flags differ has an end here, unless the filter has refused it.
    btAlignedObjectArray<Proxy *> unsettled_;
    bool has_ghosts_ = false;
};

} // namespace detail
} // namespace pairsieve

#endif
