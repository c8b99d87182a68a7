// Written by bench/fit_trust.py. A row has a weight for each feature, and then a constant.
#pragma once

#include <array>

namespace corrmatch::judge {

inline constexpr std::array<std::array<float, 23>, 3> trust_weights{
    {{0.2643F,  0.0135F, -0.1919F, 0.2754F,  0.3217F, 0.5286F, 0.1791F, -0.8901F,
      -0.6375F, 0.8055F, 1.3783F,  -1.5554F, 0.5465F, 0.5859F, 0.4944F, -1.4103F,
      2.3658F,  1.6645F, -0.1745F, 2.1432F,  2.9260F, 0.7921F, -6.0275F},
     {-0.0491F, -0.4721F, 0.7875F, -0.6466F, -0.3240F, -0.2024F, 0.9863F,  0.8594F,
      -1.6833F, 0.0164F,  1.7595F, -0.1778F, -0.0574F, -1.2433F, -0.5452F, 0.4901F,
      2.2761F,  -0.9461F, 0.0430F, 0.0489F,  -0.0668F, 0.5622F,  -2.0900F},
     {-0.4102F, 0.0319F,  -0.3358F, 0.9894F,  0.1787F,  -0.3478F, 0.3834F, 0.7446F,
      -0.9561F, -0.3194F, -2.6269F, -1.7115F, 0.5442F,  2.6981F,  0.0198F, 0.7187F,
      -0.1655F, -0.7863F, 0.1585F,  0.0049F,  -1.5606F, -2.2219F, 6.3077F}}};

}  // namespace corrmatch::judge
