// The keys of objects and of lights.
#include "model/world.h"
#include "scene/parameters.h"

#define OBJECT(name) offsetof(Object, name)
const Parameter OBJECT_PARAMETERS[] = {
    {"shape", PARAMETER_CHOICE, SIMULATED, OBJECT(shape), NULL, 0, 0,
     "ground|box|sphere|capsule|cylinder|mesh|logs|coals|stones|chair",
     "`ground` is an endless level plane. `logs` is a laid pile, `coals` a bed, `stones` a ring, "
     "and `chair` a sample mesh."},
    {"centre", PARAMETER_VECTOR, SIMULATED | KEYABLE, OBJECT(placement.centre_m), "[0, 0, 0]", -1e4,
     1e4, "m",
     "The middle of a box, sphere, capsule or cylinder, a mesh's origin, and the foot of the "
     "others."},
    {"rotation", PARAMETER_VECTOR, SIMULATED | KEYABLE, OBJECT(placement.rotation_degrees),
     "[0, 0, 0]", -1e6, 1e6, "degrees", "About x, then y, then z."},
    {"size", PARAMETER_VECTOR, SIMULATED, OBJECT(size_m), "[0.3, 0.3, 0.3]", 1e-4, 1e4, "m",
     "A box's sides."},
    {"radius", PARAMETER_NUMBER, SIMULATED, OBJECT(radius_m), "0.25", 1e-4, 1e4, "m",
     "Of a sphere, capsule or cylinder, or of a pile, bed or ring."},
    {"length", PARAMETER_NUMBER, SIMULATED, OBJECT(length_m), "0.5", 1e-4, 1e4, "m",
     "Of a cylinder, or between a capsule's two centres. Both stand along z."},
    {"count", PARAMETER_INTEGER, SIMULATED | AUTOMATIC, OBJECT(count), "auto", 1, 2000, "",
     "Of logs, coals or stones."},
    {"file", PARAMETER_PATH, 0, OBJECT(file), "", 0, 0, "", "A mesh's OBJ, glTF, GLB or PLY file."},
    {"scale", PARAMETER_NUMBER, SIMULATED, OBJECT(scale), "1", 1e-6, 1e6, "",
     "Metres in one of that file's units; it also scales the other shapes."},
    {"up", PARAMETER_CHOICE, SIMULATED | AUTOMATIC, OBJECT(up), "auto", 0, 0, "y|z",
     "That file's upward axis. `auto` is y for OBJ and glTF, and z for PLY."},
    {"material", PARAMETER_CHOICE, AUTOMATIC, OBJECT(finish.material), "auto", 0, 0,
     "plain|soil|stone|wood|bark|coal|wax", "`auto` suits the shape."},
    {"colour", PARAMETER_VECTOR, AUTOMATIC | KEYABLE, OBJECT(finish.colour), "auto", 0, 1, "",
     "The share of linear R, G and B that it reflects. `auto` suits the material."},
    {"glow", PARAMETER_NUMBER, AUTOMATIC | KEYABLE, OBJECT(finish.glow_k), "auto", 0, 3000, "K",
     "The temperature in the cracks of coal and of burning wood; 0 is cold. `auto` is 1300."},
    {"fade", PARAMETER_NUMBER, KEYABLE, OBJECT(finish.fade_m), "0", 0, 1e6, "m",
     "How far from its centre it has half faded into the background, as ground does into haze. 0 "
     "is never."},
    {"collides", PARAMETER_CHOICE, SIMULATED, OBJECT(collides), "yes", 0, 0, "no|yes",
     "Whether it turns the air and the embers."},
    {"holdout", PARAMETER_CHOICE, 0, OBJECT(holdout), "no", 0, 0, "no|yes",
     "A holdout hides the fire behind it, and shows the background or plate."},
    {"visible", PARAMETER_CHOICE, 0, OBJECT(visible), "yes", 0, 0, "no|yes",
     "A hidden object still collides and burns."},
    {0}};

#define LIGHT(name) offsetof(Light, name)
const Parameter LIGHT_PARAMETERS[] = {
    {"kind", PARAMETER_CHOICE, 0, LIGHT(kind), NULL, 0, 0, "sun|point|sky",
     "The sky shines evenly from the upper half."},
    {"strength", PARAMETER_NUMBER, KEYABLE, LIGHT(strength), "1", 0, 1e9, "",
     "How bright it makes a white surface that faces it; for a point, from 1 m."},
    {"colour", PARAMETER_VECTOR, KEYABLE, LIGHT(colour), "[1, 1, 1]", 0, 1e3, "",
     "Linear R, G and B."},
    {"direction", PARAMETER_VECTOR, KEYABLE, LIGHT(direction), "[-1, -0.5, 1]", -1e6, 1e6, "",
     "Toward the sun."},
    {"angle", PARAMETER_NUMBER, KEYABLE, LIGHT(angle_degrees), "2", 0, 60, "degrees",
     "The sun's width, which softens its shadows."},
    {"position", PARAMETER_VECTOR, KEYABLE, LIGHT(position_m), "[-1, -1, 2]", -1e5, 1e5, "m",
     "Of a point."},
    {"radius", PARAMETER_NUMBER, KEYABLE, LIGHT(radius_m), "0.05", 0, 1e3, "m",
     "Of a point, which softens its shadows."},
    {"visible", PARAMETER_CHOICE, 0, LIGHT(visible), "yes", 0, 0, "no|yes", "Whether it shines."},
    {0}};
