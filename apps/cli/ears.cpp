#include "inputs.hpp"
#include "knell/sofa.hpp"

namespace knell::cli {

Outcome ears([[maybe_unused]] const Arguments& arguments) {
#ifdef KNELL_HAS_SOFA
  if (Outcome differ = check_outputs_differ(arguments); differ.code != Outcome::done) return differ;
  const Result<EarTable> table = load_ears(path_from_utf8(arguments.input));
  if (!table) return table.error();
  return write_file(path_from_utf8(arguments.output), ears_to_bytes(*table));
#else
  return Error{"this build cannot read SOFA files"};
#endif
}

}  // namespace knell::cli
