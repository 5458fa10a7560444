//! Why something was not checked, and how to get it checked.

use super::hints::encoded;
use super::mismatches::{self, broken_link, halt, missing};
use super::{Wording, listed, questions, requests, say};
use crate::core::Name;
use crate::fix::{Fix, UserOption};
use crate::profile::Key;
use crate::settings::SettingChange;
use crate::text::{counted, grouped, joined, quoted};
use crate::verdict::Check;
use crate::verify::{self, Note, Reason, ResolvedEpoch, SeedSlip};

const ALLOW_GAPS: &str = "if this is only part of a history, allow gaps";

/// A reason as a finding: the cause, and what to do about it.
pub fn word(why: &Reason, epoch: Option<&ResolvedEpoch>) -> Wording {
    match why {
        Reason::RestsOnAssumption(mismatch) => mismatches::word(mismatch, epoch),
        Reason::JustUnderPrice(mismatch) => mismatches::just_under(mismatch, epoch),
        Reason::LinkMayBeHonest(link) => broken_link(link),
        Reason::Asks(question) => {
            let fixes = questions::answers(question).into_iter().map(|row| row.fix).collect();
            Wording { fixes, ..say(questions::cause(question)) }
        }
        _ => match advice(why, epoch) {
            Some(advice) => {
                let cause = cause(why, epoch);
                Wording {
                    message: format!("{cause}; {}", advice.message),
                    cause: Some(cause),
                    ..advice
                }
            }
            None => say(cause(why, epoch)),
        },
    }
}

pub fn reason(why: &Reason) -> String {
    cause(why, None)
}

fn cause(why: &Reason, epoch: Option<&ResolvedEpoch>) -> String {
    use Reason::*;
    match why {
        NoPayout => "no payout was given".into(),
        RunOfCards => "only a run of cards was given".into(),
        NoLinks => "the records give no next_commitment".into(),
        SchemeHasNoNonce => "the scheme has none: each shoe has seeds of its own".into(),
        LoneRound { start } => format!(
            "the round lies at place {start}; only all the rounds of its shoe prove that no card was passed over"
        ),
        SeveralPlaces => "a round fits several places, and holds at each".into(),
        RoundsLeftOut { .. } => "rounds are missing from an excerpt".into(),
        NoncesLeftOut => "some are missing, and are listed".into(),
        EpochsLeftOut => "some seed pairs are missing, and are listed".into(),
        WalletMayBeShared => "the record does not state that nothing else used the wallet".into(),
        BalancesApart => "the round before a balance is not there, or gives none".into(),

        NoSeed | SeedNotRevealed => "the server seed is not revealed yet".into(),
        WrongSeed => "the server seed is not the one that was promised".into(),
        UnknownScheme => "the casino's scheme is not known".into(),
        EarlierMismatch => "the check of a round stops at its first mismatch".into(),
        EarlierDoubt => "the round is not known well enough".into(),
        OtherSettingsFit | RestsOnAssumption(_) => {
            "the record matches other settings than those assumed".into()
        }

        NoRounds { had_commitment: false } => "no rounds were given".into(),
        NoRounds { had_commitment: true } => {
            "no rounds were given, so only the commitment was checked".into()
        }
        NoCardGame { other_bets } => format!(
            "the input has no blackjack or baccarat, only {} on other games, which this cannot check",
            counted(other_bets, "bet")
        ),
        EmptyEpoch => "the seed pair has no rounds, so only its seed was checked".into(),
        NoCommitment => {
            "no commitment was given, so nothing shows that the seed was fixed before play".into()
        }
        Miscopied(correction) => {
            let slip = match correction.slip {
                SeedSlip::StraySpace => "the server seed has a stray space",
                SeedSlip::LostCharacter => "the server seed has lost a character",
                SeedSlip::ExtraCharacter => "the server seed has a character too many",
                SeedSlip::Spelling => "the server seed is spelt wrongly",
                SeedSlip::SwappedWithCommitment => "the server seed and the commitment are swapped",
            };
            format!("{slip}. Put right, it hashes to the commitment, so the casino kept its promise")
        }
        NotASeed(what) => format!("the value given as the server seed {}", match what {
            verify::NotASeed::Commitment => "is the hashed server seed",
            verify::NotASeed::ClientSeed => "is the client seed",
            verify::NotASeed::Link => "is a link",
            verify::NotASeed::CutShort => "is cut short",
            verify::NotASeed::Words => "has words in it",
            verify::NotASeed::SpoiltCell => "was turned into a number or an error by a spreadsheet",
        }),
        ClientSeedLostZeros(meant) => format!(
            "the spreadsheet has dropped the zeros before the client seed: the cards come from {}",
            quoted(meant.text())
        ),
        OtherEncoding(found) => format!(
            "no profile was chosen, and the one assumed is not this casino's: the commitment is the hash of the seed's {}",
            encoded(*found)
        ),
        CommitmentNeedsMore => "the commitment is made from more than the server seed".into(),
        ValueMiscopied(name) => {
            let value = if *name == Name::Client { "the client seed".into() } else { format!("the input {name}") };
            format!("{value} has a stray space or is in another case. Put right, it gives the commitment, so the casino kept its promise")
        }
        CommitmentFormUnknown => {
            "the server seed does not give its commitment in the usual way, and this casino does not say how it commits".into()
        }
        SeedFitsNothing { of: 1, .. } => {
            "the server seed that you gave fits no commitment in the records".into()
        }
        SeedFitsNothing { number, of } => format!(
            "server seed {number} of the {} that you gave fits no commitment in the records",
            grouped(of)
        ),
        UnreadRounds(nonces) => format!(
            "{} went unchecked (from nonce {}), since the cards are missing, still in play, or in a layout that is not known, as Stake's baccarat is",
            counted(nonces.len(), "round"),
            joined(nonces.iter().take(8), ", ")
        ),
        NoNonce => "no nonce was given".into(),
        NoncesMayBeOthers(nonces) => {
            format!("{}; other games may have used them", missing(nonces, epoch))
        }
        NoncesOfShortFile(nonces) => {
            format!("{}; the file holds less than it announces", missing(nonces, epoch))
        }
        RecorderMissed { nonces, reason } => {
            let (first, last) = (nonces.start(), nonces.end());
            let which = if first == last { format!("nonce {first}") } else { format!("nonces {first} to {last}") };
            format!("the recorder says that it missed play at {which}: {}", quoted(reason))
        }
        FewerRoundsThanAnnounced { announced, held } => {
            let announced = counted(announced, "round");
            format!("the file announces {announced} and holds {}", grouped(held))
        }
        FewerEpochsThanAnnounced { announced, held } => {
            let announced = counted(announced, "seed pair");
            format!("the file announces {announced} and holds {}", grouped(held))
        }
        LinkWithheld => "a seed pair's next_commitment is left out, where others are given".into(),
        LinkMayBeHonest(_) => "a seed pair may be missing".into(),
        EpochsMissing { after } => {
            format!("the seed pairs between {after} and the next one given are missing")
        }
        NotOneChain => {
            "nothing in the input follows from a seed pair, so it does not form one chain".into()
        }
        TooFewCards => "a round's cards are too few to show where in the shoe it lies".into(),
        TwoPlaces(one, other) => format!(
            "the cards lie at place {one} and at place {other}, and the round ends differently"
        ),
        SplitOrder => {
            "the result depends on the order of the splits, which the hands do not show".into()
        }
        WhichEnd => "the dealer draws from the end of the shoe, and a run of cards does not show whose each is".into(),
        OverBudget => "the shoe's rounds can lie in too many ways to try them all".into(),
        StopsShort(stop) => halt(&stop.halt).message,
        Unseen => "something turns on cards or suits that the record does not show".into(),
        DrawnCardsNotGiven => "you hit, doubled or split, but your hand shows only its first two cards".into(),
        WhichHandDoubled => "the round is marked as doubled, but no split hand is".into(),
        SeveralPlays => {
            "several plays fit the same cards, so what the record says of them was not checked"
                .into()
        }
        Asks(question) => questions::cause(question),
        NoInsuranceStake => "insurance may be for less than half here, and its stake is not given".into(),
        JustUnderPrice(_) => "a bet was paid just under a price that the casino can change".into(),
        NoStake => "a payout has no stake beside it".into(),
        Capped => "the win is above the table's cap, and no source shows how that is applied".into(),
        BalanceWithheld => "a round gives no balance, in a record that states sole use of the wallet".into(),
        BalanceNotFollowed => "a balance cannot be followed, since the currency changes or the round's money is not known".into(),
        NoBetNamed => "the record does not say which bet the payout is for".into(),
        UnpricedBet(name) => format!("the profile has no bet {}", quoted(&name.to_string())),
        PayoutWithheld => {
            "a hand or bet that was not shown to lose has no payout, where others have theirs"
                .into()
        }
        BetWithheld => "a round gives no bet or payout, where others have theirs".into(),
        UnusualSettings(settings) => format!(
            "the record declares {}, which no real table is known to use, and the casino could have chosen that after the bets",
            listed(settings)
        ),
        UnusualInput(name) => format!(
            "the record gives another {name} than the casino's published one, and the casino could have chosen it after the bets"
        ),
        OfferBeyondRules(offer) => {
            format!("the table offered {}, which the rules do not allow", requests::offer(offer))
        }
        RecorderWasCutOff(reason) => {
            format!("the recorder was cut off, and reported this when it resumed: {}", quoted(reason))
        }
        MayBeUnaffordable(offer) => format!(
            "the table did not offer {}, and the record does not show whether the wallet could pay for it",
            requests::offer(offer)
        ),
        BetNotBooked(bet) => format!("{bet} was asked for, but no record of it came back"),
        NoBasis(bet) => {
            format!("the cards and total of {bet} are blackjack's fields, and were not checked")
        }
        MultiplierOfNothing => {
            "with nothing staked on several bets, the multiplier was not checked".into()
        }
    }
}

fn advice(why: &Reason, epoch: Option<&ResolvedEpoch>) -> Option<Wording> {
    use Reason::*;
    Some(match why {
        SeedNotRevealed => {
            let shown = epoch.and_then(|epoch| epoch.commitment.as_ref());
            let which = shown.map_or(" that the casino shows".into(), |hash| format!(" ({hash})"));
            say(format!("keep the commitment{which}, rotate the seed at the casino, and check again with the server seed that it reveals"))
                .fix(UserOption::ServerSeed)
        }
        NoCommitment => {
            say("give the hashed server seed that was shown then").fix(UserOption::Commitment)
        }
        Miscopied(correction) => {
            say(format!("check again with the server seed {}", quoted(correction.seed.text())))
        }
        NotASeed(verify::NotASeed::Commitment) => {
            say("change (rotate) your seed at the casino, which reveals the old one, and give that")
                .fix(UserOption::ServerSeed)
        }
        NotASeed(_) => say("copy the whole revealed seed again").fix(UserOption::ServerSeed),
        ClientSeedLostZeros(_) => say("format the column as text, and type the seed again"),
        OtherEncoding(_) => say("name the casino").fix(UserOption::Profile),
        CommitmentNeedsMore => say("give the client seed and the scheme's other inputs")
            .fix(UserOption::ClientSeed)
            .fix(UserOption::Input),
        ValueMiscopied(_) => say("copy it again, exactly"),
        CommitmentFormUnknown => {
            say("search for the casino's scheme, or else ask the casino").fix(UserOption::Identify)
        }
        SeedFitsNothing { .. } => say("is it from another seed pair?"),
        NoNonce => say("give each round its nonce").fix(UserOption::Nonce),
        NoncesMayBeOthers(_)
        | NoncesOfShortFile(_)
        | FewerRoundsThanAnnounced { .. }
        | FewerEpochsThanAnnounced { .. }
        | EpochsMissing { .. }
        | NotOneChain => say(ALLOW_GAPS).fix(UserOption::AllowGaps),
        RecorderMissed { .. } | RecorderWasCutOff(_) => {
            say("to excuse that, list it under [[gaps]] in an audit's plan, or allow gaps")
                .fix(UserOption::AllowGaps)
        }
        LinkWithheld => say("add it, so that the seed which follows can be checked"),
        TooFewCards => say("give the position, or four cards"),
        TwoPlaces(..) | OverBudget => say("give the position, or more of the cards"),
        SplitOrder => say("give the actions"),
        WhichHandDoubled => say("say which, or give the actions"),
        SeveralPlays | WhichEnd => say("give the actions, or the hands"),
        DrawnCardsNotGiven => say("add the cards that you drew, with / between split hands"),
        NoInsuranceStake => say("give it as the stake of the bet insurance"),
        NoStake => say("give the stake"),
        NoBetNamed => say("name the bet: a sheet does so in a column \"Bet on\", and a JSON record under \"bets\"").fix(UserOption::Bet),
        UnpricedBet(name) => {
            let fixes =
                Key::prices_of_wins(name.known()?).map(|key| Fix::from(UserOption::Rule).of(key));
            Wording { fixes: fixes.collect(), ..say("state its prices as rules of the table") }
        }
        PayoutWithheld => say("give what came back"),
        BetWithheld => say("give the bet, with a stake of 0 if there was none"),
        UnusualSettings(settings) => Wording {
            fixes: settings.iter().map(SettingChange::fix).collect(),
            ..say("if the table showed it before play, state it as a rule of the table")
        },
        UnusualInput(name) => say("if it was shown before play, give it yourself")
            .fix(Fix::from(UserOption::Input).of(name)),
        OfferBeyondRules(_) => {
            say("correct the adapter, or the table's rules").fix(UserOption::Rule)
        }
        MayBeUnaffordable(_) => say("check the whole capture"),
        NoBasis(_) => say("leave them out"),
        _ => return None,
    })
}

/// Why a check was skipped, when the input gave it nothing to test.
pub fn nothing_to_check(check: Check) -> &'static str {
    match check {
        Check::Chain => "there is no link between seed pairs to check",
        Check::Nonces => "only the whole history of a seed pair shows that none is missing",
        Check::ShoeLimit => "the profile sets no limit, or no shoe was given",
        Check::CutCard => "no whole shoe with a cut card was given",
        Check::Shuffle => "no cards were matched",
        Check::Doubles => "no round doubled after a split",
        Check::ExchangeRate => "no record gives an exchange rate",
        Check::DrawBias => {
            "the shuffle draws no numbers or is flagged, or not all cards were matched"
        }
        Check::Paytable => "the records declare no paytable",
        Check::Times => "no two rounds give times that can be compared",
        Check::Stakes => "cards were checked at fewer than two stakes",
        Check::PickedSeeds => "no revealed seed has rounds",
        _ => "no round put it to the test",
    }
}

pub fn note(note: &Note) -> String {
    match note {
        Note::DealerUnseen => "Where the dealer's hand is not shown in full, the rest of it was not seen".into(),
        Note::DoublesFromMoney => "The record does not mark doubles, so a hand of three cards counts as doubled where it was paid as one".into(),
        Note::Answered(subject) => questions::answered(*subject),
        Note::CardsPastTheEnd => "Cards listed past the end of a round were checked only against the shoe".into(),
        Note::Excused(doubt) => format!("This was excused as a gap: {}", reason(doubt)),
        Note::Excerpt(shortfall) => format!("The input is an excerpt: {}", reason(shortfall)),
        Note::OwnFirstNonce { epoch, first, protocols } => {
            format!("Seed pair {epoch} covers nonces from {first}, as its record states; the protocol counts from {protocols}")
        }
        Note::SharedIds { first, count } => {
            let more = if *count > 1 { format!(", and so are {} more", grouped(count - 1)) } else { String::new() };
            format!("The id {} is on different rounds{more}; if an id names one bet, the record has been altered", quoted(&first.to_string()))
        }
        Note::TrustedInput(name) => format!(
            "The input {name} was taken on trust: nothing here shows where it came from, or that the house could not choose it"
        ),
        Note::NoSeedOfPlayers => "No seed of the player's goes into this shuffle".into(),
        Note::BalanceMoved { epoch, nonce, count } => format!(
            "The balance does not follow from the round before in {}, first at seed pair {epoch}, nonce {nonce}. A deposit, another game, or a double or insurance that the record leaves out may have moved it",
            counted(count, "round")
        ),
    }
}
