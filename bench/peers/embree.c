/* Embree, for rays only: the boxes as user geometry, in a static tree of its highest quality. */
#include <embree3/rtcore.h>
#include <stdlib.h>

#include "peer.h"

typedef struct embree {
    const scene_t *scene;
    RTCDevice device;
    RTCScene tree;
} embree_t;

typedef struct ray_context {
    struct RTCIntersectContext base;
    float origin[3], inverse_delta[3];
} ray_context_t;

static void bound(const struct RTCBoundsFunctionArguments *arguments) {
    const aabb_box_t box =
        box_in(((embree_t *)arguments->geometryUserPtr)->scene, arguments->primID);
    *arguments->bounds_o =
        (struct RTCBounds){box.min.x, box.min.y, box.min.z, 0, box.max.x, box.max.y, box.max.z, 0};
}

static void intersect(const struct RTCIntersectFunctionNArguments *arguments) {
    const scene_t *scene = ((embree_t *)arguments->geometryUserPtr)->scene;
    const ray_context_t *context = (const ray_context_t *)arguments->context;
    struct RTCRay *ray = &((struct RTCRayHit *)arguments->rayhit)->ray;
    ray->tfar = entry_fraction(&scene->box[arguments->primID], context->origin,
                               context->inverse_delta, ray->tfar);
}

static void *open_embree(const scene_t *scene) {
    embree_t *embree = malloc(sizeof *embree);
    if (!embree) exit(EXIT_FAILURE);
    embree->scene = scene;
    embree->device = rtcNewDevice("threads=1");
    embree->tree = rtcNewScene(embree->device);
    rtcSetSceneBuildQuality(embree->tree, RTC_BUILD_QUALITY_HIGH);
    RTCGeometry boxes = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(boxes, scene->count);
    rtcSetGeometryUserData(boxes, embree);
    rtcSetGeometryBoundsFunction(boxes, bound, NULL);
    rtcSetGeometryIntersectFunction(boxes, intersect);
    rtcCommitGeometry(boxes);
    rtcAttachGeometry(embree->tree, boxes);
    rtcReleaseGeometry(boxes);
    rtcCommitScene(embree->tree);
    return embree;
}

static void close_embree(void *state) {
    embree_t *embree = state;
    rtcReleaseScene(embree->tree);
    rtcReleaseDevice(embree->device);
    free(embree);
}

static float cast(void *state, aabb_vec_t origin, aabb_vec_t delta) {
    ray_context_t context = {.origin = {origin.x, origin.y, origin.z},
                             .inverse_delta = {1 / delta.x, 1 / delta.y, 1 / delta.z}};
    rtcInitIntersectContext(&context.base);
    struct RTCRayHit query = {
        .ray = {origin.x, origin.y, origin.z, 0, delta.x, delta.y, delta.z, 0, 1, UINT32_MAX, 0, 0},
        .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    rtcIntersect1(((embree_t *)state)->tree, &context.base, &query);
    return query.ray.tfar < 1 ? query.ray.tfar : -1;
}

const peer_t peer_embree = {"Embree", 0, open_embree, close_embree, NULL, NULL, NULL, cast};
