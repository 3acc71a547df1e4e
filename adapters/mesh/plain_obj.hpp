#pragma once

#include <string>
#include <string_view>

#include "knell/result.hpp"

namespace knell {

/// An OBJ file's vertices, faces and material names alone, spelt in the one way that Assimp reads rightly.
///
/// Without a word, Assimp passes over a vertex that is indented, has a number such as ".5", or has a colour with alpha,
/// which shifts every later one. It also looks for the material library in the working folder, and searches all the
/// objects so far at each new one.
Result<std::string> plain_obj(std::string_view text);

}  // namespace knell
