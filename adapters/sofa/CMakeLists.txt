find_package(netCDF CONFIG QUIET)
find_package(Eigen3 QUIET NO_MODULE)
knell_needs("the SOFA adapter" knell::data netCDF::netcdf Eigen3::Eigen)

knell_add_library(sofa PUBLIC knell::core PRIVATE knell::data $<BUILD_INTERFACE:Eigen3::Eigen>
  $<$<BOOL:${CMAKE_DL_LIBS}>:-l${CMAKE_DL_LIBS}>)
# netCDF brings dozens of libraries, so it is not linked, but loaded for the first SOFA file.
target_include_directories(knell_sofa SYSTEM PRIVATE $<TARGET_PROPERTY:netCDF::netcdf,INTERFACE_INCLUDE_DIRECTORIES>)
if(WIN32)
  target_compile_definitions(knell_sofa PRIVATE KNELL_NETCDF="$<TARGET_FILE_NAME:netCDF::netcdf>")
else()
  target_compile_definitions(knell_sofa PRIVATE KNELL_NETCDF="$<TARGET_SONAME_FILE_NAME:netCDF::netcdf>")
endif()
