knell_add_test(dsp Eigen3::Eigen)
