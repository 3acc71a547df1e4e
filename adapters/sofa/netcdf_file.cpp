#include "netcdf_file.hpp"

#include <netcdf.h>
#include <netcdf_mem.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <array>
#include <cstdint>

#include "knell/result.hpp"

namespace knell::sofa {
namespace {

/// Compression lets a small file claim any size.
constexpr double most_numbers_a_variable = 1 << 27;

std::mutex netcdf_mutex;

/// Null if netCDF, or that function of it or of its own libraries, is missing.
void* find_in_netcdf(const char* name) {
#ifdef _WIN32
  static const HMODULE library = LoadLibraryA(KNELL_NETCDF);
  return library != nullptr ? reinterpret_cast<void*>(GetProcAddress(library, name)) : nullptr;
#else
  static void* const library = dlopen(KNELL_NETCDF, RTLD_LAZY | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, name) : nullptr;
#endif
}

#define KNELL_NC(name) reinterpret_cast<decltype(&nc_##name)>(find_in_netcdf("nc_" #name))

void check_netcdf(int status) {
  if (status != NC_NOERR) throw Error{std::string{"it is damaged ("} + KNELL_NC(strerror)(status) + ')'};
}

/// HDF5 1.10 frees uninitialised pointers if it meets damage while it sorts a group's links, as netCDF has it do. So
/// they are first read unsorted. Later versions have no function of this name.
bool has_damaged_links(std::string& bytes) {
  using Id = std::int64_t;
  using Visitor = int (*)(Id, const char*, const void*, void*);
  const auto open = reinterpret_cast<Id (*)(void*, std::size_t, unsigned)>(find_in_netcdf("H5LTopen_file_image"));
  const auto visit = reinterpret_cast<int (*)(Id, int, int, Visitor, void*)>(find_in_netcdf("H5Lvisit"));
  if (open == nullptr || visit == nullptr || !bytes.starts_with("\x89HDF")) return false;
  constexpr int by_name = 0, in_native_order = 2;
  const Id file = open(bytes.data(), bytes.size(), 0);
  if (file < 0) return false;  // netCDF says why.
  const int status =
      visit(file, by_name, in_native_order, [](Id, const char*, const void*, void*) { return 0; }, nullptr);
  reinterpret_cast<int (*)(Id)>(find_in_netcdf("H5Fclose"))(file);
  return status < 0;
}

}  // namespace

NetcdfFile::NetcdfFile(std::string& bytes) : lock_(netcdf_mutex) {
  if (!bytes.starts_with("\x89HDF") && !bytes.starts_with("CDF")) throw Error{"it is not a SOFA file"};
  if (KNELL_NC(open_mem) == nullptr)
    throw Error{"a SOFA file needs netCDF (" KNELL_NETCDF "); install that, or convert the file with `knell ears`"};
  // HDF5 prints a trace for each attribute that netCDF looks for in vain, and netCDF quiets only its first thread.
  if (void* const set_printer = find_in_netcdf("H5Eset_auto2"))
    reinterpret_cast<int (*)(std::int64_t, void*, void*)>(set_printer)(0, nullptr, nullptr);
  if (has_damaged_links(bytes)) check_netcdf(NC_EHDFERR);
  check_netcdf(KNELL_NC(open_mem)("sofa", NC_NOWRITE, bytes.size(), bytes.data(), &id_));
}

NetcdfFile::~NetcdfFile() { KNELL_NC(close)(id_); }

NetcdfFile::Variable NetcdfFile::variable(const char* name) const {
  int variable = 0, rank = 0;
  if (KNELL_NC(inq_varid)(id_, name, &variable) != NC_NOERR) return {};
  std::array<int, NC_MAX_VAR_DIMS> dimensions{};
  check_netcdf(KNELL_NC(inq_var)(id_, variable, nullptr, nullptr, &rank, dimensions.data(), nullptr));
  Variable found;
  double count = 1;
  for (int i = 0; i < rank; ++i) {
    check_netcdf(KNELL_NC(inq_dimlen)(id_, dimensions[i], &found.shape.emplace_back()));
    count *= static_cast<double>(found.shape.back());
  }
  if (count > most_numbers_a_variable) throw Error{std::string{name} + " unpacks to more than the limit of 512 MiB"};
  found.values.resize(static_cast<std::size_t>(count));
  if (count > 0) check_netcdf(KNELL_NC(get_var_float)(id_, variable, found.values.data()));
  return found;
}

std::string NetcdfFile::attribute(const char* variable, const char* name) const {
  int owner = NC_GLOBAL;
  nc_type type = NC_NAT;
  std::size_t size = 0;
  if (variable != nullptr && KNELL_NC(inq_varid)(id_, variable, &owner) != NC_NOERR) return {};
  if (KNELL_NC(inq_att)(id_, owner, name, &type, &size) != NC_NOERR) return {};
  std::string text(type == NC_CHAR ? size : 0, '\0');
  if (type == NC_CHAR) check_netcdf(KNELL_NC(get_att_text)(id_, owner, name, text.data()));
  if (type == NC_STRING && size == 1) {
    char* held = nullptr;
    check_netcdf(KNELL_NC(get_att_string)(id_, owner, name, &held));
    text = held != nullptr ? held : "";
    KNELL_NC(free_string)(1, &held);
  }
  return text.substr(0, text.find_last_not_of(std::string{" \0", 2}) + 1);
}

}  // namespace knell::sofa
