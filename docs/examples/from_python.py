"""The shared library through ctypes, with NumPy arrays for the batch calls.

Usage: python3 from_python.py PATH/TO/libaabb.so
"""
import ctypes as c
import sys
from typing import Any

import numpy as np
from numpy.ctypeslib import ndpointer

DYNAMIC = 1

# The C structs, field for field. A box is two rows of three: min and max.
VEC = np.dtype((np.float32, 3))
BOX = np.dtype((np.float32, (2, 3)))
COLLIDER = np.dtype([("box", BOX), ("layers", "u8"), ("mask", "u8"), ("user", "u8"),
                     ("flags", "u4"), ("group", "u4"), ("reserved", "u4", 2)], align=True)
CONTACT = np.dtype([("other", "u8"), ("other_user", "u8"), ("other_layers", "u8"), ("hit", VEC),
                    ("began", "u4")], align=True)
CAST = np.dtype([("id", "u8"), ("user", "u8"), ("layers", "u8"), ("fraction", "f4"),
                 ("point", VEC), ("normal", VEC), ("blocked", "u4")], align=True)


class Contacts(c.Structure):
    _fields_ = [("items", c.c_void_p), ("count", c.c_size_t)]


if len(sys.argv) != 2:
    sys.exit(__doc__)
library = c.CDLL(sys.argv[1])


def declare(name: str, result: Any, *parameters: Any) -> Any:
    function = library[name]
    function.restype, function.argtypes = result, parameters
    return function


def array_of(dtype: Any) -> Any:
    """As a parameter's type, refuses an array of another type, or one with gaps."""
    return ndpointer(dtype, flags="C_CONTIGUOUS")


def status(code: int) -> None:
    """As a result type, turns a status into an exception."""
    if code:
        raise RuntimeError(status_string(code).decode())


pointer, size, floats, ids = c.c_void_p, c.c_size_t, array_of(np.float32), array_of(np.uint64)
status_string = declare("collide_status_string", c.c_char_p, c.c_int32)
create = declare("collide_world_create", pointer, pointer)
destroy = declare("collide_world_destroy", None, pointer)
add_many = declare("collide_world_add_many", status, pointer, array_of(COLLIDER), size, ids)
set_boxes = declare("collide_world_set_boxes", status, pointer, ids, floats, size)
step = declare("collide_world_step", status, pointer)
contacts = declare("collide_world_contacts", Contacts, pointer, c.c_uint64)
raycast_many = declare("collide_world_raycast_many", size, pointer, floats, floats, size, pointer,
                       array_of(CAST))
pairs_within = declare("collide_pairs_within", status, floats, size, pointer, array_of(np.uint32),
                       size, c.POINTER(size))

# A floor, and a row of crates above it, in one call.
COUNT = 1000
colliders = np.zeros(1 + COUNT, COLLIDER)
colliders[0] = ([[-1, -1, -1], [2 * COUNT, 0, 2]], 1, 0, 42, 0, 0, 0)
crates = colliders[1:]
crates["box"] = [[0, 5, 0], [1, 6, 1]]
crates["box"][:, :, 0] += 2 * np.arange(COUNT)[:, None]
crates["layers"], crates["mask"], crates["flags"] = 2, 1, DYNAMIC
world = create(None)
handles = np.empty(len(colliders), np.uint64)
add_many(world, colliders, len(colliders), handles)

# They all drop a little way into the floor. The contacts are copied, since a step reuses them.
boxes = np.array(crates["box"])
boxes[:, :, 1] -= 5.25
set_boxes(world, handles[1:], boxes, COUNT)
step(world)
found = contacts(world, handles[1])
hits = np.frombuffer(c.string_at(found.items, found.count * CONTACT.itemsize), CONTACT)
pushes = [(int(hit["other_user"]), float(hit["hit"][1])) for hit in hits]
print("the first crate's (user, push up):", pushes)

# A ray down onto the middle of each.
origins = boxes.mean(axis=1) + np.array([0, 10, 0], np.float32)
firsts = np.empty(COUNT, CAST)
raycast_many(world, origins, np.full((COUNT, 3), [0, -20, 0], np.float32), COUNT, None, firsts)
rays_agree = bool((firsts["id"] == handles[1:]).all() and (firsts["point"][:, 1] == 0.75).all())
print("each ray hit the top of its crate:", rays_agree)
destroy(world)

# Pairs need no world. NumPy checks them the slow way.
lows = np.random.default_rng(1).uniform(0, 20, (COUNT, 3)).astype(np.float32)
cloud = np.stack([lows, lows + 1], axis=1)
pairs, total = np.empty((10 * COUNT, 2), np.uint32), size()
pairs_within(cloud, COUNT, None, pairs, len(pairs), total)
below = (cloud[:, None, 0] < cloud[None, :, 1]).all(axis=2)
pairs_agree = np.array_equal(pairs[:total.value], np.argwhere(np.triu(below & below.T, 1)))
print(total.value, "pairs, as NumPy finds:", pairs_agree)

sys.exit(not (pushes == [(42, 0.25)] and rays_agree and pairs_agree))
