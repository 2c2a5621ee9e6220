// Runs existing frames into videos, flipbooks or other stills.
#pragma once
#include "formats/footage.h"
#include "pipeline/pipeline.h"

// The scene gives the rate, the tone curve and the `output` keys, and takes the footage's size.
bool encode_run(const Footage *footage, Scene *scene, const Request *request,
                Statistics *statistics, Error *error);
