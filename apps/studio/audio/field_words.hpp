#pragma once

#include <QString>

#include "knell/result.hpp"

namespace knell::studio {

/// An error with the labels of Studio's fields in place of a file's keys: "Layer 2, Far range" for
/// `layers[1].max_distance`. One about a key that has no field keeps its line number.
QString in_field_words(const Error& error);

}  // namespace knell::studio
