// FCL's DynamicAABBTreeCollisionManager: one for the statics, and one that is refitted each frame.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/geometry/shape/box.h>

#include <memory>
#include <vector>

#include "peer.h"

namespace {

// Takes its bounds as they are. FCL would work them out from a shape and a pose.
struct Object final : fcl::CollisionObjectf {
    uint32_t index;

    Object(const std::shared_ptr<fcl::CollisionGeometryf> &shape, uint32_t number)
        : fcl::CollisionObjectf(shape), index(number) {}

    void follow(const scene_t *scene) {
        aabb.min_ = fcl::Vector3f(scene->box[index].min);
        aabb.max_ = fcl::Vector3f(scene->box[index].max);
    }
};

struct Fcl {
    const scene_t *scene = nullptr;
    std::vector<Object> objects;
    fcl::DynamicAABBTreeCollisionManagerf statics, dynamics;
    tally_t tally{};
};

bool report(fcl::CollisionObjectf *a, fcl::CollisionObjectf *b, void *state) {
    Fcl &own = *static_cast<Fcl *>(state);
    tally_if_pair(&own.tally, own.scene, static_cast<Object *>(a)->index,
                  static_cast<Object *>(b)->index);
    return false;
}

void collide(Fcl &own) {
    own.tally = {};
    own.dynamics.collide(&own, report);
    own.dynamics.collide(&own.statics, &own, report);
}

void *open_fcl(const scene_t *scene) {
    auto *own = new Fcl;
    own->scene = scene;
    own->objects.reserve(scene->count);
    const auto shape = std::make_shared<fcl::Boxf>(1.0f, 1.0f, 1.0f);
    std::vector<fcl::CollisionObjectf *> statics, dynamics;
    for (uint32_t i = 0; i < scene->count; i++) {
        own->objects.emplace_back(shape, i);
        own->objects[i].follow(scene);
        (i < scene->statics ? statics : dynamics).push_back(&own->objects[i]);
    }
    own->statics.registerObjects(statics);
    own->dynamics.registerObjects(dynamics);
    collide(*own);
    return own;
}

void close_fcl(void *state) { delete static_cast<Fcl *>(state); }

void frame(void *state) {
    Fcl &own = *static_cast<Fcl *>(state);
    const scene_t *scene = own.scene;
    for (const uint32_t *i = scene->moved; i < scene->moved + scene->moved_count; i++)
        own.objects[*i].follow(scene);
    for (const uint32_t *i = scene->respawned; i < scene->respawned + scene->respawned_count; i++) {
        own.dynamics.unregisterObject(&own.objects[*i]);
        own.objects[*i].follow(scene);
        own.dynamics.registerObject(&own.objects[*i]);
    }
    own.dynamics.update();
    collide(own);
}

tally_t pairs(void *state) { return static_cast<Fcl *>(state)->tally; }

} // namespace

const peer_t peer_fcl = {"FCL", 0, open_fcl, close_fcl, frame, pairs, nullptr, nullptr};
