"""The shared library through ctypes. Usage: python3 from_python.py PATH/TO/libaabb.so"""
import ctypes as c
import sys

DYNAMIC = 1


class Vec(c.Structure):
    _fields_ = [("x", c.c_float), ("y", c.c_float), ("z", c.c_float)]


class Box(c.Structure):
    _fields_ = [("min", Vec), ("max", Vec)]


class Collider(c.Structure):
    _fields_ = [("box", Box), ("layers", c.c_uint64), ("mask", c.c_uint64), ("user", c.c_uint64),
                ("flags", c.c_uint32), ("reserved", c.c_uint32 * 3)]


class Contact(c.Structure):
    _fields_ = [("other", c.c_uint64), ("other_user", c.c_uint64), ("other_layers", c.c_uint64),
                ("hit", Vec), ("began", c.c_uint32)]


class Contacts(c.Structure):
    _fields_ = [("items", c.POINTER(Contact)), ("count", c.c_size_t)]


if len(sys.argv) != 2:
    sys.exit(__doc__)
library = c.CDLL(sys.argv[1])


def declare(name, result, *parameters):
    return c.CFUNCTYPE(result, *parameters)((name, library))


def status(code):
    """As a result type, turns a status into an exception."""
    if code:
        raise RuntimeError(status_string(code).decode())


status_string = declare("collide_status_string", c.c_char_p, c.c_int32)
create = declare("collide_world_create", c.c_void_p, c.c_void_p)
destroy = declare("collide_world_destroy", None, c.c_void_p)
add = declare("collide_world_add", status, c.c_void_p, c.POINTER(Collider), c.POINTER(c.c_uint64))
set_box = declare("collide_world_set_box", status, c.c_void_p, c.c_uint64, Box)
step = declare("collide_world_step", status, c.c_void_p)
contacts = declare("collide_world_contacts", Contacts, c.c_void_p, c.c_uint64)

world = create(None)
crate = c.c_uint64()
add(world, Collider(Box(Vec(-9, -1, -9), Vec(9, 0, 9)), layers=1, user=42), None)
add(world, Collider(Box(Vec(0, 5, 0), Vec(1, 6, 1)), mask=1, flags=DYNAMIC), crate)
set_box(world, crate, Box(Vec(0, -0.25, 0), Vec(1, 0.75, 1)))
step(world)

found = contacts(world, crate)
pushes = [(contact.other_user, contact.hit.y) for contact in found.items[:found.count]]
destroy(world)
print("(user, push up):", pushes)
sys.exit(pushes != [(42, 0.25)])
