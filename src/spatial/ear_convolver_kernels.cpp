#include <algorithm>
#include <cmath>
#include <numbers>

#include "spatial/ear_convolver.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/ear_convolver_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::spatial::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using dsp::quantum;
using dsp::HWY_NAMESPACE::add_lanes;
using dsp::HWY_NAMESPACE::Floats;
using dsp::HWY_NAMESPACE::FourFrames;
using dsp::HWY_NAMESPACE::lanes;
using dsp::HWY_NAMESPACE::load;
using dsp::HWY_NAMESPACE::load_across;
using dsp::HWY_NAMESPACE::splat;
using dsp::HWY_NAMESPACE::store;

constexpr size_t bins = EarConvolver::bins, most_filters = EarConvolver::most_filters;
/// In working space a bin is a vector of real parts and then one of imaginary parts.
constexpr size_t bin_floats = 2 * lanes;

struct Complex {
  Floats real, imaginary;
};

HWY_INLINE Complex load_bin(const float* at) { return {load(at), load(at + lanes)}; }
HWY_INLINE void store_bin(const Complex& value, float* at) {
  store(value.real, at);
  store(value.imaginary, at + lanes);
}
HWY_INLINE Complex plus(const Complex& a, const Complex& b) {
  return {hn::Add(a.real, b.real), hn::Add(a.imaginary, b.imaginary)};
}
HWY_INLINE Complex minus(const Complex& a, const Complex& b) {
  return {hn::Sub(a.real, b.real), hn::Sub(a.imaginary, b.imaginary)};
}
HWY_INLINE Complex times(const Complex& a, const Complex& b) {
  return {hn::NegMulAdd(a.imaginary, b.imaginary, hn::Mul(a.real, b.real)),
          hn::MulAdd(a.imaginary, b.real, hn::Mul(a.real, b.imaginary))};
}

/// A transform of four points in place. The inverse is the same with the parts swapped.
HWY_INLINE void butterfly(Complex (&x)[4]) {
  const Complex even = plus(x[0], x[2]), odd = plus(x[1], x[3]), a = minus(x[0], x[2]), b = minus(x[1], x[3]);
  x[0] = plus(even, odd);
  x[1] = {hn::Add(a.real, b.imaginary), hn::Sub(a.imaginary, b.real)};
  x[2] = minus(even, odd);
  x[3] = {hn::Sub(a.real, b.imaginary), hn::Add(a.imaginary, b.real)};
}

/// One radix-4 stage over runs of `Length` bins. Forward it decimates in frequency, and so leaves the bins in
/// digit-reversed order. Its transpose decimates in time and takes them so; with the parts swapped, that is the
/// inverse.
template <size_t Length, bool Transposed>
HWY_INLINE void fft_stage(const float* twiddles, float* HWY_RESTRICT data) {
  constexpr size_t quarter = Length / 4;
  for (size_t j = 0; j < quarter; ++j) {
    Complex turns[4];
    HWY_UNROLL(4)
    for (size_t k = 1; k < 4; ++k) {
      const float* turn = twiddles + 2 * (j * k * (bins / Length));
      turns[k] = {splat(turn[0]), splat(turn[1])};
    }
    for (size_t first = j; first < bins; first += Length) {
      Complex x[4];
      HWY_UNROLL(4)
      for (size_t k = 0; k < 4; ++k) {
        // The second half of the first stage's input is padding.
        const bool padding = !Transposed && Length == bins && k >= 2;
        x[k] = padding ? Complex{splat(0), splat(0)} : load_bin(data + (first + k * quarter) * bin_floats);
        if (Transposed && Length > 4 && k > 0) x[k] = times(x[k], turns[k]);
      }
      butterfly(x);
      HWY_UNROLL(4)
      for (size_t k = 0; k < 4; ++k)
        store_bin(!Transposed && Length > 4 && k > 0 ? times(x[k], turns[k]) : x[k],
                  data + (first + k * quarter) * bin_floats);
    }
  }
}

static_assert(bins == 256);

/// Turns a quantum of `lanes` lines into one part of as many bins, and clears the first `used` of them.
HWY_INLINE void lines_to_bins(float* HWY_RESTRICT lines, size_t used, float* HWY_RESTRICT data) {
  for (size_t frame = 0; frame < quantum; frame += 4) {
    FourFrames frames;
    load_across([&](size_t line) HWY_ATTR { return lines + line * quantum + frame; }, frames);
    HWY_UNROLL(4)
    for (size_t k = 0; k < 4; ++k) store(frames[k], data + (frame + k) * bin_floats);
  }
  for (size_t i = 0; i < used * quantum; i += lanes) store(splat(0), lines + i);
}

/// The spectra of one vector's worth of both ears' lines.
HWY_NOINLINE void transform_lines(const float* twiddles, float* lines, size_t used, float* data) {
  lines_to_bins(lines, used, data);
  lines_to_bins(lines + most_filters * quantum, used, data + lanes);
  fft_stage<256, false>(twiddles, data);
  fft_stage<64, false>(twiddles, data);
  fft_stage<16, false>(twiddles, data);
  fft_stage<4, false>(twiddles, data);
}

void transform_filters(const float* twiddles, float* lines, float* work, float* spectra) {
  for (size_t first = 0; first < most_filters; first += lanes) {
    transform_lines(twiddles, lines + first * quantum, lanes, work);
    for (size_t i = 0; i < 2 * bins; ++i) store(load(work + i * lanes), spectra + i * most_filters + first);
  }
}

void convolve_lines(const float* twiddles, const float* spectra, size_t filters, size_t parts, float* lines,
                    float* work, float* tail) {
  for (size_t first = 0; first < filters; first += lanes) {
    // With one part, the first vector's products can take the place of its spectra.
    float* data = first == 0 && parts == 1 ? work + bins * bin_floats : work;
    transform_lines(twiddles, lines + first * quantum, std::min(lanes, filters - first), data);
    for (size_t part = 0; part < parts; ++part) {
      const float* filter = spectra + part * bins * 2 * most_filters + first;
      float* sum = work + (1 + part) * bins * bin_floats;
      for (size_t at = 0; at < bins * bin_floats; at += bin_floats, filter += 2 * most_filters) {
        const Complex product = times(load_bin(data + at), {load(filter), load(filter + most_filters)});
        const Complex swapped{product.imaginary, product.real};
        store_bin(first == 0 ? swapped : plus(swapped, load_bin(sum + at)), sum + at);
      }
    }
  }
  for (size_t part = 0; part < parts; ++part) {
    float* sum = work + (1 + part) * bins * bin_floats;
    fft_stage<4, true>(twiddles, sum);
    fft_stage<16, true>(twiddles, sum);
    fft_stage<64, true>(twiddles, sum);
    fft_stage<256, true>(twiddles, sum);
    for (size_t bin = 0; bin < bins; bin += 4) {
      add_lanes(sum + bin * bin_floats + lanes, bin_floats, tail + part * quantum + bin);
      add_lanes(sum + bin * bin_floats, bin_floats, tail + (parts + 1 + part) * quantum + bin);
    }
  }
}

}  // namespace knell::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "dsp/mix.hpp"

namespace knell::spatial {

HWY_EXPORT(transform_filters);
HWY_EXPORT(convolve_lines);

EarConvolver::EarConvolver(const std::vector<std::vector<float>>& filters)
    : filters_(filters.size()),
      parts_(dsp::next_multiple(filters.front().size(), dsp::quantum) / dsp::quantum),
      spectra_(parts_ * bins * bin_room),
      work_((1 + parts_) * bins * bin_room) {
  for (std::size_t i = 0; i < bins; ++i) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(i) / bins;
    twiddles_.insert(twiddles_.end(), {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
  }
  alignas(64) float lines[2 * most_filters * dsp::quantum] = {};
  for (std::size_t part = 0; part < parts_; ++part) {
    const std::size_t first = part * dsp::quantum, count = std::min(dsp::quantum, filters.front().size() - first);
    for (std::size_t filter = 0; filter < filters_; ++filter)
      for (std::size_t i = 0; i < count; ++i) lines[filter * dsp::quantum + i] = filters[filter][first + i] / bins;
    HWY_DYNAMIC_DISPATCH(transform_filters)(twiddles_.data(), lines, work_.data(), &spectra_[part * bins * bin_room]);
  }
}

void EarConvolver::process(float* lines, float* tail, float* left, float* right) {
  HWY_DYNAMIC_DISPATCH(convolve_lines)(twiddles_.data(), spectra_.data(), filters_, parts_, lines, work_.data(), tail);
  for (float* ear : {left, right}) {
    dsp::mix(tail, {ear, {1, 1}});
    float* vacated = std::copy(tail + dsp::quantum, tail + (parts_ + 1) * dsp::quantum, tail);
    tail = std::fill_n(vacated, dsp::quantum, 0.0F);
  }
}

}  // namespace knell::spatial
#endif
