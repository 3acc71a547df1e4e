#include <CLI/CLI.hpp>
#include <exception>
#include <sstream>

#include "commands.hpp"
#include "knell/internal/json.hpp"
#include "knell/scene.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

using Command = Outcome (*)(const Arguments&);

/// CLI11's own conversions read 010 as eight, wrap -1 round and let NaN through.
template <class Number, class Target>
void add_number(CLI::App& app, const std::string& name, Target& target, Number low, Number high,
                const std::string& type, const std::string& help) {
  const auto store = [&target, name, low, high](const std::string& text) {
    std::istringstream stream{text};  // libc++ has no from_chars for doubles before version 20.
    Number number{};
    if (text.find_first_of("0123456789.") != 0 || !(stream >> number) || !stream.eof() || number < low || number > high)
      throw CLI::ValidationError{name, "expected a number from " + CLI::detail::to_string(low) + " to " +
                                           CLI::detail::to_string(high) + ", not " + in_quotes(text)};
    target = number;
  };
  app.add_option_function<std::string>(name, store, help)->type_name(type);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "knell " KNELL_VERSION);
    app_.footer("A SOUND is an audio file, a *.sound.json or .mres file, or a ZzFX line in quotes.");
    app_.require_subcommand(0, 1);
    add_scene_commands();
    add_sound_commands();
    add_other_commands();
  }

  Outcome run(int count, const char* const* words) {
    if (count > 1 && words[1][0] != '-' && std::ranges::find(names_, words[1]) == names_.end())
      return {Outcome::wrong_usage, "unknown command " + in_quotes(words[1]) + suggestion(words[1], names_)};
    try {
      app_.parse(count, words);
    } catch (const CLI::Success& help) {
      app_.exit(help);
      return {};
    } catch (const CLI::ParseError& error) {
      return misused(error.what());
    }
    if (!chosen_) return misused("a command is needed");
    // Further sounds are taken as they are left over, since CLI11 would split a ZzFX line such as [1,0,440].
    for (const std::string& word : app_.remaining(true)) {
      if (word == "--") continue;
      if (word.starts_with('-')) return misused("unknown option " + in_quotes(word));
      arguments_.more_inputs.push_back(word);
    }
    return chosen_(arguments_);
  }

 private:
  Outcome misused(const std::string& cause) const {
    const std::vector<CLI::App*> given = app_.get_subcommands();
    return {Outcome::wrong_usage,
            cause + "; see knell " + (given.empty() ? "" : given[0]->get_name() + " ") + "--help"};
  }

  CLI::App& add_command(std::string_view name, Command command, const std::string& help) {
    names_.push_back(name);
    return *app_.add_subcommand(std::string{name}, help)->callback([this, command] { chosen_ = command; });
  }

  void add_input(CLI::App& app, const std::string& name, const std::string& help) {
    add_path(app, name, arguments_.input, help)->required()->type_name("");
  }

  static CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path, const std::string& help) {
    const auto is_named = [](const std::string& text) { return text.empty() ? "the name is empty" : ""; };
    return app.add_option(name, path, help)->type_name("PATH")->check(is_named);
  }

  void add_seed(CLI::App& app, const std::string& help) {
    add_number<std::uint64_t>(app, "--seed", arguments_.seed, 0, UINT64_MAX, "N", help);
  }

  void add_json(CLI::App& app) { app.add_flag("--json", arguments_.json, "Print JSON"); }
  void add_float(CLI::App& app) { app.add_flag("--float", arguments_.float_samples, "Write 32-bit float"); }

  void add_mode(CLI::App& app) {
    const auto store = [this](const std::string& name) {
      const Result<OutputMode> mode = parse_output_mode(name);
      if (!mode) throw CLI::ValidationError{"--mode", mode.error().message};
      arguments_.mode = *mode;
    };
    app.add_option_function<std::string>("--mode", store, "stereo, mono, binaural, hrtf, steam, 5.1 or 7.1")
        ->type_name("MODE");
  }

  void add_scene_commands() {
    const std::string seed_help = "In place of the scene's seed";
    CLI::App& playing = add_command("play", play, "Play a scene or a sound");
    add_input(playing, "SCENE_OR_SOUND", "What to play");
    add_mode(playing);
    add_seed(playing, seed_help);
    playing.add_option("--device", arguments_.device, "An output from `knell devices`")->type_name("NAME");

    CLI::App& rendering = add_command("render", render, "Mix a scene, or write sounds' own samples, to WAV");
    rendering.allow_extras();
    add_input(rendering, "SCENE_OR_SOUND", "A scene, one or more sounds, or a folder of sounds");
    add_path(rendering, "-o,--output", arguments_.output, "A WAV file, or a folder for several sounds")->required();
    add_float(rendering);
    add_mode(rendering);
    add_seed(rendering, seed_help);
    add_number<std::size_t>(rendering, "--block", arguments_.block, 1, 1 << 20, "FRAMES",
                            "What each render() asks for");
    add_path(rendering, "--report", arguments_.report, "Write voices, rays and events as JSON");
    add_path(rendering, "--captions", arguments_.captions, "Write captions as WebVTT");

    CLI::App& probing = add_command("probe", probe, "Print the room, walls and paths that the engine has measured");
    add_input(probing, "SCENE", "A scene, or an OBJ or glTF level");
    add_json(probing);
    const auto store_up = [this](const std::string& axis) {
      arguments_.up = axis == "z" ? Space::Up::z : Space::Up::y;
    };
    probing.add_option_function<std::string>("--up", store_up, "A level's up axis; by default y")
        ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case))
        ->type_name("AXIS");
    add_number(probing, "--time", arguments_.time, 0.0, max_scene_seconds, "SECONDS",
               "Scene time; by default when the first sound starts");
    add_seed(probing, seed_help);
    add_path(probing, "--map", arguments_.map, "Draw it from above, as SVG");
  }

  void add_sound_commands() {
    const std::string save_help = "Save it as a *.sound.json file";
    CLI::App& telling = add_command("info", info, "Print a sound's channels, rate, length and loop");
    add_input(telling, "SOUND", "The sound");
    add_json(telling);

    CLI::App& shortening = add_command("zzfx", zzfx, "Print the shortest ZzFX line for a sound");
    add_input(shortening, "SOUND", "A ZzFX line, or a file that holds a ZzFX sound");
    add_path(shortening, "-o,--output", arguments_.output, save_help);

    CLI::App& making = add_command("new", new_sound, "Print a fresh ZzFX line");
    add_input(making, "PRESET", "pickup, laser, explosion, hit, jump, blip, powerup or random");
    add_seed(making, "The same seed gives the same line");
    add_path(making, "-o,--output", arguments_.output, save_help);
  }

  void add_other_commands() {
    CLI::App& stepping = add_command("steps", steps, "Find the footsteps in an animation");
    add_input(stepping, "ANIMATION", "A BVH or glTF file");
    add_json(stepping);
    stepping.add_option("--clip", arguments_.clip, "One of several; by default the first")->type_name("NAME");
    CLI::Option* left = stepping.add_option("--left", arguments_.left_foot, "The left foot")->type_name("BONE");
    CLI::Option* right = stepping.add_option("--right", arguments_.right_foot, "The right foot")->type_name("BONE");
    left->needs(right);
    right->needs(left);

    CLI::App& fitting = add_command("ears", ears, "Prepare an HRTF, so that a game loads it with no library");
    add_input(fitting, "SOFA", "A SOFA file");
    add_path(fitting, "-o,--output", arguments_.output, "A *.ears file")->required();

    CLI::App& striking = add_command("materials", materials, "Write a WAV file of each material being struck");
    add_input(striking, "DIR", "The folder to write to");
    add_float(striking);
    add_mode(striking);

    add_json(add_command("devices", devices, "List the sound outputs"));
  }

  CLI::App app_{"A game-audio engine that needs no sample library and no baking.", "knell"};
  std::vector<std::string_view> names_;
  Arguments arguments_;
  Command chosen_ = nullptr;
};

}  // namespace
}  // namespace knell::cli

int main(int count, char** words) {
  using knell::cli::Outcome;
  knell::cli::report_failed_writes();
  Outcome outcome;
  try {
    outcome = knell::cli::CommandLine{}.run(count, words);
  } catch (const std::bad_alloc&) {
    outcome = knell::Error{"out of memory"};
  } catch (const std::exception& error) {
    outcome = knell::Error{error.what()};
  }
  if (outcome.code == Outcome::done) outcome = knell::cli::finish_printing();
  knell::cli::end_if_interrupted();
  if (!outcome.message.empty()) knell::cli::say(outcome.message);
  return outcome.code;
}
