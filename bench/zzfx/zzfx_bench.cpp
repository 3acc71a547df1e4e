// Times ZzFX synthesis, and a first impact, beside the zzfx package under Node.
//   npm install --prefix tools/zzfx --omit dev
//   bench_zzfx [LINES.tsv]
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "knell/impact.hpp"
#include "knell/output.hpp"
#include "knell/zzfx.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"

namespace {

std::vector<knell::ZzfxParams> read_lines(const std::string& file) {
  std::vector<knell::ZzfxParams> lines;
  std::ifstream rows{file};
  for (std::string row; std::getline(rows, row);) {
    const std::size_t open = row.find("\t[");
    if (open == std::string::npos) continue;
    if (const auto line = knell::read_zzfx_line(row.substr(open, row.find(']', open) + 1 - open)))
      lines.push_back(line->params);
  }
  return lines;
}

struct NodeSeconds {
  double all_lines = 0, one_second_sound = 0;
};

/// Zeros if Node or the package is missing.
NodeSeconds time_node(const std::string& file) {
  // Through the environment, so that the shell takes no part of a name as a command.
  setenv("KNELL_PEER", KNELL_SOURCE_DIR "/tools/zzfx/peer.js", 1);
  setenv("KNELL_LINES", file.c_str(), 1);
  FILE* node = popen(R"(node "$KNELL_PEER" time "$KNELL_LINES")", "r");
  if (node == nullptr) return {};
  NodeSeconds seconds;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count is checked, and the numbers are our own.
  const bool answered = std::fscanf(node, "%lf %lf", &seconds.all_lines, &seconds.one_second_sound) == 2;
  return pclose(node) == 0 && answered ? seconds : NodeSeconds{};
}

double time_knell(const std::vector<knell::ZzfxParams>& lines) {
  std::vector<double> passes(3);
  for (double& seconds : passes) {
    seconds = knell::bench::cpu_seconds([&] {
      for (const knell::ZzfxParams& line : lines)
        if (!knell::synthesize_zzfx(line)) std::abort();
    });
  }
  return knell::bench::median(passes);
}

double time_slowest_impact() {
  double slowest = 0;
  const knell::MaterialTable materials;
  for (const knell::MaterialDesc& material : materials.all())
    slowest = std::max(slowest,
                       knell::bench::cpu_seconds([&] { knell::synthesize_impact(material.timbre, {.strength = 1}); }));
  return slowest;
}

}  // namespace

int main(int count, char** arguments) {
  using knell::bench::figure, knell::bench::print_row;
  const std::string file = count > 1 ? arguments[1] : KNELL_SOURCE_DIR "/tests/src/zzfx/reference.tsv";
  const std::vector<knell::ZzfxParams> lines = read_lines(file);
  if (lines.empty()) return 1;
  double samples = 0;
  for (const knell::ZzfxParams& line : lines) samples += knell::zzfx_seconds(line) * knell::zzfx_rate;

  knell::bench::print_heading({std::to_string(lines.size()) + " ZzFX lines", "ns a sample", "times Node's speed",
                               "the slowest first impact, ms"});
  const NodeSeconds node = time_node(file);
  const bool has_node = node.all_lines > 0;
  if (has_node)
    print_row({"Node", figure(node.all_lines / samples * 1e9), "1",
               figure(node.one_second_sound * 1e3) + " for a one-second line"});
  for (const char* set : {"avx512", "avx2", "sse4", "scalar"}) {
    if (!knell::limit_instruction_set(set)) continue;
    const double seconds = time_knell(lines);
    print_row({"knell, " + std::string{knell::instruction_set()}, figure(seconds / samples * 1e9),
               has_node ? figure(node.all_lines / seconds) : "", figure(time_slowest_impact() * 1e3)});
  }
}
