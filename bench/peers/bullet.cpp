// Bullet's btDbvtBroadphase, driven as btCollisionWorld drives it. Its pair cache holds padded and
// stale pairs too; sifting those is not timed. It runs with and without deferred collision.
#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <vector>

#include "peer.h"

namespace {

btVector3 vector_of(aabb_vec_t vec) { return {vec.x, vec.y, vec.z}; }

uint32_t index_of(const btBroadphaseProxy *proxy) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(proxy->m_clientObject));
}

struct Bullet final : btOverlapFilterCallback {
    const scene_t *scene;
    btDbvtBroadphase broadphase;
    std::vector<btBroadphaseProxy *> proxies;

    Bullet(const scene_t *from, bool defers) : scene(from), proxies(from->count) {
        broadphase.m_deferedcollide = defers;
        broadphase.getOverlappingPairCache()->setOverlapFilterCallback(this);
        for (uint32_t i = 0; i < scene->count; i++) add(i);
        broadphase.optimize();
        broadphase.calculateOverlappingPairs(nullptr);
    }

    // destroyProxy would search the whole pair cache for each.
    ~Bullet() override {
        for (btBroadphaseProxy *proxy : proxies) btAlignedFree(proxy);
    }

    // The built-in filter wants each to see the other.
    bool needBroadphaseCollision(btBroadphaseProxy *a, btBroadphaseProxy *b) const override {
        return may_pair(scene, index_of(a), index_of(b));
    }

    void add(uint32_t i) {
        const aabb_box_t box = box_in(scene, i);
        proxies[i] =
            broadphase.createProxy(vector_of(box.min), vector_of(box.max), BOX_SHAPE_PROXYTYPE,
                                   reinterpret_cast<void *>(uintptr_t{i}), -1, -1, nullptr);
    }
};

template <bool defers>
void *open_bullet(const scene_t *scene) {
    return new Bullet(scene, defers);
}

void close_bullet(void *state) { delete static_cast<Bullet *>(state); }

void frame(void *state) {
    Bullet &bullet = *static_cast<Bullet *>(state);
    const scene_t *scene = bullet.scene;
    for (const uint32_t *i = scene->moved; i < scene->moved + scene->moved_count; i++) {
        const aabb_box_t box = box_in(scene, *i);
        bullet.broadphase.setAabb(bullet.proxies[*i], vector_of(box.min), vector_of(box.max),
                                  nullptr);
    }
    for (const uint32_t *i = scene->respawned; i < scene->respawned + scene->respawned_count; i++) {
        bullet.broadphase.destroyProxy(bullet.proxies[*i], nullptr);
        bullet.add(*i);
    }
    bullet.broadphase.calculateOverlappingPairs(nullptr);
}

tally_t pairs(void *state) {
    Bullet &bullet = *static_cast<Bullet *>(state);
    const auto &cached = bullet.broadphase.getOverlappingPairCache()->getOverlappingPairArray();
    tally_t tally{};
    for (int i = 0; i < cached.size(); i++)
        tally_if_pair(&tally, bullet.scene, index_of(cached[i].m_pProxy0),
                      index_of(cached[i].m_pProxy1));
    return tally;
}

struct Region final : btBroadphaseAabbCallback {
    const scene_t *scene = nullptr;
    aabb_box_t box{};
    size_t count = 0;

    bool process(const btBroadphaseProxy *proxy) override {
        count += boxes_overlap(box, box_in(scene, index_of(proxy)));
        return true;
    }
};

size_t query(void *state, aabb_box_t box) {
    Bullet &bullet = *static_cast<Bullet *>(state);
    Region region;
    region.scene = bullet.scene;
    region.box = box;
    bullet.broadphase.aabbTest(vector_of(box.min), vector_of(box.max), region);
    return region.count;
}

struct Ray final : btBroadphaseRayCallback {
    const scene_t *scene = nullptr;
    btVector3 origin;
    float first = 1;

    bool process(const btBroadphaseProxy *proxy) override {
        first = entry_fraction(&scene->box[index_of(proxy)], origin, m_rayDirectionInverse, first);
        return first > 0;
    }
};

float cast(void *state, aabb_vec_t origin, aabb_vec_t delta) {
    Bullet &bullet = *static_cast<Bullet *>(state);
    Ray ray;
    ray.scene = bullet.scene;
    ray.origin = vector_of(origin);
    ray.m_rayDirectionInverse = btVector3(1, 1, 1) / vector_of(delta);
    for (int axis = 0; axis < 3; axis++) ray.m_signs[axis] = ray.m_rayDirectionInverse[axis] < 0;
    ray.m_lambda_max = 1;
    bullet.broadphase.rayTest(ray.origin, ray.origin + vector_of(delta), ray);
    return ray.first < 1 ? ray.first : -1;
}

} // namespace

const peer_t peer_bullet = {"Bullet", 0,   open_bullet<false>, close_bullet, frame, pairs,
                            query,    cast};
const peer_t peer_bullet_deferred = {
    "Bullet-deferred", 0, open_bullet<true>, close_bullet, frame, pairs, nullptr, nullptr};
