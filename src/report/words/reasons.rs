//! Why something was not checked, and how to get it checked.

use super::hints::encoded;
use super::mismatches::{self, broken_link, halt, missing};
use super::settings::clauses;
use super::{Scene, Wording, is_in_a_log, questions, requests, say};
use crate::core::Name;
use crate::fix::{Fix, UserOption};
use crate::game::Bet;
use crate::profile::Key;
use crate::settings::SettingChange;
use crate::text::{counted, grouped, joined, quoted};
use crate::verdict::Check;
use crate::verify::{self, Note, Reason, ResolvedEpoch, SeedSlip};

pub(super) const ONE_PLAYER_OR_SEVERAL: &str = "If these bets are of several players, give each record its \"account\". If they are of one, add the seed pairs that are missing.";
/// Allowing gaps is not advised for a casino's log, since it would hide a deleted win.
pub(super) const WHOLE_LOG: &str = "Where an account has gaps, ask for all its rows, those of other games too. A missing row may be a round that was deleted.";
const ALLOW_GAPS: &str =
    "Add the files for the other days or games. If you want to check only these hands, allow gaps.";

/// A reason as a finding: the cause, and what to do about it.
pub(super) fn word(why: &Reason, scene: Scene) -> Wording {
    match why {
        Reason::RestsOnAssumption(mismatch) => mismatches::word(mismatch, scene),
        Reason::JustUnderPrice(mismatch) => mismatches::just_under(mismatch, scene),
        Reason::LinkMayBeHonest(link) => broken_link(link, None),
        Reason::Asks(question) => {
            let fixes = questions::answers(question).into_iter().map(|row| row.fix).collect();
            Wording { fixes, ..say(questions::cause(question)) }
        }
        _ => {
            let mut cause = reason(why);
            if *why == Reason::SeedNotRevealed {
                cause += ", and only that can prove that the cards were dealt fairly";
            }
            match advice(why, scene.epoch) {
                Some(Wording { message, fixes, .. }) => {
                    Wording { fixes, ..say(cause).advise(message) }
                }
                None => say(cause),
            }
        }
    }
}

pub fn reason(why: &Reason) -> String {
    use Reason::*;
    match why {
        NoPayout => "no payout was given".into(),
        RunOfCards => "the cards were given as one list, without the hands".into(),
        NoLinks => "the records do not give the hash of each next seed".into(),
        SchemeHasNoNonce => "this casino uses no nonce: each shoe has seeds of its own".into(),
        LoneRound { start } => format!(
            "this hand starts after {start} cards of its shoe, and one hand cannot show that no card was skipped before it"
        ),
        SeveralPlaces => "a hand fits several places in its shoe, and is right at each".into(),
        RoundsLeftOut { .. } => "some hands of the shoe are missing".into(),
        NoncesLeftOut => "some nonces are missing".into(),
        EpochsLeftOut => "some seed pairs are missing".into(),
        WalletMayBeShared => "other games or deposits may have changed the balance".into(),
        BalancesApart => "the balance before a hand is not known".into(),

        NoSeed | SeedNotRevealed => "no revealed server seed was given".into(),
        WrongSeed => "the server seed is not the one that was promised".into(),
        UnknownScheme => "it is not known how this casino deals".into(),
        EarlierMismatch => "the check of a hand stops at its first fault".into(),
        EarlierDoubt => "too little is known of the hand".into(),
        OtherSettingsFit | RestsOnAssumption(_) => {
            "the hands match other rules than those that were assumed".into()
        }

        NoRounds { had_commitment: false } => "no hands were given, so nothing was checked".into(),
        NoRounds { had_commitment: true } => {
            "no hands were given, so only the server seed was checked against its hash".into()
        }
        NoCardGame { other_bets } => format!(
            "nothing here could be checked. The files have {}, but only blackjack and baccarat that are dealt from seeds can be checked",
            counted(other_bets, "bet")
        ),
        EmptyEpoch => "one seed pair has no hands, so only its seed was checked".into(),
        NoCommitment => {
            "no hashed server seed was given, so nothing shows that the casino fixed its seed before you played".into()
        }
        Miscopied(correction) => {
            let slip = match correction.slip {
                SeedSlip::StraySpace => "the server seed has a stray space",
                SeedSlip::LostCharacter => "the server seed has lost a character",
                SeedSlip::ExtraCharacter => "the server seed has a character too many",
                SeedSlip::Spelling => "the server seed is spelt wrongly",
                SeedSlip::SwappedWithCommitment => "the server seed and the hashed server seed are swapped",
            };
            format!("{slip}. Once that is corrected, the seed matches its hash, so the casino kept its promise")
        }
        NotASeed(what) => format!("the value given as the server seed {}", match what {
            verify::NotASeed::Commitment => "is only the hashed server seed. The casino reveals the real one when you change your seed",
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
            "no casino was named, and this one hashes its server seed in another way than was assumed (as {})",
            encoded(*found)
        ),
        CommitmentNeedsMore => "this casino's hash covers more than the server seed".into(),
        ValueMiscopied(name) => {
            let value = if *name == Name::Client { "the client seed".into() } else { format!("the input {name}") };
            format!("{value} has a stray space or a wrong capital letter. Once that is corrected, the hash matches, so the casino kept its promise")
        }
        CommitmentFormUnknown => {
            "the server seed does not match its hash in the usual way, and this casino does not say how it makes the hash".into()
        }
        SeedFitsNothing { of: 1, .. } => {
            "the server seed that you gave matches no hashed server seed in the files".into()
        }
        SeedFitsNothing { number, of } => format!(
            "server seed {number} of the {} that you gave matches no hashed server seed in the files",
            grouped(of)
        ),
        UnreadRounds(nonces) => format!(
            "{} could not be checked (nonce {}): the cards are missing, still in play, or in a form that cannot be read",
counted(nonces.len(), "more hand"),
            joined(nonces.iter().take(8), ", ") + if nonces.len() > 8 { ", …" } else { "" }
        ),
        NoNonce => "no nonce was given, and the cards cannot be checked without it".into(),
        NoncesMayBeOthers(nonces) => {
            format!("the history is not complete. Other bets on this seed are not in these files, perhaps because they were on other games or days: {}", missing(nonces))
        }
        NoncesOfShortFile(nonces) => {
            format!("{}, and the file is shorter than it says it is", missing(nonces))
        }
        RecorderMissed { nonces, reason } => {
            let (first, last) = (nonces.start(), nonces.end());
            let which = if first == last { format!("nonce {first}") } else { format!("nonces {first} to {last}") };
            format!("the recorder says that it missed play at {which}: {}", quoted(reason))
        }
        FewerRoundsThanAnnounced { announced, held } => {
            let announced = counted(announced, "round");
            format!("the file says that it has {announced}, but it has {}", grouped(held))
        }
        FewerEpochsThanAnnounced { announced, held } => {
            let announced = counted(announced, "seed pair");
            format!("the file says that it has {announced}, but it has {}", grouped(held))
        }
        LinkWithheld => "one seed pair does not give the hash of the next seed (next_commitment), though others do".into(),
        LinkMayBeHonest(_) => "a seed pair may be missing".into(),
        EpochsMissing { after } => {
            format!("the seed pairs between {after} and the next one given are missing")
        }
        NotOneChain => {
            "the seed that one seed pair announced as its next is not in the files, so some seed pairs may be missing".into()
        }
        SeveralChains => "the seeds form several chains, as those of several players do, but no record names its account. So no chain could be checked".into(),
        NoAccount => "some rounds name no account, though others do, so it is not known whose chain of seeds they belong to".into(),
        MayHaveSatOut => "some rounds of this shared table are missing. The player may have sat them out".into(),
        TooFewCards => "these cards could be found somewhere in any shoe, so they do not show that the hand came from this one".into(),
        TwoPlaces(one, other) => format!(
            "these cards come twice in the shoe, at card {} and at card {}, and the hand ends differently in each place", one + 1, other + 1
        ),
        SplitOrder => {
            "the result depends on the order of the splits, which the hands do not show".into()
        }
        WhichEnd => "the dealer draws from the end of the shoe, and one list of cards does not show which were the dealer's".into(),
        OverBudget => "the hands could fit their shoe in too many ways to try them all".into(),
        StopsShort(stop) => halt(&stop.halt).message,
        Unseen => "the result depends on a card or a suit that was not given".into(),
        DrawnCardsNotGiven => "you hit, doubled or split, but your hand shows only its first two cards".into(),
        WhichHandDoubled => "you split and doubled, but it is not clear which hand you doubled".into(),
        SeveralPlays => {
            "the same cards could have been played in several ways, so the result was not checked"
                .into()
        }
        Asks(question) => questions::cause(question),
        NoInsuranceStake => "this table allows insurance for less than half of the bet, and the amount is not given".into(),
        JustUnderPrice(_) => "a bet was paid slightly less than usual, at odds that the casino can change".into(),
        NoStake => "a payout is given without its bet".into(),
        Capped => "the win was cut short, which the table's maximum win may explain".into(),
        BalanceWithheld => "a hand gives no balance, though the file says that its balances add up".into(),
        BalanceNotFollowed => "a balance cannot be checked, because the currency changes or the hand's money is not known".into(),
        OtherBoxesNotGiven => "the hand does not fit the shoe on its own. At a shared table, other players' boxes may have taken the cards between".into(),
        BoxOfAnotherPlayer => "a box has no bet, so it would be another player's. The casino could have added it afterwards, to use up cards".into(),
        BoxesUnclear => "the hands were on separate boxes, and it is not clear what was bet on each".into(),
        NoBetNamed => "it is not clear what the bet was on".into(),
        UnpricedBet(name) => format!("it is not known what the bet {} pays at this casino", quoted(&name.to_string())),
        PayoutWithheld => {
            "a hand or bet that may have won has no payout, though others do"
                .into()
        }
        BetWithheld => "a hand has no bet or payout, though others do".into(),
        UnusualSettings(settings) => format!(
            "the file says that {}. No real table is known to do that, and the casino could have chosen it after your bets",
clauses(settings)
        ),
        UnusualInput(name) => format!(
            "the {name} in the file is not the one that the casino published, and the casino could have chosen it after your bets"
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
            "all the bets of a hand are 0, so its multiplier cannot be checked".into()
        }
    }
}

fn advice(why: &Reason, epoch: Option<&ResolvedEpoch>) -> Option<Wording> {
    use Reason::*;
    Some(match why {
        SeedNotRevealed => {
            let hash = match epoch.and_then(|epoch| epoch.commitment()) {
                Some(hash) => format!(" You need the one whose hash is {hash}."),
                None => " Copy the hashed server seed first.".into(),
            };
            say(format!("To check the cards, change (rotate) your seed at the casino, if you have not yet. That reveals the old server seed.{hash}"))
                .fix(UserOption::ServerSeed)
        }
        NoCardGame { .. } => say("If you played the casino's own blackjack or baccarat (often under \"Originals\"), give a file with those bets. For other games, use the casino's verifier if it has one."),
        NoCommitment => say("Copy the hashed server seed from the bet's details, and check again.").fix(UserOption::Commitment),
        Miscopied(correction) => say(format!("Check again with the server seed {}.", quoted(correction.seed.text()))),
        NotASeed(verify::NotASeed::Commitment) => {
            say("Change (rotate) your seed at the casino. That reveals the old server seed, which is the one to give.").fix(UserOption::ServerSeed)
        }
        NotASeed(_) => say("Copy the whole revealed server seed again.").fix(UserOption::ServerSeed),
        ClientSeedLostZeros(_) => say("Format the column as text, and type the client seed again."),
        OtherEncoding(_) => say("Name your casino, and check again.").fix(UserOption::Profile),
        CommitmentNeedsMore => say("Give the client seed, and any other value that the casino shows with it.")
            .fix(UserOption::ClientSeed)
            .fix(UserOption::Input),
        ValueMiscopied(_) => say("Copy that value again, exactly."),
        CommitmentFormUnknown => say("Search for how this casino deals, or ask the casino how it makes the hash.").fix(UserOption::Identify),
        SeedFitsNothing { .. } => say("Check that you copied the revealed seed of these bets, and not that of another seed pair."),
        UnreadRounds(_) => say("To check such a hand, type in its cards from the bet's details, and check it on its own."),
        NoNonce => say("Add each hand's nonce, which is in the bet's details.").fix(UserOption::Nonce),
        NoAccount => say("Give each record its player's name or id, in the field or column \"account\"."),
        NotOneChain if epoch.is_some_and(ResolvedEpoch::may_be_of_any_player) => say(ONE_PLAYER_OR_SEVERAL),
        MayHaveSatOut => say("If the player did sit out, allow gaps.").fix(UserOption::AllowGaps),
        NoncesMayBeOthers(_) | EpochsMissing { .. } | NotOneChain if epoch.is_some_and(is_in_a_log) => say(WHOLE_LOG),
        NoncesMayBeOthers(_)
        | NoncesOfShortFile(_)
        | FewerRoundsThanAnnounced { .. }
        | FewerEpochsThanAnnounced { .. }
        | EpochsMissing { .. }
        | NotOneChain => say(ALLOW_GAPS).fix(UserOption::AllowGaps),
        RecorderMissed { .. } | RecorderWasCutOff(_) => {
            say("To excuse that, list it under [[gaps]] in an audit's plan, or allow gaps.").fix(UserOption::AllowGaps)
        }
        LinkWithheld => say("Add that hash, so that the next seed can be checked."),
        TooFewCards => say("Give all of the hand's cards with their suits, or its position in the shoe."),
        TwoPlaces(..) | OverBudget => say("Give more of the cards, or the hand's position in the shoe."),
        SplitOrder => say("Give your decisions in order, such as split, hit, stand."),
        WhichHandDoubled => say("Mark the hand that you doubled, or give your decisions in order."),
        SeveralPlays | WhichEnd => say("Give your cards and the dealer's separately, or give your decisions."),
        DrawnCardsNotGiven => say("Add the cards that you drew, with / between split hands."),
        NoInsuranceStake => say("Give the amount that you insured for, as a bet named insurance."),
        OtherBoxesNotGiven => say("Give the cards of every box in each round. In a spreadsheet, a round's rows must follow each other, with a column \"Box\"."),
        BoxOfAnotherPlayer => say("If other players sat at this table, say that it is shared. If the box was yours, give its bet.").fix(SettingChange::setting(Key::SharedTable, true).fix()),
        BoxesUnclear => say("Give each box its own bet and payout. A spreadsheet does that with a row for each box and a column \"Box\", and a JSON file under \"boxes\"."),
        NoStake => say("Give the amount that you bet."),
        NoBetNamed => say("Say what you bet on, such as banker. A spreadsheet does that in a column \"Bet on\", and a JSON file under \"bets\".").fix(UserOption::Bet),
        UnpricedBet(name) => {
            let Some(bet) = name.known() else {
                return Some(say(format!("If that is one of these bets, use its name: {}.", joined(Bet::WORDS, ", "))));
            };
            let fixes = Key::prices_of_wins(bet).map(|key| Fix::from(UserOption::Rule).of(key));
            Wording { fixes: fixes.collect(), ..say("Look up what that bet pays at the table, and give it as a rule.") }
        }
        Capped => say("Look up the table's maximum win, or ask the casino why it paid less."),
        PayoutWithheld => say("Add what came back on that hand."),
        BetWithheld => say("Add the bet, or 0 if there was none."),
        UnusualSettings(settings) => Wording {
            fixes: settings.iter().map(SettingChange::fix).collect(),
            ..say("If the table showed that rule before you played, say so and check again.")
        },
        UnusualInput(name) => say("If the casino showed that value before you played, give it yourself.")
            .fix(Fix::from(UserOption::Input).of(name)),
        OfferBeyondRules(_) => say("Correct the adapter, or the table's rules.").fix(UserOption::Rule),
        MayBeUnaffordable(_) => say("Check the whole capture."),
        NoBasis(_) => say("Leave those fields out."),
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
        _ => "no hand tested it",
    }
}

pub fn note(note: &Note) -> String {
    match note {
        Note::DealerUnseen => "Some of the dealer's cards were not given, so they could not be compared with what the table showed".into(),
        Note::DoublesFromMoney => "Doubles are not marked, so a three-card hand that was paid like a double is treated as a double".into(),
        Note::BoxesOfOthers => "The boxes of other players rest on the record's word: only they can say that those boxes were played".into(),
        Note::Answered(subject) => questions::answered(*subject),
        Note::CardsPastTheEnd => "Some cards are listed after their hand had ended. They were only compared with the shoe".into(),
        Note::Excused(doubt) => format!("This was excused as a gap: {}", reason(doubt)),
        Note::Excerpt(shortfall) => format!("This is only part of a history: {}", reason(shortfall)),
        Note::OwnFirstNonce { epoch, first, protocols } => {
            format!("The file says that it covers seed pair {epoch} from nonce {first}. This casino counts from {protocols}")
        }
        Note::SharedIds { first, count } => {
            let more = if *count > 1 { format!(", and so are {} more", grouped(count - 1)) } else { String::new() };
            format!("The id {} is on different hands{more}. If each id names one bet, the file has been altered", quoted(&first.to_string()))
        }
        Note::TrustedInput(name) => format!(
            "The value {name} was taken on trust: nothing here shows where it came from, or that the casino could not choose it"
        ),
        Note::NoSeedOfPlayers => "This casino uses no client seed, so you have no say in the shuffle".into(),
        Note::BalanceMoved { account, epoch, nonce, count } => format!(
            "In {}, the balance does not follow from the hand before (first {}at seed pair {epoch}, nonce {nonce}). A deposit, another game, or an unlisted double or insurance may explain that",
            counted(count, "hand"),
            joined(account.as_ref().map(|name| format!("in account {}, ", quoted(name))), "")
        ),
    }
}
