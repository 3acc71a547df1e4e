#include "program.hpp"

int main(int argc, char** argv) { return knell::player::run(argc, argv); }
