//! Whether one kind of answer takes longer than another.

use std::time::Duration;

/// The exact two-sided chance that the marked times rank as far from the middle as they do, if
/// the mark has no bearing on them (Wilcoxon's rank sum).
pub fn chance_of_ranks(mut times: Vec<(Duration, bool)>) -> f64 {
    // The sort is stable, so equal times stay in an order that has nothing to do with the mark.
    times.sort_by_key(|&(time, _)| time);
    let ranks: Vec<usize> = (0..times.len()).filter(|&rank| times[rank].1).collect();
    let (marked, sum) = (ranks.len(), ranks.iter().sum::<usize>());
    let most = marked * times.len();
    // `ways[k][s]` counts the sets of k ranks whose sum is s.
    let mut ways = vec![vec![0.0_f64; most + 1]; marked + 1];
    ways[0][0] = 1.0;
    for rank in 0..times.len() {
        for size in (1..=marked).rev() {
            for total in rank..=most {
                ways[size][total] += ways[size - 1][total - rank];
            }
        }
    }
    let (low, high): (f64, f64) =
        (ways[marked][..=sum].iter().sum(), ways[marked][sum..].iter().sum());
    (2.0 * low.min(high) / ways[marked].iter().sum::<f64>()).min(1.0)
}
