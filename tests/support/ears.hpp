#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "knell/engine.hpp"
#include "knell/spatializer.hpp"
#include "support/measure.hpp"

/// Driving a spatializer as the mixer does, and measuring what two ears get.
namespace knell::test {

struct EarSignals {
  Signal left{}, right{};
};

/// Azimuth turns from ahead toward the right; both are in degrees.
Vec3 direction_at(double azimuth, double elevation = 0);
/// A Fibonacci spiral over the whole sphere.
std::vector<Vec3> directions_all_round(int count);

/// Where a source is at a time in seconds. Inside the unit sphere it is spread, fully so at the centre.
using SourcePath = std::function<Vec3(double seconds)>;

/// One new sound, in blocks of 128 frames, through a spatializer that is prepared.
EarSignals spatialize(Spatializer& spatializer, SignalView signal, const SourcePath& path, int rate = 48000);
/// A unit click and the 20 ms after it.
EarSignals click_from(Spatializer& spatializer, Vec3 position, int rate = 48000);
/// The engine's next seconds, in two channels.
EarSignals render_ears(Engine& engine, double seconds);
/// The same click through a whole engine, whose air should be off.
EarSignals click_from(Engine& engine, Vec3 position);
/// `power_gain()` from 400 Hz to 4 kHz, averaged over directions, in decibels.
double loudness_db(Engine& engine);

/// Seconds by which the left is later: the peak of the phase-only cross-correlation from 200 Hz to 1.5 kHz.
double interaural_delay(const EarSignals& ears, int rate = 48000);
/// Mean power in each third octave from 200 Hz to 12.5 kHz, in decibels; a unit impulse has 0 dB in each.
std::vector<double> third_octaves_db(SignalView response, int rate = 48000);
/// The power of both ears together between two frequencies; a unit impulse in one ear has 1.
double power_gain(const EarSignals& ears, double low_hz, double high_hz, int rate = 48000);

}  // namespace knell::test
