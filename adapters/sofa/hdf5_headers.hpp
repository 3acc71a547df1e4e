#pragma once

#include <string_view>

namespace knell::sofa {

/// Whether an HDF5 file's object headers match their checksums. libmysofa does not look at them, and one wrong byte in
/// an attribute's length can keep it counting for years.
bool has_intact_headers(std::string_view file);

}  // namespace knell::sofa
