find_package(Eigen3 REQUIRED NO_MODULE)

add_library(knell_test_support STATIC)
knell_configure(knell_test_support)
target_include_directories(knell_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(knell_test_support PUBLIC KNELL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(knell_test_support PUBLIC knell::core GTest::gtest rapidcheck PRIVATE Eigen3::Eigen)
