//! Gives each input to every reader. What reads as records goes through `check()`, is converted,
//! and goes through it again.
#![no_main]

use bjverify::audit::Plan;
use bjverify::game::Chart;
use bjverify::profile::Profile;
use bjverify::record::{History, Input, parse_json};
use bjverify::report::{Detail, report_text};
use bjverify::vectors::{self, Vector};
use bjverify::verdict::Verdict;
use bjverify::{Request, check};

fn verdict(bytes: &[u8]) -> Option<Verdict> {
    let report = check([Ok(Input::bytes("input", bytes))], &Request::default()).ok()?;
    report_text(&report, Detail::Full);
    Some(report.verdict)
}

fn converted(bytes: &[u8]) -> Vec<u8> {
    let inputs = [Ok(Input::bytes("input", bytes))];
    let history = History::read(inputs, &Default::default(), &Default::default(), false).unwrap();
    let mut written = Vec::new();
    history.write(&mut written, false, |_| {}).unwrap();
    written
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(before) = verdict(bytes) {
        assert_eq!(verdict(&converted(bytes)), Some(before));
    }
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = (Profile::parse("fuzz", text), Plan::parse(text), text.parse::<Chart>());
        if let Ok(list) = parse_json::<Vec<Vector>>(text) {
            let _ = vectors::Compared::default().add_file("input", &list, &Default::default());
        }
    }
});
