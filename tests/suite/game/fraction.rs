//! Fractions that fit a machine word agree with those of any size.

use bjverify::game::{Fraction, fraction, to_f64};
use dashu_ratio::RBig;

/// Every pair of parts at and around the edges of a word, with the library's fraction of them.
fn edges() -> Vec<(Fraction, RBig)> {
    let sizes: [i128; 11] =
        [1, 2, 3, 10, 100, 1 << 32, 1 << 53, (1 << 63) - 1, 1 << 63, (1 << 64) - 1, 1 << 64];
    let numerators = sizes.into_iter().flat_map(|size| [size, -size]).chain([0]);
    let parts = numerators.flat_map(|above| sizes.map(|below| (above, below)));
    let both = |(above, below): (i128, i128)| {
        (fraction(above, below), RBig::from_parts(above.into(), (below as u128).into()))
    };
    parts.map(both).collect()
}

#[test]
fn words_give_what_numbers_of_any_size_give() {
    let edges = edges();
    for (one, exact) in &edges {
        assert_eq!(one.floor().in_lowest_terms(), exact.floor().into(), "{exact}");
        assert_eq!(one.ceil().in_lowest_terms(), exact.ceil().into(), "{exact}");
        assert_eq!(one.round().in_lowest_terms(), exact.round().into(), "{exact}");
        assert_eq!(to_f64(one), exact.to_f64().value(), "{exact}");
        assert_eq!(one.is_zero(), exact.is_zero());
        for (other, exact_other) in &edges {
            assert_eq!((one + other).in_lowest_terms(), exact + exact_other);
            assert_eq!((one - other).in_lowest_terms(), exact - exact_other);
            assert_eq!((one * other).in_lowest_terms(), exact * exact_other);
            assert_eq!(one.cmp(other), exact.cmp(exact_other));
            if !exact_other.is_zero() {
                assert_eq!((one / other).in_lowest_terms(), exact / exact_other);
            }
        }
    }
}
