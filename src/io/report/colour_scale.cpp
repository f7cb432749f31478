#include "io/report/colour_scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/math.hpp"
#include "io/report/markup.hpp"

namespace talus {
namespace {

constexpr std::size_t most_limits = 8;
// Keeps a value such as 100 x 0.03 in the class that begins at 3.
constexpr double round_off = 1 + 1e-12;

// Each darkens steadily, so that it reads in grey print and to the colour-blind.
using Ramp = std::array<Colour, 5>;
constexpr Ramp count_ramp = {
    {{255, 236, 130}, {140, 208, 120}, {40, 168, 165}, {36, 100, 176}, {36, 24, 112}}};
// Deposits are mostly lone cells, which a pale colour would hide.
constexpr Ramp deposit_ramp = {{{246, 134, 24}, {222, 56, 44}, {164, 20, 104}, {88, 20, 128}, {16, 12, 56}}};
constexpr Ramp energy_ramp = {{{255, 238, 140}, {252, 174, 66}, {232, 88, 48}, {164, 28, 90}, {62, 12, 88}}};
constexpr Ramp speed_ramp = {
    {{255, 226, 170}, {250, 152, 140}, {222, 76, 150}, {140, 36, 160}, {48, 16, 112}}};
constexpr Ramp height_ramp = {{{190, 244, 214}, {96, 204, 214}, {56, 140, 220}, {88, 66, 186}, {78, 10, 96}}};

const Ramp& ramp_of(const MapLayer& layer) {
  if (layer.statistic == Statistic::deposits) return deposit_ramp;
  if (layer.is_zero_unreached()) return count_ramp;
  if (layer.quantity == Quantity::energy) return energy_ramp;
  return layer.quantity == Quantity::speed ? speed_ramp : height_ramp;
}

Colour colour_at(const Ramp& ramp, double share) {
  const double place = share * static_cast<double>(ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = static_cast<std::uint8_t>(
        std::lround(std::lerp(ramp[below][i], ramp[below + 1][i], place - static_cast<double>(below))));
  }
  return colour;
}

/// The products of `factors` and a power of ten above `low`, up to `high`.
std::vector<double> series(const std::vector<double>& factors, double low, double high) {
  std::vector<double> values;
  for (int exponent = static_cast<int>(std::floor(std::log10(low))); exponent <= std::log10(high);
       ++exponent) {
    for (const double factor : factors) {
      const double value = factor * std::pow(10.0, exponent);
      if (value > low * round_off && value <= high) values.push_back(value);
    }
  }
  return values;
}

/// The finest series that makes few enough classes.
std::vector<double> logarithmic_limits(double low, double high) {
  std::vector<double> limits = series({1, 2, 5}, low, high);
  if (limits.size() > most_limits) limits = series({1, 3}, low, high);
  if (limits.size() > most_limits) limits = series({1}, low, high);
  return limits;
}

std::vector<double> limits_of(const MapLayer& layer, double least, double greatest) {
  if (layer.is_count()) return logarithmic_limits(1, greatest);
  const double below_greatest = greatest / round_off / round_off;
  if (layer.statistic == Statistic::reach) return logarithmic_limits(least, below_greatest);
  // Intensity classes commonly change at 30 and 300 kJ.
  if (layer.quantity == Quantity::energy) {
    return series({1, 3}, std::clamp(20.0, greatest / 3e4, greatest / 1e3), below_greatest);
  }
  if (layer.quantity == Quantity::height) return logarithmic_limits(greatest / 200, below_greatest);
  const double step = round_step(greatest / (most_limits + 2));
  return multiples(step, step, greatest - step / 1000);
}

}  // namespace

ColourScale::ColourScale(const MapLayer& layer, const MapValues& values)
    : layer_(layer), unit_(layer.statistic == Statistic::reach ? "%" : layer.unit) {
  MapLayer widest = layer;
  if (!layer.is_zero_unreached()) widest.statistic = Statistic::maximum;
  double least = infinity;
  values.reached().for_each([&](Cell cell) {
    const double value = shown(values.at(widest, cell));
    least = std::fmin(least, value);
    greatest_ = std::fmax(greatest_, value);
  });
  if (greatest_ > 0 && std::isfinite(greatest_)) limits_ = limits_of(layer, least, greatest_);

  for (std::size_t i = 0; i <= limits_.size(); ++i) {
    const double share =
        limits_.empty() ? 0.75 : static_cast<double>(i) / static_cast<double>(limits_.size());
    colours_.push_back(colour_at(ramp_of(layer), share));
  }
}

double ColourScale::shown(double value) const {
  if (layer_.is_zero_unreached() && value == 0) return no_value;
  return layer_.statistic == Statistic::reach ? 100 * value : value;
}

std::size_t ColourScale::class_of(double shown) const {
  return std::ranges::upper_bound(limits_, shown * round_off) - limits_.begin();
}

std::string ColourScale::label(std::size_t index) const {
  const bool last = index == limits_.size();
  if (layer_.is_count()) {
    const double low = index == 0 ? 1 : limits_[index - 1];
    const double high = last ? greatest_ : limits_[index] - 1;
    return high > low ? fmt::format("{} – {}", rounded(low), rounded(high)) : rounded(low);
  }
  if (limits_.empty()) return fmt::format("up to {}", rounded(greatest_));
  if (index == 0) return fmt::format("under {}", rounded(limits_[0]));
  if (last) return fmt::format("{} or more", rounded(limits_.back()));
  return fmt::format("{} – {}", rounded(limits_[index - 1]), rounded(limits_[index]));
}

std::string ColourScale::legend() const {
  if (layer_.is_count() && greatest_ == 0) return R"(<p class="note">There are none.</p>)";
  std::string items;
  for (std::size_t i = colours_.size(); i-- > 0;) {
    items +=
        fmt::format(R"(<li><i style="background:#{:02x}"></i>{}</li>)", fmt::join(colours_[i], ""), label(i));
  }
  return fmt::format(R"(<ul class="classes">{}</ul>)", items);
}

}  // namespace talus
