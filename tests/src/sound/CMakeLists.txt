find_package(hwy CONFIG REQUIRED) # For the mixer's headers.
knell_add_test(sound hwy::hwy)
