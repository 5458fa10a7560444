//! The screens for picked seeds: whom they catch, and how often they flag an honest house.

use crate::audit::checks::audited;
use crate::support::*;
use bjverify::analysis::{Player, Strategy};
use bjverify::audit::Screen;
use bjverify::audit::picked_seeds::{PickedSeeds, Served, Staked, screen};
use bjverify::audit::{AuditRequest, Plan};
use bjverify::core::{Nonce, SeedPair, traced_cards};
use bjverify::deal::{Dealer, Decisions};
use bjverify::game::{BaccaratRound, Bet, Category, Chart, Game, Run};
use bjverify::record::{Header, History, Input, Round};
use bjverify::settings::{SettingOverrides, Table};
use bjverify::verdict::Verdict;
use bjverify::verify::Options;
use bjverify::{Job, Request};
use serde_json::{Value, json};

pub const SMALL_SIMULATIONS: &str = "[simulation]\nrounds = 3000\nfair_rounds = 3000";

/// Epochs of unequal length, each from the seed that does worst for the player among `tries`.
fn house(table: &Table, run: u64, epochs: u64, tries: u64) -> History {
    let dealer = Dealer {
        table,
        decisions: Decisions::Chart(Box::new(Chart::basic(&table.rules))),
        stakes: bjverify::deal::Stakes::level(&1.into(), []),
    };
    let mut served = Vec::new();
    for epoch in 0..epochs {
        let candidate = |attempt: u64| {
            let (server, client): (_, bjverify::core::ClientSeed) =
                (format!("{run}-{epoch}-{attempt}").parse().unwrap(), "known".parse().unwrap());
            let seeds = table.seed_pair(&server, &client.clone().into()).unwrap();
            let round = |nonce: Nonce| {
                dealer
                    .deal(
                        nonce,
                        &bjverify::core::traced_cards(&table.scheme, &seeds, nonce, 24, |_| {}),
                        false,
                    )
                    .unwrap()
                    .remove(0)
            };
            let header = Header {
                commitment: table.commitment(&server, &seeds.public).ok(),
                server_seed: Some(server),
                client_seed: Some(client),
                ..Header::default()
            };
            (header, (1..=26 + epoch % 3).map(round).collect::<Vec<Round>>())
        };
        let returned = |(_, rounds): &(Header, Vec<Round>)| {
            rounds.iter().fold(bjverify::game::Fraction::ZERO, |sum, round| {
                sum + &round.payout.as_ref().unwrap().value
            })
        };
        served.extend((0..tries).map(candidate).min_by_key(returned));
    }
    history_of(served)
}

fn verdict_on_house(run: u64, epochs: u64, tries: u64) -> (Verdict, Verdict) {
    let given = SettingOverrides {
        profile: bjverify::profile::Profile::built_in("stake").ok(),
        ..SettingOverrides::default()
    };
    let plan = Plan::parse(&format!(
        "[simulation]\nserver_seed = 'run {run}'\nrounds = 3000\nfair_rounds = 3000"
    ))
    .ok();
    let history = house(&given.table().unwrap(), run, epochs, tries);
    let mut records = Vec::new();
    history.write(&mut records, false, |_| {}).unwrap();
    let verdict = |job| {
        let options = Options { given: given.clone(), ..Options::default() };
        let request = Request { options, job, ..Request::default() };
        bjverify::check([Ok(Input::bytes("house", &records))], &request).unwrap().verdict
    };
    let audit = AuditRequest { plan, ..AuditRequest::default() };
    (verdict(Job::Verdict), verdict(Job::Audit(Box::new(audit))))
}

#[test]
fn a_house_that_keeps_the_worst_of_fifty_seeds_is_flagged_although_every_card_verifies() {
    assert_eq!(verdict_on_house(0, 12, 50), (Verdict::Pass, Verdict::Flag));
}

#[test]
fn honest_houses_are_seldom_flagged() {
    // At the stated rate, three or more of forty would come once in sixty-five seeds of this test.
    assert!((0..40).filter(|&run| verdict_on_house(run, 6, 1).1 != Verdict::Pass).count() <= 2);
}

#[test]
#[ignore = "takes a minute; .ci/run includes it"]
fn the_stated_rate_of_false_flags_holds() {
    let flagged =
        (100..1100).filter(|&run| verdict_on_house(run, 20, 1).1 != Verdict::Pass).count();
    println!("{flagged} of 1,000 honest audits were flagged");
    assert!(flagged as f64 <= 1000.0 * bjverify::audit::FALSE_FLAG_RATE);
}

fn stake_table(game: Game) -> Table {
    let profile = bjverify::profile::Profile::built_in("stake").ok();
    SettingOverrides { profile, game: Some(game), ..SettingOverrides::default() }.table().unwrap()
}

fn player(table: &Table, bet: Option<Bet>) -> Player<'_> {
    Player::new(table, &[bet], &Strategy::Chart(Box::new(Chart::basic(&table.rules))))
}

fn seeds(table: &Table, name: String) -> SeedPair {
    let client: bjverify::core::ClientSeed = "known".parse().unwrap();
    table.seed_pair(&name.parse().unwrap(), &client.into()).unwrap()
}

/// What the screens make of so many honest seeds, at a level stake on the first of each one's rounds.
fn honest(player: &Player, run: u64, epochs: u64, rounds: u64) -> PickedSeeds {
    let pairs: Vec<SeedPair> = (0..epochs)
        .map(|epoch| seeds(player.table, format!("{run}-{epochs}-{rounds}-{epoch}")))
        .collect();
    let stakes = [Staked { epoch: 0, nonce: 0, start: 0, bet: player.first_bet().bet, stake: 1.0 }];
    let serve = |(epoch, seeds)| Served {
        account: None,
        epoch,
        player,
        seeds,
        nonces: (0..rounds).collect(),
        rounds,
        stakes: &stakes,
    };
    screen(&(0..).zip(pairs).map(serve).collect::<Vec<_>>(), &()).unwrap()
}

#[test]
#[ignore = "takes two minutes; .ci/run includes it"]
fn the_screens_keep_their_rate_from_twenty_epochs_to_ten_thousand_short_and_long() {
    let tables = [stake_table(Game::Blackjack), stake_table(Game::Baccarat)];
    let players = [player(&tables[0], None), player(&tables[1], Some(Bet::Player))];
    let (mut all_flagged, mut all_audits) = (0, 0);
    for (epochs, rounds, audits) in [
        (20, 30, 400),
        (20, 600, 1000),
        (300, 30, 40),
        (300, 600, 200),
        (10_000, 3, 10),
        (10_000, 30, 2),
        (10_000, 501, 20),
    ] {
        let (mut flagged, mut low, mut uneven) = (0, 0, 0);
        for run in 0..audits {
            let screened = honest(&players[run as usize % 2], run, epochs, rounds);
            flagged += u64::from(!screened.tripped().is_empty());
            low += screened.low_epochs.len();
            uneven += screened.first_card_epochs.len();
        }
        let seeds = (epochs * audits) as f64;
        let [low, uneven] = [low, uneven].map(|count| count as f64 / seeds);
        println!(
            "{epochs} epochs of {rounds}: {flagged} of {audits} flagged; seeds low {low:.4}, uneven {uneven:.4}"
        );
        // A seed's own chance, if it were understated, would flag nearly every large audit.
        for (share, chance) in [(low, 0.01), (uneven, if rounds > 500 { 0.05 } else { 0.0475 })] {
            assert!(share <= chance + 3.0 * (chance / seeds).sqrt(), "{share} against {chance}");
        }
        let expected = audits as f64 * bjverify::audit::FALSE_FLAG_RATE;
        assert!(flagged as f64 <= expected + 1.0 + 2.0 * expected.sqrt());
        (all_flagged, all_audits) = (all_flagged + flagged, all_audits + audits);
    }
    assert!(all_flagged as f64 <= all_audits as f64 * bjverify::audit::FALSE_FLAG_RATE);
}

#[test]
fn a_seed_with_no_later_shoes_has_the_whole_five_per_cent() {
    let table = stake_table(Game::Blackjack);
    let screened = honest(&player(&table, None), 0, 40, 501);
    let uneven = screened.first_card_epochs.len() as i32;
    assert!(uneven > 0);
    let choose = |k: i32| (0..k).map(|i| f64::from(40 - i) / f64::from(i + 1)).product::<f64>();
    let tail: f64 =
        (uneven..=40).map(|k| choose(k) * 0.05_f64.powi(k) * 0.95_f64.powi(40 - k)).sum();
    assert!((screened.first_card_p - tail).abs() < 1e-9);
}

#[test]
fn a_player_who_doubles_after_each_loss_until_broke_does_not_get_an_honest_house_flagged() {
    let table = stake_table(Game::Baccarat);
    let (player, mut low_by_z) = (player(&table, Some(Bet::Player)), 0);
    for run in 0..200 {
        let (seeds, mut stakes, mut stake) =
            (seeds(&table, format!("doubler {run}")), Vec::new(), 1.0);
        let (mut net, mut squares) = (0.0, 0.0);
        for nonce in 0.. {
            stakes.push(Staked { epoch: 0, nonce, start: 0, bet: Some(Bet::Player), stake });
            let shoe = traced_cards(&table.scheme, &seeds, nonce, 6, |_| {});
            let round = BaccaratRound::play(&table.rules, &mut Run::of(&shoe)).unwrap();
            squares += stake * stake;
            (net, stake) = match Bet::Player.at_baccarat(&round) {
                Category::Win => (net + stake, 1.0),
                Category::Lose => (net - stake, 2.0 * stake),
                _ => (net, stake),
            };
            if stake > 200.0 {
                break;
            }
        }
        low_by_z += u32::from(net / squares.sqrt() < -1.0);
        let served = Served {
            account: None,
            epoch: 0,
            player: &player,
            seeds: seeds.clone(),
            nonces: vec![0],
            rounds: 1,
            stakes: &stakes,
        };
        let tripped = screen(&[served], &()).unwrap().tripped();
        assert!(!tripped.iter().any(|screen| matches!(screen, Screen::ByStake { .. })), "{run}");
    }
    // Such play does look unlucky to a z, which is below −1 in one fair run of six.
    assert!(low_by_z > 45, "{low_by_z}");
}

/// An epoch of forty rounds on one bet, from the worst of so many seeds for it.
fn baccarat_epoch(number: u64, tries: u64, bet: &str, stake: u64) -> Value {
    let table = stake_table(Game::Baccarat);
    let wins = |name: &String| {
        let seeds = seeds(&table, name.clone());
        let won = |&nonce: &Nonce| {
            let shoe = traced_cards(&table.scheme, &seeds, nonce, 6, |_| {});
            let round = BaccaratRound::play(&table.rules, &mut Run::of(&shoe)).unwrap();
            bet.parse::<Bet>().unwrap().at_baccarat(&round) == Category::Win
        };
        (table.first_nonce..).take(40).filter(won).count()
    };
    let seed =
        (0..tries).map(|attempt| format!("house-{number}-{attempt}")).min_by_key(wins).unwrap();
    run(&format!("deal --profile stake --server-seed {seed} --client-seed known --game baccarat --shoes 40 --bet {bet} --stake {stake}")).json()
}

#[test]
fn a_house_that_picks_its_seeds_only_against_high_stakes_on_another_bet_is_flagged() {
    let capture = |tries| {
        let low = (0..20).map(|number| baccarat_epoch(number, 1, "banker", 1));
        let high = (20..26).map(|number| baccarat_epoch(number, tries, "player", 500));
        json!(low.chain(high).collect::<Vec<_>>())
    };
    audited(&capture(1), SMALL_SIMULATIONS, "").is("pass").has("picked-seeds", "pass");
    let picked = audited(&capture(100), SMALL_SIMULATIONS, "");
    picked.is("flag").has("picked-seeds", "flag").lists("seeds-look-picked");
    // Those seeds favour the banker, so the screens at a level stake on that bet see nothing.
    assert!(picked.0["picked_seeds"]["pooled_z"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_losing_rounds_of_an_honest_house_are_not_called_picked_seeds() {
    let mut excerpt = deal("stake", 1, "--shoes 400 --stake 1");
    rounds(&mut excerpt).retain(|round| round["payout"] == "0");
    let result = audited(&excerpt, SMALL_SIMULATIONS, "--allow-gaps");
    result.is("incomplete").lists("seeds-look-picked-among-gaps");
}

#[test]
fn a_screen_with_next_to_no_power_says_so() {
    let result = audited(&deal("stake", 1, "--shoes 30"), SMALL_SIMULATIONS, "");
    result
        .is("pass")
        .has("picked-seeds", "skipped")
        .says("summary", "cannot show whether the seeds were picked");
    // Φ(30 × 0.1 / (1.15 × √30) − 3.09) is 0.45%.
    let reason = result.check("picked-seeds")["reason"].as_str().unwrap();
    assert!(reason.contains("caught only 0.4%") || reason.contains("caught only 0.5%"), "{reason}");
}

/// The screens' result for `accounts` players of 60 rounds each, on seeds of three rounds. The first
/// three bet most, and get the worst of `tries` seeds.
fn among_accounts(run: u64, accounts: u64, tries: u64) -> PickedSeeds {
    let table = stake_table(Game::Baccarat);
    let (player, nonces) = (player(&table, Some(Bet::Player)), 0..3);
    let lead = |seeds: &SeedPair| -> i32 {
        let of_round = |nonce| {
            let shoe = traced_cards(&table.scheme, seeds, nonce, 6, |_| {});
            match Bet::Player
                .at_baccarat(&BaccaratRound::play(&table.rules, &mut Run::of(&shoe)).unwrap())
            {
                Category::Win => 1,
                Category::Lose => -1,
                _ => 0,
            }
        };
        nonces.clone().map(of_round).sum()
    };
    let mut pairs = Vec::new();
    for (account, pair) in
        (0..accounts).flat_map(|account| (0..20).map(move |pair| (account, pair)))
    {
        let (tries, stake) = if account < 3 { (tries, 2.0) } else { (1, 1.0) };
        let candidates =
            (0..tries).map(|attempt| seeds(&table, format!("{run}-{account}-{pair}-{attempt}")));
        let staked = |nonce| Staked { epoch: 0, nonce, start: 0, bet: Some(Bet::Player), stake };
        pairs.push((
            format!("u{account}"),
            candidates.min_by_key(lead).unwrap(),
            Vec::from_iter(nonces.clone().map(staked)),
        ));
    }
    let served = (0..).zip(&pairs).map(|(epoch, (account, seeds, stakes))| Served {
        account: Some(account),
        epoch,
        player: &player,
        seeds: seeds.clone(),
        nonces: nonces.clone().collect(),
        rounds: 3,
        stakes,
    });
    screen(&Vec::from_iter(served), &()).unwrap()
}

#[test]
fn picking_against_three_high_rollers_is_flagged_although_the_pooled_screens_miss_it() {
    let screened = among_accounts(0, 150, 3);
    let [Screen::ByAccount { worst, .. }] = &screened.tripped()[..] else {
        panic!("{:?}", screened.screens())
    };
    assert!(["u0", "u1", "u2"].contains(&worst[0].0.as_str()), "{worst:?}");
}

#[test]
#[ignore = "takes half a minute; .ci/run includes it"]
fn the_screen_by_account_keeps_its_rate() {
    let chances = (0..300).map(|run| among_accounts(run, 20, 1).by_account.unwrap().chance);
    let chances = Vec::from_iter(chances);
    for gate in [0.001, 0.01, 0.1] {
        let below = chances.iter().filter(|&&chance| chance <= gate).count();
        println!("{below} of 300 honest logs have a chance of at most {gate}");
        assert!(below as f64 <= 300.0 * gate + 1.0);
    }
}
