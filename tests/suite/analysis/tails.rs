//! Tail probabilities, against `binom`, `chi2` and `norm` of SciPy 1.17.1.

use bjverify::analysis::statistics::*;

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-8 * expected, "{found:e} is not {expected:e}");
}

#[test]
fn binomial_tails_are_right_up_to_a_trillion_trials() {
    for (count, trials, chance, at_least, at_most) in [
        (5, 10, 0.5, 6.230468750e-01, 6.230468750e-01),
        (3, 1_000, 1e-4, 1.542234847e-04, 9.999961750e-01),
        (3_846_154, 50_000_000, 1.0 / 13.0, 5.000434313e-01, 5.001682964e-01),
        (25_000_100, 50_000_000, 0.5, 4.887741092e-01, 5.113386836e-01),
        (76_923_500, 1_000_000_000, 1.0 / 13.0, 4.799953482e-01, 5.200519358e-01),
        (76_915_000, 1_000_000_000, 1.0 / 13.0, 8.311129127e-01, 1.689169943e-01),
        (76_973_000, 1_000_000_000, 1.0 / 13.0, 1.571949806e-09, 9.999999984e-01),
        (307_692_308_000, 1_000_000_000_000, 4.0 / 13.0, 4.997344153e-01, 5.002664491e-01),
        (307_690_000_000, 1_000_000_000_000, 4.0 / 13.0, 9.999997134e-01, 2.866482268e-07),
        (12, 1_000_000_000_000, 1e-11, 3.032238537e-01, 7.915564764e-01),
        (1, 1_000_000_000, 1e-18, 9.999999995e-10, 1.000000000e+00),
    ] {
        assert_near(binomial_at_least(count, trials, chance), at_least);
        assert_near(binomial_at_most(count, trials, chance), at_most);
    }
}

#[test]
fn a_certain_count_has_chance_one_and_an_impossible_count_zero() {
    for (count, trials, chance, at_least, at_most) in [
        (0, 0, 0.5, 1.0, 1.0),
        (11, 10, 0.5, 0.0, 1.0),
        (1, 10, 0.0, 0.0, 1.0),
        (9, 10, 1.0, 1.0, 0.0),
        (0, 1_000_000, 0.5, 1.0, 0.0),
    ] {
        assert_eq!(binomial_at_least(count, trials, chance), at_least);
        assert_eq!(binomial_at_most(count, trials, chance), at_most);
    }
}

#[test]
fn chi_square_and_normal_tails_are_right_far_from_the_mean() {
    for (statistic, degrees, above) in [
        (12.0, 12, 4.456796414e-01),
        (1_000.0, 12, 1.874061346e-206),
        (800.0, 816, 6.488238718e-01),
        (3_000.0, 816, 2.059191013e-246),
        (1_000_000_000_000.0, 12, 0.000000000e+00),
        (1_001_000.0, 1_000_000, 2.396768048e-01),
    ] {
        assert_near(chi_square_above(statistic, degrees), above);
    }
    for (z, below) in [
        (-37.0, 5.725571223e-300),
        (-10.0, 7.619853024e-24),
        (-1.0, 1.586552539e-01),
        (3.0, 9.986501020e-01),
    ] {
        assert_near(normal_below(z), below);
    }
}
