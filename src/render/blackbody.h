// The colour of a hot body, from Planck's law and the CIE 1931 observer.
#pragma once

// CIE XYZ, with Y in candelas per square metre.
void blackbody_xyz(double kelvin, double xyz[3]);

// The gains that make a body of this temperature look as one of 6500 K does, and as bright.
void white_balance(double kelvin, double gain[3]);

// Linear Rec. 709 at luminance 1. Below about 1900 K a blackbody is redder than Rec. 709 can show.
// The gamut rule: mix in just enough white of the same luminance that no channel is negative.
void xyz_to_unit_rgb(const double xyz[3], double rgb[3]);
