#include <fcntl.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <system_error>
#include <utility>

#include "knell/data.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace knell {
namespace {

std::FILE* open_c_file(const std::filesystem::path& path, std::string_view mode) {
#ifdef _WIN32
  return _wfopen(path.c_str(), std::wstring{mode.begin(), mode.end()}.c_str());
#else
  return std::fopen(path.c_str(), std::string{mode}.c_str());
#endif
}

/// Fails if the file is there. msvcrt's `fopen` has no "x" for that.
std::FILE* create_c_file(const std::filesystem::path& path) {
#ifdef _WIN32
  const int file = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, 0600);
#else
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
#endif
  return file >= 0 ? fdopen(file, "wb") : nullptr;
}

// A file with no name vanishes with its program, however that ends. Only Linux has them, and not on every disk.
#if defined(O_TMPFILE) && !defined(__EMSCRIPTEN__)
std::FILE* create_unnamed_file(const std::filesystem::path& folder) {
  if (access("/proc/self/fd", F_OK) != 0) return nullptr;
  const int file = open((folder / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  return file >= 0 ? fdopen(file, "wb") : nullptr;
}
bool give_name(std::FILE* file, const std::filesystem::path& path) {
  const std::string handle = "/proc/self/fd/" + std::to_string(fileno(file));
  return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}
#else
std::FILE* create_unnamed_file(const std::filesystem::path&) { return nullptr; }
bool give_name(std::FILE*, const std::filesystem::path&) { return false; }
#endif

bool reach_disk(std::FILE* file) {
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0;
#endif
}

/// Unlike `canonical`, this follows a link to a file that does not exist yet.
std::filesystem::path follow_links(std::filesystem::path path) {
  std::error_code error;
  while (std::filesystem::is_symlink(path, error))
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  return path;
}

}  // namespace

struct OutputFile::State {
  std::string name;
  std::filesystem::path target;     ///< Empty when writing in place.
  std::filesystem::path temporary;  ///< Empty while the file has no name.
  std::filesystem::file_status old;
  std::FILE* file = nullptr;
  Status status;

  ~State() {
    if (file != nullptr) std::fclose(file);
    std::error_code ignored;
    if (!temporary.empty()) std::filesystem::remove(temporary, ignored);
  }

  const Status& check(const std::error_code& error) {
    if (status && error) status = Error{name + ": cannot write: " + error.message()};
    return status;
  }
  const Status& check(bool worked) { return worked ? status : check(std::error_code{errno, std::generic_category()}); }

  void open_beside(const std::filesystem::path& path) {
    target = follow_links(path);
    if (exists(old)) {
      // Renaming would replace even a read-only file.
      std::FILE* const writable = open_c_file(target, "r+b");
      if (!check(writable != nullptr)) return;
      std::fclose(writable);
    }
    file = create_unnamed_file(target.parent_path());
    if (file == nullptr) take_temporary_name();
  }

  /// Takes the first name that is free, or whose file a killed program has left untouched for an hour.
  void take_temporary_name() {
    for (int number = 0; status && temporary.empty(); ++number) {
      const auto path = target.parent_path() / (".knell-" + std::to_string(number) + ".tmp");
      std::error_code missing;
      const auto written = std::filesystem::last_write_time(path, missing);
      if (!missing && written < std::filesystem::file_time_type::clock::now() - std::chrono::hours{1})
        std::filesystem::remove(path, missing);
      const bool taken = file != nullptr ? give_name(file, path) : (file = create_c_file(path)) != nullptr;
      if (taken) temporary = path;
      check(taken || errno == EEXIST);
    }
  }
};

Result<OutputFile> OutputFile::create(const std::filesystem::path& path, Replace replace) {
  if (path.empty()) return Error{"the file to write has no name"};
  auto state = std::make_unique<State>();
  state->name = to_utf8(path);
  std::error_code error;
  const auto old = state->old = std::filesystem::status(path, error);
  if (!status_known(old)) {
    state->check(error);
  } else if (replace == Replace::at_once || (exists(old) && !is_regular_file(old))) {
    state->file = open_c_file(path, "wb");
    state->check(state->file != nullptr);
  } else {
    state->open_beside(path);
  }
  if (!state->status) return state->status.error();
  return OutputFile{std::move(state)};
}

OutputFile::OutputFile(std::unique_ptr<State> state) : state_(std::move(state)) {}
OutputFile::OutputFile(OutputFile&& other) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&& other) noexcept = default;
OutputFile::~OutputFile() = default;

Status OutputFile::write(std::string_view bytes) {
  if (state_->file == nullptr) state_->check(std::make_error_code(std::errc::bad_file_descriptor));
  if (!state_->status || bytes.empty()) return state_->status;
  return state_->check(std::fwrite(bytes.data(), 1, bytes.size(), state_->file) == bytes.size());
}

Status OutputFile::rewrite_start(std::string_view bytes) {
  std::FILE* const file = state_->file;
  if (!write({}) || !state_->check(std::fflush(file) == 0)) return state_->status;
  if (std::fseek(file, 0, SEEK_SET) != 0) return state_->check(errno == ESPIPE);
  if (!write(bytes)) return state_->status;
  return state_->check(std::fflush(file) == 0 && std::fseek(file, 0, SEEK_END) == 0);
}

Status OutputFile::finish() {
  State& state = *state_;
  if (state.file == nullptr) return state.status;
  const bool replacing = !state.target.empty();
  // Without this, a power cut just after the rename could leave an empty file in the old one's place.
  if (state.status) state.check(std::fflush(state.file) == 0 && (!replacing || reach_disk(state.file)));
  if (replacing) state.take_temporary_name();
  state.check(std::fclose(std::exchange(state.file, nullptr)) == 0);
  if (!state.status || !replacing) return state.status;
  std::error_code error, ignored;  // Some file systems have no permissions.
  if (exists(state.old)) std::filesystem::permissions(state.temporary, state.old.permissions(), ignored);
  std::filesystem::rename(state.temporary, state.target, error);
  if (!error) state.temporary.clear();
  return state.check(error);
}

Status write_file(const std::filesystem::path& path, std::string_view bytes) {
  auto file = OutputFile::create(path);
  if (!file) return file.error();
  if (Status written = file->write(bytes); !written) return written;
  return file->finish();
}

}  // namespace knell
