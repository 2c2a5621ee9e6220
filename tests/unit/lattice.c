// The lattice kernel against flows whose answers are known.
#include "support/unit.h"

// A square of cells in x and z with a border. It has no extent in y: its rows are 0 cells apart.
typedef struct {
  int side, cells;
  float *memory;
  int32_t *walls;
  LatticeStep job;
} Square;

static Square make_square(int inner, double viscosity) {
  Square square = {.side = inner + 2,
                   .cells = (int)round_up((size_t)(inner + 2) * (inner + 2), LATTICE_PADDING)};
  const size_t stride = (size_t)square.cells + 256;
  square.memory = calloc(23 * stride, sizeof(float));
  square.walls = calloc(stride, sizeof(int32_t));
  assert_true(square.memory && square.walls);
  square.job = (LatticeStep){.from = square.memory + stride,
                             .to = square.memory + 11 * stride,
                             .lift = square.memory,
                             .swell = square.memory,
                             .sponge = square.memory,
                             .walls = square.walls,
                             .stride = stride,
                             .plane = square.side,
                             .relaxation_time = (float)(0.5 + 3 * viscosity)};
  return square;
}

static float *moment_at(const Square *square, int moment, int x, int z) {
  return (float *)square->job.from + moment * square->job.stride + (size_t)z * square->side + x;
}

static void set_cell(const Square *square, int x, int z, double excess, double ux, double uz) {
  float moments[MOMENT_COUNT];
  equilibrium((float)excess, (float)(1 + excess), (float[]){(float)ux, 0, (float)uz}, moments);
  for (int moment = 0; moment < MOMENT_COUNT; moment++)
    *moment_at(square, moment, x, z) = moments[moment];
}

static double velocity_x(const Square *square, int x, int z) {
  return momentum_of(*moment_at(square, moment_along(0, 1), x, z),
                     *moment_at(square, moment_along(0, -1), x, z));
}

static void step(Square *square) {
  run_lattice_step(device, &square->job, square->cells);
  float *written = square->job.to;
  square->job.to = (float *)square->job.from;
  square->job.from = written;
}

static void wrap_border(const Square *square) {
  const int inner = square->side - 2;
  for (int moment = 0; moment < MOMENT_COUNT; moment++)
    for (int z = 0; z < square->side; z++)
      for (int x = 0; x < square->side; x += z % (inner + 1) ? inner + 1 : 1)
        *moment_at(square, moment, x, z) =
            *moment_at(square, moment, (x + inner - 1) % inner + 1, (z + inner - 1) % inner + 1);
}

// The vortices keep their shape, and their speed decays as exp(-2 nu k^2 t).
TEST(taylor_green_vortices_decay_at_the_viscous_rate) {
  const int inner = 48, steps = 1200;
  const double speed = 0.03, k = 2 * M_PI / inner, viscosities[] = {0.002, 0.02};
  for (int index = 0; index < COUNT_OF(viscosities); index++) {
    Square square = make_square(inner, viscosities[index]);
    for (int z = 1; z <= inner; z++)
      for (int x = 1; x <= inner; x++)
        set_cell(&square, x, z, 0.75 * speed * speed * (cos(2 * k * x) + cos(2 * k * z)),
                 speed * sin(k * x) * cos(k * z), -speed * cos(k * x) * sin(k * z));
    for (int count = 0; count < steps; count++) {
      wrap_border(&square);
      step(&square);
    }
    const double expected = speed * exp(-2 * viscosities[index] * k * k * steps);
    for (int z = 1; z <= inner; z++)
      for (int x = 1; x <= inner; x++)
        assert_near(velocity_x(&square, x, z), expected * sin(k * x) * cos(k * z), 0.01 * expected);
    free(square.memory), free(square.walls);
  }
}

// Ghia, Ghia and Shin 1982: height, then u over the lid's speed at Reynolds numbers 100 and 1000.
static const double GHIA[][3] = {
    {0.9766, 0.84123, 0.65928},   {0.9688, 0.78871, 0.57492},   {0.9609, 0.73722, 0.51117},
    {0.9531, 0.68717, 0.46604},   {0.8516, 0.23151, 0.33304},   {0.7344, 0.00332, 0.18719},
    {0.6172, -0.13641, 0.05702},  {0.5000, -0.20581, -0.06080}, {0.4531, -0.21090, -0.10648},
    {0.2813, -0.15662, -0.27805}, {0.1719, -0.10150, -0.38289}, {0.1016, -0.06434, -0.29730},
    {0.0703, -0.04775, -0.22220}, {0.0625, -0.04192, -0.20196}, {0.0547, -0.03717, -0.18109}};

static void check_cavity(int inner, double reynolds, int steps, int column, double tolerance) {
  const double lid = 0.1;
  Square square = make_square(inner, lid * inner / reynolds);
  for (int cell = 0; cell < square.cells; cell++)
    for (int direction = 0; direction < DIRECTIONS; direction++) {
      const int x = cell % square.side - direction_step(direction, 0),
                z = cell / square.side - direction_step(direction, 2);
      if (x < 1 || x > inner || z < 1 || z > inner) square.walls[cell] |= 1 << direction;
    }
  for (int x = 0; x < square.side; x++) set_cell(&square, x, inner + 1, 0, lid, 0);
  for (int count = 0; count < steps; count++) step(&square);
  double worst = 0;
  for (int row = 0; row < COUNT_OF(GHIA); row++) {
    const double z = GHIA[row][0] * inner + 0.5, above = z - floor(z);
    const double u = (velocity_x(&square, (inner + 1) / 2, (int)z) * (1 - above) +
                      velocity_x(&square, (inner + 1) / 2, (int)z + 1) * above) /
                     lid;
    assert_near(u, GHIA[row][column], tolerance);
    worst = fmax(worst, fabs(u - GHIA[row][column]));
  }
  print_message("Re %g: within %.4f\n", reynolds, worst);
  free(square.memory), free(square.walls);
}

TEST(the_cavity_matches_ghia_at_100) { check_cavity(47, 100, 8000, 1, 0.01); }
TEST(the_cavity_matches_ghia_at_1000) {
  if (SANITIZED) skip();
  check_cavity(111, 1000, 50000, 2, 0.02);
}

RUN_TESTS(cmocka_unit_test(taylor_green_vortices_decay_at_the_viscous_rate),
          cmocka_unit_test(the_cavity_matches_ghia_at_100),
          cmocka_unit_test(the_cavity_matches_ghia_at_1000))
