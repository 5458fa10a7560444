//! Whether one kind of answer takes longer than another.

use bjverify::live::probe::chance_of_ranks;
use std::time::Duration;

fn chance(marks: &str) -> f64 {
    chance_of_ranks(
        (0..).map(Duration::from_millis).zip(marks.chars().map(|mark| mark == 'x')).collect(),
    )
}

#[test]
fn the_chance_counts_the_orders_that_are_as_extreme() {
    // Of the 20 ways to mark three of six, one has them last, and one more has the next highest sum.
    assert_eq!(chance("...xxx"), 2.0 / 20.0);
    assert_eq!(chance("..x.xx"), 4.0 / 20.0);
    assert_eq!(chance("xx.x.."), 4.0 / 20.0);
    assert_eq!(chance("x..x"), 1.0);
    assert_eq!(chance("...."), 1.0);
}
