// Opens a file through Assimp.
#pragma once

// A glTF or OBJ may name other files. Only those in or under its own folder are opened. NULL on
// failure, which aiGetErrorString() explains.
const struct aiScene *assimp_import(const char *path, unsigned steps);
