//! A table in words: its rules, its prices, and how its seeds become cards.

use super::{encoded, listed};
use crate::core::{Arrange, Counter, End, Generator, HmacKey, Reduce, Scheme, WordBits};
use crate::game::{
    Bet, Category, Deal, Double, Fraction, Game, Insurance, Rounding, SplitBy, SplitDeal,
    SplitFirst, Surrender, Ties, decimal, fraction,
};
use crate::profile::{Burn, Cut, Key, Origin, Scope, Setting};
use crate::settings::Table;
use crate::text::{counted, joined, spaced};

#[derive(Debug, Clone)]
pub struct Rule {
    pub topic: String,
    pub words: String,
    /// Whether any part of the rule is stated by neither the casino nor the records.
    pub is_assumed: bool,
    /// Whether the auditor set any part of the rule.
    pub is_given: bool,
}

/// `None` is blackjack's main bet.
pub fn bet_name(bet: Option<Bet>) -> String {
    match bet {
        None => "Main bet".into(),
        Some(Bet::PerfectPairs) => "Perfect Pairs".into(),
        Some(bet) => super::capitalised(bet.word()),
    }
}

fn either(is_so: bool, so: &'static str, otherwise: &'static str) -> &'static str {
    if is_so { so } else { otherwise }
}

pub fn rules(table: &Table) -> Vec<Rule> {
    let mut all = vec![
        ("Shoe".to_string(), shoe(table), vec![Key::Decks, Key::Burn, Key::Cut]),
        ("Deal".into(), deal(table), vec![Key::Deal]),
    ];
    match table.game {
        Game::Blackjack => {
            all.extend(play(table).map(|(topic, words, keys)| (topic.into(), words, keys.into())))
        }
        Game::Baccarat => all.push(("Third cards".into(), TABLEAU.into(), Vec::new())),
    }
    for bet in table.pays.bets() {
        let keys = bet.categories().iter().map(|&category| Key::Price(bet, category));
        all.push((format!("{} pays", bet_name(Some(bet))), prices(bet, table), keys.collect()));
    }
    all.push(("Rounding".into(), rounding(table), vec![Key::Rounding]));
    let rule = |(topic, words, keys): (_, _, Vec<Key>)| Rule {
        topic,
        words,
        is_assumed: keys.iter().any(|&key| table.origin(key) == Origin::Assumed),
        is_given: keys.iter().any(|&key| table.origin(key) == Origin::Given),
    };
    all.into_iter().map(rule).collect()
}

const TABLEAU: &str = "An 8 or a 9 on either side ends the round. Otherwise the player draws on 0 to 5. If the player stood, so does the banker on 6 or 7. If the player drew, the banker draws on 0 to 2, on 3 unless that card was an 8, on 4 against 2 to 7, on 5 against 4 to 7, and on 6 against 6 or 7.";

fn shoe(table: &Table) -> String {
    let decks = match table.scheme.decks.count() {
        Some(decks) => counted(decks, "deck"),
        None => return "Unlimited decks: each card is drawn from all 52.".into(),
    };
    let cut = match table.cut {
        Cut::None => "shuffled afresh for every round".into(),
        Cut::Percent(share) => format!("dealt to a cut card at {share}%"),
    };
    let burn = match table.burn {
        Burn::Cards(0) => String::new(),
        Burn::Cards(count) => {
            format!(" The shoe starts with a burn of {}.", counted(count, "card"))
        }
        Burn::ByFirstCard => " The first card says how many more are burnt.".into(),
    };
    format!("{decks}, {cut}.{burn}")
}

pub fn house(game: Game) -> &'static str {
    match game {
        Game::Blackjack => "dealer",
        Game::Baccarat => "banker",
    }
}

fn deal(table: &Table) -> String {
    let house = house(table.game);
    let seats = table.rules.deal.opening().iter();
    let seats = seats.map(|&seat| either(seat == crate::game::Seat::House, house, "player"));
    let mut words = format!("The first cards go to the {}.", joined(seats, ", "));
    if table.rules.deal == Deal::NoHole {
        words += " The dealer has no hole card.";
    }
    if table.rules.dealer_from == End::End {
        words += &format!(" The {house} takes cards from the far end of the shoe.");
    }
    words
}

fn play(table: &Table) -> [(&'static str, String, &'static [Key]); 6] {
    let rules = &table.rules;
    let dealer = format!(
        "Draws to 16, and {} a soft 17. {}",
        either(rules.dealer_hits_soft_17, "hits", "stands on"),
        either(rules.peeks(), "Peeks for a natural before play.", "Does not peek for a natural.")
    );
    let doubles = match rules.double {
        Double::Any => "On any two cards",
        Double::NineToEleven => "On a hard 9 to 11",
        Double::TenToEleven => "On a hard 10 or 11",
    };
    let after_split =
        either(rules.double_after_split, "after a split too", "but not after a split");
    let surrender = match rules.surrender {
        Surrender::None => "Not offered.",
        Surrender::Late => "For half the stake, unless the dealer has a natural.",
        Surrender::Early => "For half the stake, even against a natural.",
    };
    let insurance = match rules.insurance {
        Insurance::Ace => "Offered when the dealer shows an ace.",
        Insurance::AceUnlessNatural => {
            "Offered when the dealer shows an ace, unless the player has a natural."
        }
        Insurance::None => "Not offered.",
    };
    let split_keys =
        &[Key::MaxHands, Key::SplitBy, Key::ResplitAces, Key::HitSplitAces, Key::SplitDeal];
    [
        ("Dealer", dealer, &[Key::DealerHitsSoft17, Key::Peek]),
        ("Doubling", format!("{doubles}, {after_split}."), &[Key::Double, Key::DoubleAfterSplit]),
        ("Splitting", splitting(table), split_keys),
        ("Surrender", surrender.into(), &[Key::Surrender]),
        ("Insurance", insurance.into(), &[Key::Insurance]),
        ("A hand pays", hand_prices(table), &[Key::BlackjackPays]),
    ]
}

fn splitting(table: &Table) -> String {
    let rules = &table.rules;
    if rules.max_hands < 2 {
        return "Not offered.".into();
    }
    let alike = either(rules.split_by == SplitBy::Value, "value", "rank");
    let aces = either(rules.hit_split_aces, "may draw", "get one card each");
    let again = match rules.max_hands {
        2 => "",
        _ => either(rules.resplit_aces, ", and may be split again", ", and are not split again"),
    };
    let dealt = either(rules.split_deal == SplitDeal::InTurn, "in turn", "at once");
    let first = either(rules.split_plays_first == SplitFirst::First, "first", "second");
    format!(
        "Two cards of one {alike}, up to {} hands. Split aces {aces}{again}. The hands get their second cards {dealt}, and the {first} is played first.",
        rules.max_hands
    )
}

fn hand_prices(table: &Table) -> String {
    let rules = &table.rules;
    let tie = either(rules.ties == Ties::Push, "returns the stake", "loses");
    let mut words = format!(
        "A win {}:1, and a natural {}. A tie {tie}.",
        readable(&table.pays.profit_of_win()),
        table.pays.natural
    );
    if rules.natural_always_wins {
        words += " A natural beats the dealer's.";
    }
    if rules.split_21_is_natural {
        words += " A two-card 21 after a split is a natural.";
    }
    if rules.charlie > 0 {
        words += &format!(" A hand of {} cards that has not bust wins.", rules.charlie);
    }
    words
}

fn prices(bet: Bet, table: &Table) -> String {
    let price = |&category: &Category| {
        let returned = table.pays.bet(bet, category);
        let odds = readable(&(&returned - Fraction::ONE));
        match category {
            Category::Push if returned == Fraction::ONE => "a tie returns the stake".into(),
            Category::Push => format!("a tie returns {} of the stake", readable(&returned)),
            Category::Win => format!("{odds}:1"),
            _ => format!("{} {odds}:1", spaced(category)),
        }
    };
    super::sentence(&joined(bet.categories().iter().map(price), "; "))
}

/// Rounds to six decimals, since some prices are fractions of many digits.
pub fn readable(price: &Fraction) -> String {
    let rounded = Rounding::Nearest(fraction(1, 1_000_000_u32)).apply(price.clone());
    let about = either(rounded == *price, "", "about ");
    format!("{about}{}", decimal(&rounded))
}

fn rounding(table: &Table) -> String {
    let rounding = match &table.pays.rounding {
        Rounding::None => "Payouts are exact.".into(),
        Rounding::Down(unit) => format!("Payouts are rounded down to {}.", decimal(unit)),
        Rounding::Nearest(unit) => format!("Payouts are rounded to the nearest {}.", decimal(unit)),
    };
    let cap = table.get(Key::MaxWin).filter(|_| table.pays.max_win.is_some());
    rounding + &joined(cap.map(|cap| format!(" A round wins at most {cap}.")), "")
}

/// From the commitment to the reveal, a step a line.
pub fn algorithm(table: &Table) -> Vec<String> {
    let scheme = &table.scheme;
    let commitment = match &scheme.commitment {
        Some(step) => format!("a {} made from {}", step.hash.name(), step.text),
        None => format!("the {} of its {}", scheme.hash.name(), encoded(scheme.committed)),
    };
    let mut steps = vec![format!(
        "Before play, the casino picks a secret server seed and shows its commitment: {commitment}. It cannot change the seed afterwards without that showing."
    )];
    let mut others: Vec<String> = Vec::new();
    others.extend(scheme.has_client_seed().then(|| "the player's client seed".into()));
    if scheme.has_nonce() {
        others.push(format!("a nonce that counts the shoes from {}", table.first_nonce));
    }
    others.extend(scheme.inputs.iter().map(|input| format!("the value {{{}}}", input.name)));
    if !others.is_empty() {
        steps.push(format!("The deal also depends on {}.", listed(others)));
    }
    for derived in &scheme.derive {
        let (name, hash, text) = (&derived.name, derived.step.hash.name(), &derived.step.text);
        steps.push(format!("The value {{{name}}} is a {hash} made from {text}."));
    }
    if scheme.arrange != Arrange::RotationSort {
        steps.push(format!("{} {}", random_words(scheme), numbers(scheme)));
    }
    steps.push(shuffle(scheme));
    steps.push("When the seed is retired, the casino reveals it. Anyone can then check the commitment and deal every round again.".into());
    let is_assumed =
        |it: &Setting| it.origin == Origin::Assumed && it.key.scope() == Scope::Protocol;
    let assumed: Vec<Key> = table.all().filter(is_assumed).map(|setting| setting.key).collect();
    if !assumed.is_empty() {
        steps.push(format!(
            "The source does not describe all of this. These settings are assumed: {}.",
            listed(assumed)
        ));
    }
    steps
}

fn random_words(scheme: &Scheme) -> String {
    if let (Generator::Mt19937, Some(seed)) = (scheme.generator, &scheme.seed) {
        return format!("Random words come from a Mersenne Twister that starts from {seed}.");
    }
    let (hash, message) = (scheme.hash.name(), &scheme.message);
    let digest = match &scheme.hmac_key {
        HmacKey::ServerSeed => {
            let key = encoded(scheme.key);
            format!("the HMAC-{hash} of {message}, keyed with the server seed's {key}")
        }
        HmacKey::Template(key) => format!("the HMAC-{hash} of {message}, keyed with {key}"),
        HmacKey::None => format!("the {hash} of {message}"),
    };
    let counter = match scheme.counter {
        Counter::Stream => " The counter goes up whenever a hash is used up.",
        Counter::Position => " The counter is the place in the shoe that is being filled.",
        Counter::Draw => " The counter goes up with each draw.",
        Counter::None => "",
    };
    let words = match scheme.word_bits {
        WordBits::Fixed(bits) => format!("words of {bits} bits"),
        WordBits::Fit => "words of one or two bytes".into(),
    };
    let skipped = match scheme.skip {
        0 => String::new(),
        count => format!(" The stream starts by dropping {}.", counted(count, "word")),
    };
    format!("Random {words} are cut from {digest}.{counter}{skipped}")
}

fn numbers(scheme: &Scheme) -> &'static str {
    match scheme.reduce {
        _ if scheme.arrange == Arrange::Sort => "",
        Reduce::Scale | Reduce::Window => "Each is scaled down to the range of numbers needed.",
        Reduce::Lemire => {
            "Each is scaled down to the range needed, and the few that would favour some numbers are thrown away."
        }
        Reduce::Modulo | Reduce::Java => {
            "Each gives a number as its remainder, and the few that would favour some numbers are thrown away."
        }
        Reduce::Remainder => "Each gives a number as its remainder.",
        Reduce::Mask => {
            "The low bits of each give a number, which is thrown away if it is too large."
        }
    }
}

fn shuffle(scheme: &Scheme) -> String {
    let how = match scheme.arrange {
        Arrange::Backward => {
            "From the last place to the second, each card is swapped with a random one at or before it (a Fisher–Yates shuffle)."
        }
        Arrange::Forward => {
            "From the first place on, each card is swapped with a random one at or after it (a Fisher–Yates shuffle)."
        }
        Arrange::ForwardLiteral => {
            "From the first place on, each card is swapped with a random one of a range that shrinks from the far end."
        }
        Arrange::Independent => "Each number picks one card of the 52, which stays in the deck.",
        Arrange::RotationSort => "The cards are sorted by rotations of a hash of the seeds.",
        Arrange::Sort => "Each card gets one word, and the cards are sorted by them.",
        Arrange::Redraw => {
            "Each number picks a place of the whole shoe, and is drawn again if that card is out."
        }
    };
    let start = match scheme.initial_deck {
        Some(_) => "The shoe starts in an order that the house chose.",
        None => "The cards start in a fixed, public order.",
    };
    let end = either(scheme.deal_from == End::End, " They are dealt from the far end.", "");
    format!("{start} {how}{end}")
}
