#include "adapters/bullet/bullet_world.hpp"
#include "physics/tumbling.hpp"

int main(int argc, char** argv) {
  return knell::bench::tumbling_main(
      argc, argv, [](int bodies) { knell::bench::time_tumbling<knell::test::BulletWorld>("Bullet", bodies); });
}
