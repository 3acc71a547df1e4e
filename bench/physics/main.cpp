#include "bullet/bullet_world.hpp"
#include "physics/tumbling.hpp"

int main(int argc, char** argv) { return knell::bench::tumbling_main<knell::test::BulletWorld>("Bullet", argc, argv); }
