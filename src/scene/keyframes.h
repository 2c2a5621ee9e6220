// Reads a value written as {keys: {SECONDS: VALUE, ...}, ease: smooth}.
#pragma once
#include "model/parameter.h"
#include "model/track.h"
#include "scene/document.h"

bool keyframes_store(const Parameter *parameter, const Value *value, void *settings, Track **tracks,
                     Error *error);
