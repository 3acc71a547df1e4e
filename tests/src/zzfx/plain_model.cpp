#include "plain_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace knell::test {
namespace {

constexpr double model_tau = 2 * std::numbers::pi, model_rate = 44100;

double model_wave(const ZzfxParams& p, double phase) {
  const double turns = phase / model_tau;
  if (p.shape > 4) return std::fmod(turns, 1) < p.shape_curve / 2 ? 1 : -1;
  double wave = std::sin(phase);
  if (p.shape != 0) wave = 1 - 4 * std::abs(std::round(turns) - turns);
  if (p.shape > 1) wave = 1 - std::fmod(std::fmod(2 * phase / model_tau, 2) + 2, 2);
  if (p.shape > 2) wave = std::clamp(std::tan(phase), -1.0, 1.0);
  if (p.shape > 3) wave = std::sin(std::pow(phase, 3));
  return (wave < 0 ? -1 : 1) * std::pow(std::abs(wave), p.shape_curve);
}

struct ModelEnvelope {
  const ZzfxParams& p;
  double attack = p.attack == 0 ? 9 : p.attack * model_rate, decay = p.decay * model_rate;
  double sustain = p.sustain * model_rate, release = p.release * model_rate, delay = p.delay * model_rate;
  int length = std::max(0, static_cast<int>(attack + decay + sustain + release + delay));

  double at(int i) const {
    if (i < attack) return i / attack;
    if (i < attack + decay) return 1 - (i - attack) / decay * (1 - p.sustain_volume);
    if (i < attack + decay + sustain) return p.sustain_volume;
    return i < length - delay ? (length - i - delay) / release * p.sustain_volume : 0;
  }

  double echo(const std::vector<float>& stored, int i) const {
    if (i < delay) return 0;
    const int source = static_cast<int>(i - delay);
    if (source >= length) return std::numeric_limits<double>::quiet_NaN();
    return (i < length - delay ? 1 : (length - i) / delay) * stored[source] / 2 / p.volume;
  }
};

struct ModelFilter {
  double filter, x1 = 0, x2 = 0, y1 = 0, y2 = 0;
  double side = filter < 0 ? -1 : 1, angle = model_tau * std::abs(filter) * 2 / model_rate;
  double c = std::cos(angle), alpha = std::sin(angle) / 4;

  double step(double x) {
    const double y = ((1 + side * c) / 2 * (x + x2) - (side + c) * x1 + 2 * c * y1 - (1 - alpha) * y2) / (1 + alpha);
    x2 = x1;
    x1 = x;
    y2 = y1;
    return y1 = y;
  }
};

struct ModelOscillator {
  const ZzfxParams& p;
  double base_pitch = p.frequency * (model_tau / model_rate), pitch = base_pitch;
  double base_slide = p.slide * (500 * model_tau / model_rate / model_rate), slide = base_slide;
  double phase = 0;
  int period = static_cast<int>(p.repeat_time * model_rate), timer = 1;

  void step(int index) {
    const double i = index;
    slide += p.delta_slide * (500 * model_tau / (model_rate * model_rate * model_rate));
    pitch += slide;
    const double move = pitch * std::cos(p.modulation * (model_tau / model_rate) * i);
    phase += move + move * p.noise * (p.noise == 0 ? 0 : std::fmod(i * i * model_tau, 2) - 1);
    if (timer != 0) ++timer;
    if (timer != 0 && timer > p.pitch_jump_time * model_rate) {
      pitch += p.pitch_jump * (model_tau / model_rate);
      base_pitch += p.pitch_jump * (model_tau / model_rate);
      timer = 0;
    }
    if (period != 0 && (index + 1) % period == 0) {
      pitch = base_pitch;
      slide = base_slide;
      timer = std::max(timer, 1);
    }
  }
};

}  // namespace

std::vector<float> plain_zzfx(const ZzfxParams& params) {
  const ModelEnvelope envelope{params};
  ModelOscillator oscillator{params};
  ModelFilter filter{params.filter};
  const int hold = static_cast<int>(params.bit_crush * 100);
  std::vector<float> samples(envelope.length);
  double level = 0;
  for (int i = 0; i < envelope.length; ++i) {
    if (hold == 0 || (i + 1) % hold == 0) {
      const double gain = oscillator.period == 0
                              ? 1
                              : 1 - params.tremolo + params.tremolo * std::sin(model_tau * i / oscillator.period);
      level = gain * model_wave(params, oscillator.phase) * envelope.at(i);
      if (params.delay != 0) level = level / 2 + envelope.echo(samples, i);
      if (params.filter != 0) level = filter.step(level);
    }
    samples[i] = static_cast<float>(level * params.volume);
    oscillator.step(i);
  }
  for (float& sample : samples) sample = std::isnan(sample) ? 0 : static_cast<float>(sample * 0.3);
  return samples;
}

}  // namespace knell::test
