#include <aabb/base.h>

#define TEXT(number) #number
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *aabb_version(void) {
    return VERSION(AABB_VERSION_MAJOR, AABB_VERSION_MINOR, AABB_VERSION_PATCH);
}
