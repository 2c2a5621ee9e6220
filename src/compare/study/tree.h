// Baekkelund, Laszlo and Starr's claim: a k-d tree pays more and more as the particles grow.
#pragma once
#include "compare/study/study.h"

// `fractal` is a scene whose layer `main` is a flame-fractal.
void study_tree(const Study *study, const ClipRequest *fractal, Table *conclusions);
