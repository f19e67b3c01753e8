// CGAL's box_intersection_d, which starts afresh each frame.
#include <CGAL/box_intersection_d.h>

#include <vector>

#include "peer.h"

namespace {

using Box = CGAL::Box_intersection_d::Box_with_handle_d<float, 3, const scene_box_t *>;

// Of 10 (the default), 100, 1,000 and 3,000, this did best over swarm, flat and churn.
constexpr std::ptrdiff_t cutoff = 1000;

struct Cgal {
    const scene_t *scene;
    std::vector<Box> statics, dynamics;
    tally_t tally;
};

void frame(void *state) {
    Cgal &cgal = *static_cast<Cgal *>(state);
    const scene_t *scene = cgal.scene;
    cgal.statics.clear();
    cgal.dynamics.clear();
    for (uint32_t i = 0; i < scene->count; i++)
        (i < scene->statics ? cgal.statics : cgal.dynamics)
            .emplace_back(scene->box[i].min, scene->box[i].max, &scene->box[i]);

    cgal.tally = {};
    const auto report = [&](const Box &first, const Box &second) {
        const auto a = static_cast<uint32_t>(first.handle() - scene->box);
        const auto b = static_cast<uint32_t>(second.handle() - scene->box);
        if (may_pair(scene, a, b)) tally_add(&cgal.tally, a, b);
    };
    const auto topology = CGAL::Box_intersection_d::HALF_OPEN;
    CGAL::box_self_intersection_d(cgal.dynamics.begin(), cgal.dynamics.end(), report, cutoff,
                                  topology);
    CGAL::box_intersection_d(cgal.dynamics.begin(), cgal.dynamics.end(), cgal.statics.begin(),
                             cgal.statics.end(), report, cutoff, topology);
}

void *open_cgal(const scene_t *scene) {
    auto *cgal = new Cgal{scene, {}, {}, {}};
    frame(cgal);
    return cgal;
}

void close_cgal(void *state) { delete static_cast<Cgal *>(state); }

tally_t pairs(void *state) { return static_cast<Cgal *>(state)->tally; }

} // namespace

const peer_t peer_cgal = {"CGAL", 0, open_cgal, close_cgal, frame, pairs, nullptr, nullptr};
