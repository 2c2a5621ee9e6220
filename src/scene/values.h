// Checks one value against its parameter's type and range, and stores it.
#pragma once
#include "model/parameter.h"
#include "scene/document.h"

// `settings` is the struct that the parameter's offset refers to.
bool parameter_store(const Parameter *parameter, const Value *value, void *settings, Error *error);
// The bytes that it takes there.
size_t parameter_size(const Parameter *parameter);
