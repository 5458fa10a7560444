//! Every kernel gives the reference code's cards.

use crate::support::*;
use bjverify::core::*;
use bjverify::fast::{Kernel, Shuffler, has_kernels};
use bjverify::profile::Profile;
use bjverify::record::{History, Input};
use bjverify::verify::{Options, confirm_by_core, verify};
use std::io::Write;
use std::sync::Once;

fn scheme(profile: &str) -> Scheme {
    Profile::built_in(profile).unwrap().games[0].scheme.clone()
}

fn seeds_of(key: &[u8], client: &str) -> SeedPair {
    SeedPair {
        server: ServerSeed::default(),
        key: key.to_vec(),
        public: client.parse::<ClientSeed>().unwrap().into(),
        house_order: None,
    }
}

/// `#[ignore]` cannot depend on the CPU, so this writes past the harness, which hides `eprintln!`.
fn report_ignored_kernels() {
    let mut stderr = std::io::stderr();
    for kernel in Kernel::ALL.iter().filter(|kernel| !kernel.is_available()) {
        writeln!(stderr, "kernel {kernel} ... ignored, not available here").unwrap();
    }
}

/// Gives the number of words rejected.
fn compare(scheme: &Scheme, key: &[u8], client: &str, nonces: &[Nonce], count: usize) -> u64 {
    static REPORTED: Once = Once::new();
    REPORTED.call_once(report_ignored_kernels);
    let seeds = seeds_of(key, client);
    let expected: Vec<_> = nonces
        .iter()
        .map(|&nonce| traced_cards(scheme, &seeds, nonce, count.min(scheme.size()), |_| {}))
        .collect();
    let mut rejected = Vec::new();
    for kernel in Kernel::available().filter(|&kernel| kernel != Kernel::Plain) {
        let mut shuffler = Shuffler::with_kernel(kernel, scheme, &seeds);
        shuffler.shuffle(nonces, count);
        for (lane, cards) in expected.iter().enumerate() {
            assert_eq!(
                shuffler.shoe(lane),
                cards,
                "{kernel}, nonce {}, client seed of {} bytes, {scheme:?}",
                nonces[lane],
                client.len()
            );
        }
        rejected.push(shuffler.rejected_words);
    }
    assert!(rejected.iter().all(|&count| count == rejected[0]));
    rejected[0]
}

#[test]
fn client_seeds_of_every_length_with_nonces_and_counters_that_gain_a_digit() {
    let two_decks = Scheme { decks: Decks::Finite(2), ..scheme("liqd") };
    for length in 0..=200 {
        compare(
            &two_decks,
            b"key",
            &"x".repeat(length),
            &[8, 9, 10, 99, 100, 101, 99_999, u64::MAX],
            104,
        );
    }
}

#[test]
fn every_profile_and_every_size_of_batch() {
    let served: Vec<_> = Profile::names().filter(|name| has_kernels(&scheme(name))).collect();
    assert_eq!(served.len(), Profile::names().count() - 1, "only a hash chain has no kernel");
    for profile in served {
        for (lanes, count) in [(1, 1), (3, 7), (5, 8), (8, 9), (9, 30), (16, 416)] {
            compare(
                &scheme(profile),
                b"key",
                "demo",
                &(995..995 + lanes).collect::<Vec<_>>(),
                count,
            );
        }
    }
}

#[test]
fn keys_on_both_sides_of_a_block() {
    for length in [1, 32, 63, 64, 65, 200] {
        compare(&scheme("stake"), &vec![0xa5; length], "demo", &[1, 2, 3, 4, 5], 20);
    }
}

#[test]
fn every_axis_and_forms_of_message_that_put_the_counter_anywhere() {
    for form in
        ["{counter}:{client}:{nonce}", "{client}:{counter}:{nonce}", "{nonce}{counter}{client}!"]
    {
        for length in [0, 30, 47, 50, 52, 59, 61, 62, 120] {
            let scheme = Scheme { message: form.parse().unwrap(), ..scheme("duel") };
            compare(
                &scheme,
                b"key",
                &"y".repeat(length),
                &[0, 1, 10, 11, 100, 1000, u64::MAX],
                102,
            );
        }
    }
    for (&arrange, &reduce) in Arrange::ALL
        .iter()
        .flat_map(|arrange| Reduce::ALL.iter().map(move |reduce| (arrange, reduce)))
    {
        for (counter, skip, byte_order) in [
            (Counter::Stream, 0, ByteOrder::Little),
            (Counter::Stream, 11, ByteOrder::Big),
            (Counter::Position, 0, ByteOrder::Big),
        ] {
            let scheme = Scheme {
                arrange,
                reduce,
                counter,
                skip,
                byte_order,
                decks: Decks::Finite(1),
                ..Scheme::default()
            };
            if has_kernels(&scheme) {
                compare(&scheme, b"key", "demo", &[0, 1, 2, 3, 4], 52);
            }
        }
    }
}

#[test]
fn the_shoes_that_reject_a_word() {
    let key = const_hex::decode(SEED).unwrap();
    for (profile, client, nonce) in [
        ("v1", "lucky-8", 43),
        ("v1", "lucky-166", 705),
        ("v1", "lucky-415", 708),
        ("liqd", "lucky", 98_159),
        ("liqd", "lucky", 142_194),
    ] {
        let (scheme, key) = (
            Scheme { decks: Decks::Finite(8), ..scheme(profile) },
            &key[..if profile == "v1" { 32 } else { 16 }],
        );
        assert_eq!(
            compare(&scheme, key, client, &(nonce - 9..nonce + 7).collect::<Vec<_>>(), 416),
            1
        );
    }
}

#[test]
fn the_environment_forces_a_kernel_and_the_version_names_it() {
    let under = |kernel: &str, arguments: &[&str]| {
        execute(
            std::process::Command::new(program()).env("BJVERIFY_KERNEL", kernel).args(arguments),
            b"",
        )
    };
    let simulate = ["simulate", "--rounds", "2000", "--json"];
    for kernel in Kernel::available().map(Kernel::word) {
        assert!(under(kernel, &["--version"]).out.contains(&format!("(kernel {kernel})")));
        assert_eq!(under(kernel, &simulate).out, under("plain", &simulate).out);
    }
    under("abacus", &["--version"]).is_refused("BJVERIFY_KERNEL");
}

#[test]
fn a_nonce_gains_a_digit_at_every_lane_of_a_batch() {
    for first in 84..=100 {
        compare(&scheme("stake"), b"key", "demo", &(first..first + 16).collect::<Vec<_>>(), 10);
    }
}

#[test]
fn nonces_of_one_length_on_both_sides_of_32_bits() {
    for first in [(1 << 32) - 16, (1 << 32) - 8, 1 << 32, u64::MAX - 16] {
        compare(&scheme("stake"), b"key", "demo", &(first..first + 16).collect::<Vec<_>>(), 10);
    }
}

#[test]
fn a_batch_owes_nothing_to_the_batches_before_it() {
    let seeds = seeds_of(b"key", &"x".repeat(50));
    for scheme in ["stake", "duel", "liqd"].map(scheme) {
        for kernel in Kernel::available() {
            let mut shuffler = Shuffler::with_kernel(kernel, &scheme, &seeds);
            // With this client seed, a longer nonce or counter takes the message into another block.
            for (first, count) in [(0, 6), (0, 12), (97, 6), (5, 6), (99_998, 90), (20, 9)] {
                for lanes in [2, 7, 1, 16, 6] {
                    let nonces: Vec<Nonce> = (first..first + lanes).collect();
                    shuffler.shuffle(&nonces, count);
                    for (lane, &nonce) in nonces.iter().enumerate() {
                        let expected = traced_cards(&scheme, &seeds, nonce, count, |_| {});
                        assert_eq!(shuffler.shoe(lane), expected, "{kernel}, nonce {nonce}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_card_that_the_reference_code_does_not_deal_stops_the_run() {
    let forged = read("vectors/examples/round.json").replace("9H", "9D");
    let inputs = [Ok(Input::bytes("round", forged.as_bytes()))];
    let history = History::read(inputs, &Default::default(), &Default::default(), false).unwrap();
    let verified = verify(&history, &Options::default()).unwrap();
    let mut finding = verified.tally().findings.listed()[0].clone();
    assert!(confirm_by_core(&finding, &verified.epochs).is_ok());
    finding.at.exhibit.as_mut().unwrap().shoe.swap(0, 1);
    assert!(confirm_by_core(&finding, &verified.epochs).is_err());
}
