//! Gives each input to every reader. What reads as records is verified, converted, and verified again.
#![no_main]

use bjverify::audit::Plan;
use bjverify::game::Chart;
use bjverify::profile::Profile;
use bjverify::record::{History, Reader, parse_json};
use bjverify::report::report_text;
use bjverify::vectors::{Vector, check};
use bjverify::verdict::Verdict;
use bjverify::verify::{Check, Options, verify};

fn read(bytes: &[u8]) -> Option<History> {
    let mut reader = Reader::default();
    reader.read("input", bytes, None).ok()?;
    reader.finish().ok()
}

fn verdict(history: &History) -> Option<Verdict> {
    let report = verify::<()>(history, &Options::default()).ok()?.report(
        history,
        Check::of_records(),
        Vec::new(),
    );
    report_text(&report);
    Some(report.verdict)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(history) = read(bytes)
        && let Some(before) = verdict(&history)
    {
        let mut converted = Vec::new();
        history.write(&mut converted, false, |_| {}).unwrap();
        assert_eq!(read(&converted).as_ref().and_then(verdict), Some(before));
    }
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = (Profile::parse("fuzz", text), Plan::parse(text), text.parse::<Chart>());
        if let Ok(vectors) = parse_json::<Vec<Vector>>(text) {
            let _ = check("input", &vectors, &Default::default(), &mut Default::default());
        }
    }
});
