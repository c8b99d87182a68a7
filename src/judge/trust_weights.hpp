// Written by bench/fit_trust.py. A row has a weight for each feature, and then a constant.
#pragma once

#include <array>

namespace corrmatch::judge {

inline constexpr std::array<std::array<float, 23>, 3> trust_weights{
    {{-0.3237F, -0.0583F, 0.3049F, -0.2537F, -0.3784F, -0.0943F, 0.8266F,  0.8797F,
      -0.9491F, 2.1149F,  0.4688F, -0.4522F, 0.2508F,  -1.4294F, -0.0326F, -0.7830F,
      1.5160F,  -0.2373F, 1.3613F, 0.9591F,  1.3648F,  -4.3508F, -1.7746F},
     {0.0399F,  -0.5550F, 0.7113F, -0.4644F, -0.4095F, -0.0044F, 0.9250F,  0.4432F,
      -1.6051F, -0.2395F, 2.1630F, 0.4091F,  -0.0167F, -1.0676F, -0.3837F, 0.3633F,
      1.8559F,  -0.6549F, 0.0488F, -0.1486F, -0.3096F, 1.0003F,  -2.0163F},
     {-0.3890F, -0.0011F, -0.1936F, 0.7674F,  0.0084F,  -0.2873F, -0.1779F, 0.2991F,
      -1.1483F, -0.3728F, -1.7880F, -1.2388F, 0.7432F,  1.7374F,  0.1365F,  0.6157F,
      -0.4677F, -0.7395F, 0.2014F,  0.0439F,  -1.7041F, -1.1297F, 5.9329F}}};

}  // namespace corrmatch::judge
